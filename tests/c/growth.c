// Structs can grow: programs built with shorter ones, and with longer ones, work with this library.
#include "check.h"

// As earlier and later versions of the header might have them.
struct old_options {
    uint32_t struct_size, rate_hz;
};
struct old_event {
    uint32_t struct_size, kind;
    double start_s, end_s;
};
struct new_options {
    voxcue_stream_options known;
    uint64_t added;
};

int main(void) {
    size_t samples, count;
    int16_t *call = read_wav("samples/call.wav", &samples);
    voxcue_engine *engine;
    voxcue_stream *stream;
    OK(voxcue_engine_new(NULL, &engine, NULL));

    // On the heap and exactly sized, so that a sanitizer sees any access past the end.
    struct old_options *old = malloc(sizeof *old);
    struct old_event *events = calloc(64, sizeof *events);
    OK(voxcue_stream_options_init((void *)old, sizeof *old));
    CHECK(old->struct_size == sizeof *old && old->rate_hz == 8000);
    OK(voxcue_stream_new(engine, (void *)old, &stream, NULL));
    OK(voxcue_stream_push_i16(stream, call, samples, NULL));
    OK(voxcue_stream_finish(stream, NULL));
    events[0].struct_size = sizeof *events;
    OK(voxcue_stream_poll(stream, (void *)events, 64, &count, NULL));
    // Early scores are on by default, in a field that the old struct lacks.
    CHECK(count > 8 && events[0].kind == VOXCUE_EVENT_UTTERANCE && fabs(events[0].end_s - events[0].start_s - 1) < 1e-9);
    CHECK(events[count - 1].kind == VOXCUE_EVENT_END && events[count - 1].end_s == samples / 8000.0);
    CHECK(events[count - 1].struct_size == sizeof *events && events[count].struct_size == 0);
    voxcue_stream_free(stream);

    struct new_options newer = {.added = 5};
    OK(voxcue_stream_options_init(&newer.known, sizeof newer));
    CHECK(newer.added == 0);
    OK(voxcue_stream_new(engine, &newer.known, &stream, NULL));
    voxcue_stream_free(stream);
    newer.added = 1;
    FAILS(VOXCUE_ERROR_ARGUMENT, "does not have", voxcue_stream_new(engine, &newer.known, &stream, &error));

    voxcue_engine_free(engine);
    free(events);
    free(old);
    free(call);
    return 0;
}
