// Gives every function of the engine, stream and extractor bad arguments. Each handle must work afterwards.
#include "check.h"

#define BAD(cause, call) FAILS(VOXCUE_ERROR_ARGUMENT, cause, call)

static const int16_t pcm[160];
static const uint8_t codes[160];
static float floats[82 * 4];
static size_t count;

static void count_message(void *context, uint32_t level, const char *message) {
    *(int *)context += level == VOXCUE_LOG_INFO && strstr(message, "ONNX Runtime");
}

static void errors_and_frees_take_null(void) {
    CHECK(voxcue_error_status(NULL) == VOXCUE_OK && !*voxcue_error_message(NULL) && strchr(voxcue_version(), '.'));
    voxcue_error_free(NULL);
    voxcue_engine_free(NULL);
    voxcue_stream_free(NULL);
    voxcue_extractor_free(NULL);
}

static voxcue_engine *engine_after_bad_options(int *messages) {
    voxcue_engine_options good, options;
    voxcue_engine *engine = (voxcue_engine *)&good;
    CHECK(voxcue_engine_options_init(NULL, sizeof good) == VOXCUE_ERROR_ARGUMENT);
    CHECK(voxcue_engine_options_init(&good, 0) == VOXCUE_ERROR_ARGUMENT);
    OK(voxcue_engine_options_init(&good, sizeof good));
    BAD("engine is NULL", voxcue_engine_new(&good, NULL, &error));
#define WITH(field, value) (options = good, options.field = (value), voxcue_engine_new(&options, &engine, &error))
    BAD("struct_size", WITH(struct_size, 0));
    CHECK(engine == NULL);
    BAD("workers", WITH(workers, (uint32_t)-1));
    BAD("\"tpu\" is no provider", WITH(provider, "tpu"));
    BAD("UTF-8", WITH(provider, "\xff"));
    FAILS(VOXCUE_ERROR_MODEL, "missing.onnx", WITH(anger_model, "missing.onnx"));
    FAILS(VOXCUE_ERROR_MODEL, "Cargo.toml", WITH(emphasis_model, "Cargo.toml"));
    FAILS(VOXCUE_ERROR_MODEL, "not a file", WITH(second_opinion, "samples"));
    FAILS(VOXCUE_ERROR_MODEL, "step_rows", WITH(second_opinion, "models/anger.onnx"));
    FAILS(VOXCUE_ERROR_RUNTIME, "already uses", WITH(runtime, "other/libonnxruntime.so"));
#undef WITH
    good.log = count_message;
    good.log_context = messages;
    voxcue_error *error = (voxcue_error *)&good;
    OK(voxcue_engine_new(&good, &engine, &error));
    CHECK(error == NULL && *messages == 1);
    return engine;
}

