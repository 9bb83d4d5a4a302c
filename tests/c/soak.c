// A day of audio on 500 polled streams that open and close: flat memory, and every call gets all its events.
#include "check.h"

#include <malloc.h>

enum { STREAMS = 500, PACKET = 1600, AUDIO_HOURS = 24 };

struct call {
    voxcue_stream *stream;
    size_t pushed, events;
};

static voxcue_stream *open_stream(voxcue_engine *engine, uint64_t tag) {
    voxcue_stream_options options;
    voxcue_stream *stream;
    OK(voxcue_stream_options_init(&options, sizeof options));
    options.tag = tag;
    options.wait_when_full = 1;
    OK(voxcue_stream_new(engine, &options, &stream, NULL));
    return stream;
}

// Counts the waiting events, and returns whether the last has come.
static int poll_call(struct call *call) {
    voxcue_event event = {.struct_size = sizeof event};
    size_t count;
    for (; voxcue_stream_poll(call->stream, &event, 1, &count, NULL) == VOXCUE_OK && count; call->events++)
        if (event.kind == VOXCUE_EVENT_END) return 1;
    return 0;
}

int main(void) {
    size_t samples, count, settled_bytes = 0, last_bytes = 0;
    int16_t *audio = read_wav("samples/call.wav", &samples);
    samples -= samples % PACKET;
    voxcue_engine_options options;
    voxcue_engine *engine;
    OK(voxcue_engine_options_init(&options, sizeof options));
    options.workers = 2;
    OK(voxcue_engine_new(&options, &engine, NULL));

    struct call alone = {open_stream(engine, STREAMS), 0, 0};
    OK(voxcue_stream_push_i16(alone.stream, audio, samples, NULL));
    OK(voxcue_stream_finish(alone.stream, NULL));
    OK(voxcue_stream_drain(alone.stream, -1, NULL, NULL));
    CHECK(poll_call(&alone) && alone.events > 8);
    voxcue_stream_free(alone.stream);

    static struct call calls[STREAMS];
    const size_t wanted = (size_t)AUDIO_HOURS * 3600 * 8000 / samples;
    size_t opened = 0, closed = 0;
    for (size_t tick = 0; closed < wanted; tick++) {
        int pushing = 0;
        for (size_t i = 0; i < STREAMS; i++) {
            struct call *call = &calls[i];
            if (!call->stream && opened < wanted && tick >= i % 50) *call = (struct call){open_stream(engine, i), 0, 0}, opened++;
            if (!call->stream || call->pushed == samples) continue;
            OK(voxcue_stream_push_i16(call->stream, audio + call->pushed, PACKET, NULL));
            if ((call->pushed += PACKET) == samples) OK(voxcue_stream_finish(call->stream, NULL));
            pushing = 1;
        }
        uint64_t tags[STREAMS];
        OK(voxcue_engine_wait(engine, pushing ? 0 : 60000, tags, STREAMS, &count, NULL));
        CHECK(pushing || count);
        for (size_t i = 0; i < count; i++) {
            struct call *call = &calls[tags[i]];
            if (!poll_call(call)) continue;
            CHECK(call->events == alone.events);
            voxcue_stream_free(call->stream);
            call->stream = NULL;
            closed++;
        }
        const size_t bytes = tick % 16 ? 0 : mallinfo2().uordblks;
        size_t *peak = closed < wanted / 3 ? &settled_bytes : &last_bytes;
        if (bytes > *peak) *peak = bytes;
    }
    voxcue_engine_stats stats = {.struct_size = sizeof stats};
    OK(voxcue_engine_get_stats(engine, &stats, NULL));
    printf("%.1f hours in %zu calls; at most %zu MB in the first third, %zu MB later, %zu MB at the end\n",
           stats.duration_s / 3600, closed, settled_bytes >> 20, last_bytes >> 20, mallinfo2().uordblks >> 20);
    CHECK(stats.streams_open == 0 && stats.events_dropped == 0 && stats.dropped_s == 0 && stats.streams_failed == 0);
    CHECK(last_bytes < settled_bytes + settled_bytes / 4 && mallinfo2().uordblks < settled_bytes / 4);
    voxcue_engine_free(engine);
    free(audio);
    return 0;
}
