// Seeded random sequences of calls, against a model of what the header promises: `sequences [SEEDS]`.
#include "check.h"

enum { STREAMS = 4, STEPS = 400 };

struct model {
    voxcue_stream *handle;
    uint32_t rate_hz;
    int takes_words, finished, ended;
    double time_s, final_end_s;
    int64_t words_given, words_answered;
};

static int16_t *call;
static size_t call_samples;

static void check_event(struct model *model, const voxcue_event *event) {
    CHECK(!model->ended);
    if (event->kind == VOXCUE_EVENT_UTTERANCE) {
        CHECK(event->start_s > model->final_end_s - 2e-4 && event->end_s >= event->start_s);
        CHECK(event->end_s < model->time_s + 1e-6 && event->end_s - event->start_s < 10.001);
        CHECK(event->label == VOXCUE_LABEL_NONE || fabs(event->score + event->not_angry + event->garbage - 1) < 1e-4);
        if (event->is_final) model->final_end_s = event->end_s;
    } else if (event->kind == VOXCUE_EVENT_EMPHASIS) {
        CHECK(event->word_index == (model->takes_words ? model->words_answered++ : -1));
        CHECK(isnan(event->score) ? model->takes_words && !event->emphasized : event->score >= 0 && event->score <= 1);
    } else if (event->kind == VOXCUE_EVENT_END) {
        CHECK(model->finished && fabs(event->end_s - model->time_s) < 1e-6);
        CHECK(model->words_answered == model->words_given);
        model->ended = 1;
    } else {
        CHECK(event->kind == VOXCUE_EVENT_ALERT);
    }
}

static void poll_all(struct model *model, int engine_open) {
    voxcue_event events[3] = {{.struct_size = sizeof *events}};
    size_t count;
    if (engine_open) OK(voxcue_stream_drain(model->handle, -1, NULL, NULL));
    do {
        OK(voxcue_stream_poll(model->handle, events, 3, &count, NULL));
        for (size_t i = 0; i < count; i++) check_event(model, &events[i]);
    } while (count);
    CHECK(!engine_open || model->ended == model->finished);
}

static void open_stream(struct model *model, voxcue_engine *engine, uint64_t *seed) {
    voxcue_stream_options options;
    OK(voxcue_stream_options_init(&options, sizeof options));
    options.anger = draw(seed, 4);
    options.words = draw(seed, 2);
    options.word_history_s = 1 + (float)draw(seed, 30);
    options.endpointing = draw(seed, 3);
    options.early_scores = draw(seed, 2);
    options.wait_when_full = 1;
    *model = (struct model){.rate_hz = 8000, .takes_words = (int)options.words};
    OK(voxcue_stream_new(engine, &options, &model->handle, NULL));
}

static void give(struct model *model, int engine_open, uint64_t *seed) {
    static const uint32_t rates[] = {8000, 8000, 11025, 16000, 44101}, sizes[] = {2, 200, 3000, 30000};
    const int takes = engine_open && !model->finished;
    const voxcue_status wanted = takes ? VOXCUE_OK : VOXCUE_ERROR_STATE;
    const size_t size = draw(seed, sizes[draw(seed, 4)]);
    const int16_t *audio = call + draw(seed, (uint32_t)(call_samples - size));
    const uint32_t choice = draw(seed, 40), rate_hz = rates[draw(seed, 5)];
    if (choice < 24) {
        voxcue_stream *to = model->handle;
        CHECK((choice < 19 ? voxcue_stream_push_i16(to, audio, size, NULL) : voxcue_stream_push_gap(to, size, NULL)) == wanted);
        model->time_s += takes * (double)size / model->rate_hz;
    } else if (choice < 26) {
        CHECK(voxcue_stream_push_reference_i16(model->handle, audio, size, rate_hz, NULL) == wanted);
    } else if (choice < 29) {
        CHECK(voxcue_stream_set_rate(model->handle, rate_hz, NULL) == wanted);
        model->rate_hz = rate_hz;
    } else if (choice < 36) {
        voxcue_word words[6];
        double time_s = model->time_s - 3 + draw(seed, 400) / 100.0;
        for (int i = 0; i < 6; i++, time_s += draw(seed, 50) / 100.0 - 0.05)
            words[i] = (voxcue_word){draw(seed, 9) ? time_s : NAN, time_s + draw(seed, 300) / 1000.0};
        CHECK(voxcue_stream_add_words(model->handle, words, 6, NULL) == (model->takes_words ? wanted : VOXCUE_ERROR_STATE));
        model->words_given += 6 * (takes && model->takes_words);
    } else if (choice < 39) {
        CHECK(voxcue_stream_end_utterance(model->handle, NULL) == wanted);
    } else {
        CHECK(voxcue_stream_finish(model->handle, NULL) == wanted);
        model->finished |= takes;
    }
}

static void run(uint64_t seed) {
    voxcue_engine_options options;
    voxcue_engine *engine;
    struct model models[STREAMS] = {{0}};
    OK(voxcue_engine_options_init(&options, sizeof options));
    options.workers = seed % 3;
    OK(voxcue_engine_new(&options, &engine, NULL));
    for (int step = 0; step < STEPS; step++) {
        struct model *model = &models[draw(&seed, STREAMS)];
        const uint32_t choice = draw(&seed, model->finished ? 8 : 60);
        if (step == STEPS - 20) {
            voxcue_engine_free(engine);
            engine = NULL;
        } else if (!model->handle) {
            if (engine) open_stream(model, engine, &seed);
        } else if (choice == 0) {
            voxcue_stream_free(model->handle);
            model->handle = NULL;
        } else if (choice < 6) {
            poll_all(model, engine != NULL);
        } else {
            give(model, engine != NULL, &seed);
        }
    }
    for (int i = 0; i < STREAMS; i++) voxcue_stream_free(models[i].handle);
}

int main(int argc, char **argv) {
    call = read_wav("samples/call.wav", &call_samples);
    for (int seed = 0; seed < (argc > 1 ? atoi(argv[1]) : 24); seed++) run((uint64_t)seed);
    free(call);
    return 0;
}