static void engine_calls(voxcue_engine *engine) {
    voxcue_engine_info info = {.struct_size = sizeof info}, unsized = {0};
    voxcue_engine_stats stats = {.struct_size = sizeof stats};
    voxcue_event result = {.struct_size = sizeof result};
    const uint8_t *bytes;
    uint64_t tag;
    int descriptor;
    BAD("engine is NULL", voxcue_engine_get_info(NULL, &info, &error));
    BAD("info is NULL", voxcue_engine_get_info(engine, NULL, &error));
    BAD("struct_size", voxcue_engine_get_info(engine, &unsized, &error));
    BAD("engine is NULL", voxcue_engine_get_stats(NULL, &stats, &error));
    BAD("stats is NULL", voxcue_engine_get_stats(engine, NULL, &error));
    BAD("engine is NULL", voxcue_engine_wait(NULL, 0, &tag, 1, &count, &error));
    BAD("tags is NULL", voxcue_engine_wait(engine, 0, NULL, 1, &count, &error));
    BAD("no room", voxcue_engine_wait(engine, -1, &tag, 0, &count, &error));
    BAD("count is NULL", voxcue_engine_wait(engine, 0, &tag, 1, NULL, &error));
    BAD("engine is NULL", voxcue_engine_interrupt(NULL, &error));
    BAD("engine is NULL", voxcue_engine_descriptor(NULL, &descriptor, &error));
    BAD("descriptor is NULL", voxcue_engine_descriptor(engine, NULL, &error));
    BAD("engine is NULL", voxcue_engine_score_anger(NULL, "logmel", floats, 4, 82, &result, &error));
    BAD("set is NULL", voxcue_engine_score_anger(engine, NULL, floats, 4, 82, &result, &error));
    BAD("rows is NULL", voxcue_engine_score_anger(engine, "logmel", NULL, 4, 82, &result, &error));
    BAD("one or more rows", voxcue_engine_score_anger(engine, "logmel", floats, 0, 82, &result, &error));
    BAD("82 columns", voxcue_engine_score_anger(engine, "logmel", floats, 4, 0, &result, &error));
    BAD("negative", voxcue_engine_score_anger(engine, "logmel", floats, (size_t)-1, 82, &result, &error));
    BAD("result is NULL", voxcue_engine_score_anger(engine, "logmel", floats, 4, 82, NULL, &error));
    BAD("engine is NULL", voxcue_engine_score_emphasis(NULL, "prosody", floats, 4, 33, floats, &error));
    BAD("of prosody, not", voxcue_engine_score_emphasis(engine, "logmel", floats, 4, 82, floats, &error));
    BAD("scores is NULL", voxcue_engine_score_emphasis(engine, "prosody", floats, 4, 33, NULL, &error));
    BAD("no task", voxcue_default_model("joy", &bytes, &count, &error));
    BAD("bytes is NULL", voxcue_default_model("anger", NULL, &count, &error));
    BAD("size is NULL", voxcue_default_model("anger", &bytes, NULL, &error));

    OK(voxcue_engine_get_info(engine, &info, NULL));
    CHECK(!strcmp(info.provider, "cpu") && info.anger_model && !info.second_opinion);
    OK(voxcue_engine_score_anger(engine, "logmel", floats, 4, 82, &result, NULL));
    CHECK(fabs(result.score + result.not_angry + result.garbage - 1) < 1e-5);
}

