// The library as a guest in a process: `process exit|exit-in-handler|fork|idle|no-runtime`.
#include "check.h"

#include <sched.h>
#include <sys/wait.h>

enum { STREAMS = 16 };

static voxcue_engine *engine;
static voxcue_stream *streams[STREAMS];
static int16_t *call;
static size_t call_samples;

// Leaves the workers with a few hundred milliseconds of work.
static void start_work(void) {
    voxcue_engine_options options;
    OK(voxcue_engine_options_init(&options, sizeof options));
    options.workers = 3;
    OK(voxcue_engine_new(&options, &engine, NULL));
    for (int i = 0; i < STREAMS; i++) {
        OK(voxcue_stream_new(engine, NULL, &streams[i], NULL));
        OK(voxcue_stream_push_i16(streams[i], call, call_samples, NULL));
    }
}

static void free_all(void) {
    voxcue_engine_free(engine);
    for (int i = 0; i < STREAMS; i++) voxcue_stream_free(streams[i]);
}

static void child_exits_with_zero(pid_t child) {
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void exits_while_busy(int free_in_handler) {
    for (unsigned round = 0; round < 12; round++) {
        if (round == 6) {
            // From here on the children are those of a server that had an engine before it forked.
            OK(voxcue_engine_new(NULL, &engine, NULL));
            voxcue_engine_free(engine);
        }
        pid_t child = fork();
        if (child == 0) {
            // Registered first, so it runs after the runtime's statics are gone.
            if (free_in_handler) atexit(free_all);
            start_work();
            usleep(round % 6 * 3000);
            exit(0);
        }
        child_exits_with_zero(child);
    }
}

static void forks_while_busy(void) {
    start_work();
    for (int round = 0; round < 10; round++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            if (round % 2) execlp("true", "true", (char *)NULL);
            voxcue_stream *stream;
            FAILS(VOXCUE_ERROR_STATE, "fork", voxcue_stream_push_i16(streams[0], call, 160, &error));
            FAILS(VOXCUE_ERROR_STATE, "fork", voxcue_stream_drain(streams[0], -1, NULL, &error));
            FAILS(VOXCUE_ERROR_STATE, "fork", voxcue_stream_new(engine, NULL, &stream, &error));
            free_all();
            exit(0);
        }
        child_exits_with_zero(child);
    }
    voxcue_stream_stats stats = {.struct_size = sizeof stats};
    OK(voxcue_stream_drain(streams[0], -1, NULL, NULL));
    OK(voxcue_stream_get_stats(streams[0], &stats, NULL));
    CHECK(stats.utterances == 3);
}

static void idles_on_one_core(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    start_work();
    for (int i = 0; i < STREAMS; i++) OK(voxcue_stream_drain(streams[i], -1, NULL, NULL));
    CHECK(thread_count() == 1 + 3);
    sleep(1);
    const double before_s = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    sleep(1);
    CHECK(seconds_on(CLOCK_PROCESS_CPUTIME_ID) - before_s < 0.01);
    free_all();
}

static void retries_a_missing_runtime(void) {
    voxcue_engine_options options;
    OK(voxcue_engine_options_init(&options, sizeof options));
    options.runtime = "nowhere/libonnxruntime.so";
    FAILS(VOXCUE_ERROR_RUNTIME, "nowhere/libonnxruntime.so: cannot open", voxcue_engine_new(&options, &engine, &error));
    options.runtime = "libm.so.6";
    FAILS(VOXCUE_ERROR_RUNTIME, "OrtGetApiBase", voxcue_engine_new(&options, &engine, &error));
    options.anger = options.emphasis = 0;
    OK(voxcue_engine_new(&options, &engine, NULL));
    voxcue_engine_free(engine);
    start_work();
    free_all();
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    call = read_wav("samples/call.wav", &call_samples);
    if (!strcmp(argv[1], "exit")) exits_while_busy(0);
    else if (!strcmp(argv[1], "exit-in-handler")) exits_while_busy(1);
    else if (!strcmp(argv[1], "fork")) forks_while_busy();
    else if (!strcmp(argv[1], "idle")) idles_on_one_core();
    else if (!strcmp(argv[1], "no-runtime")) retries_a_missing_runtime();
    else CHECK(!"a known scenario");
    return 0;
}
