// Live load through the C API: `load SPEECH.wav STREAMS both|anger [SECONDS [SURGE_STREAMS]]`.
//
// One thread sends every stream a 20 ms packet in real time, two workers analyse, and a second thread takes the events.
// SPEECH.wav is some minutes of 8 kHz 16-bit mono speech, which the streams start at 64 different places. With
// SURGE_STREAMS, so many more join for the middle third, and each third's losses are shown.
#include "check.h"

#include <pthread.h>

enum { PACKET = 160, PLACES = 64, SLICES = 10, MAX_FINALS = 256 };

struct call {
    voxcue_stream *stream;
    size_t finals;
};

// The packets at which an inline stream reports its utterances, for each place: that is when their end is detected.
static long detected_at[PLACES][MAX_FINALS];
static struct call *calls;
static size_t steady, speech_samples, latency_count;
static int16_t *speech;
static voxcue_engine *engine;
static double started_s, *latencies_s;

static const int16_t *packet(size_t stream, long number) {
    const size_t packets = speech_samples / PACKET;
    return speech + (stream % PLACES * packets / PLACES + (size_t)number) % packets * PACKET;
}

// Streams start up to a second apart and send in turn through each 20 ms, as unrelated calls do.
static long first_tick(size_t stream) { return (long)(stream * 7919 % 50); }
static double due_s(size_t stream, long tick) { return started_s + 0.02 * ((double)tick + (double)(stream % SLICES) / SLICES); }

static void find_detections(long ticks) {
    voxcue_engine_options options;
    voxcue_engine *gate;
    OK(voxcue_engine_options_init(&options, sizeof options));
    options.anger = options.emphasis = 0;
    OK(voxcue_engine_new(&options, &gate, NULL));
    for (size_t place = 0; place < PLACES; place++) {
        voxcue_stream *stream;
        voxcue_event event = {.struct_size = sizeof event};
        size_t found = 0, count;
        OK(voxcue_stream_new(gate, NULL, &stream, NULL));
        for (long number = 0; number < ticks; number++) {
            OK(voxcue_stream_push_i16(stream, packet(place, number), PACKET, NULL));
            while (voxcue_stream_poll(stream, &event, 1, &count, NULL) == VOXCUE_OK && count && found < MAX_FINALS)
                detected_at[place][found++] = number;
        }
        voxcue_stream_free(stream);
    }
    voxcue_engine_free(gate);
}

static void *take_events(void *unused) {
    uint64_t tags[256];
    voxcue_event event = {.struct_size = sizeof event};
    size_t ready, count;
    while (voxcue_engine_wait(engine, -1, tags, 256, &ready, NULL) == VOXCUE_OK && ready) {
        for (size_t i = 0; i < ready; i++) {
            const size_t index = tags[i];
            struct call *call = &calls[index];
            while (voxcue_stream_poll(call->stream, &event, 1, &count, NULL) == VOXCUE_OK && count) {
                if (event.kind != VOXCUE_EVENT_UTTERANCE || !event.is_final || index >= steady) continue;
                const long number = call->finals < MAX_FINALS ? detected_at[index % PLACES][call->finals++] : 0;
                if (number) latencies_s[latency_count++] = seconds_on(CLOCK_MONOTONIC) - due_s(index, first_tick(index) + number);
            }
        }
    }
    return unused;
}

static int ascending(const void *a, const void *b) { return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b); }

static void report(const char *what, double *values, size_t count, double scale, const char *unit) {
    CHECK(count);
    qsort(values, count, sizeof *values, ascending);
    printf("%s: median %.1f, p99 %.1f, worst %.1f %s (%zu)\n", what, scale * values[count / 2],
           scale * values[count * 99 / 100], scale * values[count - 1], unit, count);
}

int main(int argc, char **argv) {
    if (argc < 4) return fprintf(stderr, "usage: load SPEECH.wav STREAMS both|anger [SECONDS [SURGE_STREAMS]]\n"), 2;
    speech = read_wav(argv[1], &speech_samples);
    steady = strtoul(argv[2], NULL, 10);
    const long ticks = 50 * (argc > 4 ? atol(argv[4]) : 30);
    const size_t surge = argc > 5 ? strtoul(argv[5], NULL, 10) : 0, total = steady + surge;
    find_detections(ticks);
    size_t timed = 0, refused[3] = {0}, sent[3] = {0};
    // One push in 16 is timed. The array is touched now, so that it does not count as the streams' memory.
    const size_t room = (size_t)ticks * total / 16 + 1;
    double *pushes_s = memset(malloc(room * sizeof(double)), 1, room * sizeof(double));
    latencies_s = calloc(steady * MAX_FINALS, sizeof(double));
    calls = calloc(total, sizeof *calls);

    voxcue_engine_options options;
    OK(voxcue_engine_options_init(&options, sizeof options));
    options.workers = 2;
    options.emphasis = !strcmp(argv[3], "both");
    OK(voxcue_engine_new(&options, &engine, NULL));
    const long before_kb = resident_kb();
    for (size_t i = 0; i < total; i++) {
        voxcue_stream_options settings;
        OK(voxcue_stream_options_init(&settings, sizeof settings));
        settings.tag = i;
        OK(voxcue_stream_new(engine, &settings, &calls[i].stream, NULL));
    }
    pthread_t taker;
    long last_loss = -1;
    const double cpu_before_s = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    started_s = seconds_on(CLOCK_MONOTONIC);
    CHECK(pthread_create(&taker, NULL, take_events, NULL) == 0);

    for (long tick = 0, all = 0; tick < ticks; tick++) {
        const long third = 3 * tick / ticks;
        for (size_t slice = 0; slice < SLICES; slice++) {
            const double wait_s = due_s(slice, tick) - seconds_on(CLOCK_MONOTONIC);
            if (wait_s > 0) usleep((useconds_t)(1e6 * wait_s));
            for (size_t i = slice; i < (third == 1 ? total : steady); i += SLICES) {
                if (tick < first_tick(i)) continue;
                const int is_timed = ++all % 16 == 0;
                const double before_s = is_timed ? seconds_on(CLOCK_MONOTONIC) : 0;
                const voxcue_status status = voxcue_stream_push_i16(calls[i].stream, packet(i, tick - first_tick(i)), PACKET, NULL);
                if (is_timed) pushes_s[timed++] = seconds_on(CLOCK_MONOTONIC) - before_s;
                CHECK(status == VOXCUE_OK || status == VOXCUE_ERROR_OVERLOADED);
                sent[third]++;
                refused[third] += status != VOXCUE_OK;
                if (status != VOXCUE_OK) last_loss = tick;
            }
        }
    }
    const double wall_s = seconds_on(CLOCK_MONOTONIC) - started_s;
    printf("%zu streams for %.1f s: %.2f cores, %ld KB a stream\n", steady, wall_s,
           (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_before_s) / wall_s, (resident_kb() - before_kb) / (long)total);
    OK(voxcue_engine_interrupt(engine, NULL));
    pthread_join(taker, NULL);
    report("push", pushes_s, timed, 1e6, "us");
    // After a loss the utterances are no longer those of the inline run.
    if (refused[0] + refused[1] + refused[2] == 0) report("final score after the detected end", latencies_s, latency_count, 1e3, "ms");
    for (int third = 0; third < 3; third++) printf("third %d: %zu of %zu packets dropped\n", third + 1, refused[third], sent[third]);
    if (last_loss >= 0) printf("the last loss was at %.1f s\n", 0.02 * (double)last_loss);
    for (size_t i = 0; i < total; i++) voxcue_stream_free(calls[i].stream);
    voxcue_engine_free(engine);
    return 0;
}