static void stream_calls(voxcue_engine *engine) {
    voxcue_stream_options good, options;
    voxcue_stream *stream;
    CHECK(voxcue_stream_options_init(NULL, sizeof good) == VOXCUE_ERROR_ARGUMENT);
    OK(voxcue_stream_options_init(&good, sizeof good));
    BAD("engine is NULL", voxcue_stream_new(NULL, &good, &stream, &error));
    BAD("stream is NULL", voxcue_stream_new(engine, &good, NULL, &error));
#define WITH(field, value) (options = good, options.field = (value), voxcue_stream_new(engine, &options, &stream, &error))
    BAD("struct_size", WITH(struct_size, 1 << 20));
    BAD("7999", WITH(rate_hz, 7999));
    BAD("192001", WITH(rate_hz, 192001));
    BAD("word_history_s", WITH(word_history_s, INFINITY));
    BAD("sensitivity", WITH(sensitivity, NAN));
    BAD("queue_ms", WITH(queue_ms, 0));
    BAD("max_events", WITH(max_events, 0));
#undef WITH
    good.words = 1;
    OK(voxcue_stream_new(engine, &good, &stream, NULL));

    voxcue_event event = {.struct_size = sizeof event}, unsized = {0};
    voxcue_stream_stats stats = {.struct_size = sizeof stats};
    const voxcue_word untimed = {NAN, NAN};
    BAD("stream is NULL", voxcue_stream_push_i16(NULL, pcm, 160, &error));
    BAD("samples is NULL", voxcue_stream_push_i16(stream, NULL, 160, &error));
    BAD("negative", voxcue_stream_push_i16(stream, pcm, (size_t)-160, &error));
    BAD("aligned", voxcue_stream_push_i16(stream, (const void *)((const char *)pcm + 1), 1, &error));
    BAD("stream is NULL", voxcue_stream_push_f32(NULL, floats, 160, &error));
    BAD("samples is NULL", voxcue_stream_push_f32(stream, NULL, 160, &error));
    FAILS(VOXCUE_ERROR_AUDIO, "NaN", voxcue_stream_push_f32(stream, &(float){NAN}, 1, &error));
    BAD("stream is NULL", voxcue_stream_push_ulaw(NULL, codes, 160, &error));
    BAD("samples is NULL", voxcue_stream_push_ulaw(stream, NULL, 160, &error));
    BAD("stream is NULL", voxcue_stream_push_alaw(NULL, codes, 160, &error));
    BAD("samples is NULL", voxcue_stream_push_alaw(stream, NULL, 160, &error));
    BAD("stream is NULL", voxcue_stream_push_gap(NULL, 160, &error));
    BAD("negative", voxcue_stream_push_gap(stream, (uint64_t)-160, &error));
    BAD("stream is NULL", voxcue_stream_push_reference_i16(NULL, pcm, 160, 8000, &error));
    BAD("samples is NULL", voxcue_stream_push_reference_i16(stream, NULL, 160, 8000, &error));
    BAD("sample rate", voxcue_stream_push_reference_i16(stream, pcm, 160, 0, &error));
    BAD("stream is NULL", voxcue_stream_set_rate(NULL, 8000, &error));
    BAD("sample rate", voxcue_stream_set_rate(stream, 0, &error));
    BAD("stream is NULL", voxcue_stream_add_words(NULL, &untimed, 1, &error));
    BAD("words is NULL", voxcue_stream_add_words(stream, NULL, 1, &error));
    BAD("stream is NULL", voxcue_stream_end_utterance(NULL, &error));
    BAD("stream is NULL", voxcue_stream_finish(NULL, &error));
    BAD("stream is NULL", voxcue_stream_drain(NULL, 0, NULL, &error));
    BAD("stream is NULL", voxcue_stream_get_stats(NULL, &stats, &error));
    BAD("stats is NULL", voxcue_stream_get_stats(stream, NULL, &error));

    OK(voxcue_stream_push_i16(stream, NULL, 0, NULL));
    OK(voxcue_stream_push_i16(stream, pcm, 160, NULL));
    OK(voxcue_stream_add_words(stream, &untimed, 1, NULL));
    OK(voxcue_stream_finish(stream, NULL));
    FAILS(VOXCUE_ERROR_STATE, "finished", voxcue_stream_push_i16(stream, pcm, 160, &error));
    FAILS(VOXCUE_ERROR_STATE, "finished", voxcue_stream_finish(stream, &error));
    BAD("stream is NULL", voxcue_stream_poll(NULL, &event, 1, &count, &error));
    BAD("events is NULL", voxcue_stream_poll(stream, NULL, 1, &count, &error));
    BAD("struct_size", voxcue_stream_poll(stream, &unsized, 1, &count, &error));
    BAD("count is NULL", voxcue_stream_poll(stream, &event, 1, NULL, &error));

    // None of those took an event, or let time pass.
    OK(voxcue_stream_poll(stream, &event, 1, &count, NULL));
    CHECK(count == 1 && event.kind == VOXCUE_EVENT_EMPHASIS && event.word_index == 0 && isnan(event.score));
    OK(voxcue_stream_poll(stream, &event, 1, &count, NULL));
    CHECK(count == 1 && event.kind == VOXCUE_EVENT_END && event.end_s == 0.02);
    OK(voxcue_stream_get_stats(stream, &stats, NULL));
    CHECK(stats.state == VOXCUE_STATE_UNKNOWN && isnan(stats.peak_anger));
    voxcue_stream_free(stream);
}

