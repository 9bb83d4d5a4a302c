// A hundred rounds of dlopen, use and dlclose leave no thread and no memory behind: `reload LIBRARY`.
#include "check.h"

#include <dlfcn.h>
#include <malloc.h>

#define CALL(name) ((__typeof__(&name))dlsym(library, #name))

int main(int argc, char **argv) {
    size_t samples, settled_bytes = 0;
    int16_t *call = read_wav("samples/call.wav", &samples);
    CHECK(argc == 2);
    for (int round = 0; round < 100; round++) {
        void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
        CHECK(library);
        voxcue_engine_options options;
        voxcue_engine *engine;
        voxcue_stream *stream;
        voxcue_stream_stats stats = {.struct_size = sizeof stats};
        OK(CALL(voxcue_engine_options_init)(&options, sizeof options));
        options.workers = 2;
        OK(CALL(voxcue_engine_new)(&options, &engine, NULL));
        OK(CALL(voxcue_stream_new)(engine, NULL, &stream, NULL));
        OK(CALL(voxcue_stream_push_i16)(stream, call, 32000, NULL));
        OK(CALL(voxcue_stream_drain)(stream, -1, NULL, NULL));
        OK(CALL(voxcue_stream_get_stats)(stream, &stats, NULL));
        CHECK(stats.utterances == 1);
        CALL(voxcue_stream_free)(stream);
        CALL(voxcue_engine_free)(engine);
        CHECK(dlclose(library) == 0);
        if (round == 9) settled_bytes = mallinfo2().uordblks;
    }
    // A joined thread stays listed until the kernel has reaped it.
    for (int tries = 0; tries < 100 && thread_count() > 1; tries++) usleep(10000);
    CHECK(thread_count() == 1 && mallinfo2().uordblks < settled_bytes + 200000);
    free(call);
    return 0;
}