static void extractor_calls(void) {
    voxcue_extractor_options good, options;
    voxcue_extractor_layout layout = {.struct_size = sizeof layout};
    voxcue_extractor *extractor;
    const char *name;
    CHECK(voxcue_extractor_options_init(NULL, sizeof good) == VOXCUE_ERROR_ARGUMENT);
    OK(voxcue_extractor_options_init(&good, sizeof good));
    BAD("options is NULL", voxcue_extractor_new(NULL, &extractor, &error));
    BAD("extractor is NULL", voxcue_extractor_new(&good, NULL, &error));
#define WITH(field, value) (options = good, options.field = (value), voxcue_extractor_new(&options, &extractor, &error))
    BAD("set is NULL", WITH(set, NULL));
    BAD("no feature set", WITH(set, "mfcc"));
    BAD("sample rate", WITH(rate_hz, 0));
    BAD("44100", WITH(analysis_rate_hz, 44100));
    BAD("hop_ms", WITH(hop_ms, 7));
    BAD("mfccs", WITH(mfccs, 13));
#undef WITH
    OK(voxcue_extractor_new(&good, &extractor, NULL));
    BAD("extractor is NULL", voxcue_extractor_get_layout(NULL, &layout, &error));
    BAD("layout is NULL", voxcue_extractor_get_layout(extractor, NULL, &error));
    BAD("extractor is NULL", voxcue_extractor_column_name(NULL, 0, &name, &error));
    BAD("no column 82", voxcue_extractor_column_name(extractor, 82, &name, &error));
    BAD("name is NULL", voxcue_extractor_column_name(extractor, 0, NULL, &error));
    BAD("extractor is NULL", voxcue_extractor_add_words(NULL, NULL, 0, &error));
    BAD("prosody", voxcue_extractor_add_words(extractor, &(voxcue_word){0, 1}, 1, &error));
    BAD("extractor is NULL", voxcue_extractor_push_i16(NULL, pcm, 160, &error));
    BAD("samples is NULL", voxcue_extractor_push_i16(extractor, NULL, 160, &error));
    BAD("samples is NULL", voxcue_extractor_push_f32(extractor, NULL, 160, &error));
    FAILS(VOXCUE_ERROR_AUDIO, "32768", voxcue_extractor_push_f32(extractor, &(float){12000}, 1, &error));
    BAD("samples is NULL", voxcue_extractor_push_ulaw(extractor, NULL, 160, &error));
    BAD("samples is NULL", voxcue_extractor_push_alaw(extractor, NULL, 160, &error));
    BAD("extractor is NULL", voxcue_extractor_finish(NULL, &error));
    BAD("extractor is NULL", voxcue_extractor_available(NULL, &count, &error));
    BAD("count is NULL", voxcue_extractor_available(extractor, NULL, &error));

    OK(voxcue_extractor_push_ulaw(extractor, codes, 160, NULL));
    OK(voxcue_extractor_finish(extractor, NULL));
    BAD("extractor is NULL", voxcue_extractor_read(NULL, floats, 4, &count, &error));
    BAD("rows is NULL", voxcue_extractor_read(extractor, NULL, 4, &count, &error));
    BAD("count is NULL", voxcue_extractor_read(extractor, floats, 4, NULL, &error));
    OK(voxcue_extractor_read(extractor, floats, 4, &count, NULL));
    CHECK(count == 2);
    voxcue_extractor_free(extractor);

    BAD("rows is NULL", voxcue_prepare_rows(NULL, 2, 82, "none", 0, floats, &error));
    BAD("one or more rows", voxcue_prepare_rows(floats, 2, 0, "none", 0, floats, &error));
    BAD("no normalisation", voxcue_prepare_rows(floats, 2, 82, "z", 0, floats, &error));
    BAD("k is", voxcue_prepare_rows(floats, 2, 82, "none", (size_t)-1, floats, &error));
    BAD("prepared is NULL", voxcue_prepare_rows(floats, 2, 82, "none", 0, NULL, &error));
}

int main(void) {
    int messages = 0;
    errors_and_frees_take_null();
    extractor_calls();
    voxcue_engine *engine = engine_after_bad_options(&messages);
    engine_calls(engine);
    stream_calls(engine);
    voxcue_engine_free(engine);
    return 0;
}
