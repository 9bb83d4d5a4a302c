// The C runner of run.py. Each runner reads lines of "TASK RATE CHUNK PASSES PATH", and answers "CPU_SECONDS ITEMS".
//
// TASK is a feature set, anger, emphasis, both or decode. PATH holds raw 16-bit samples, which are pushed CHUNK at a
// time, with the results taken after each push; for decode it is a recording. ITEMS are one pass's rows, events or
// frames.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <voxcue.h>

#define MUST(function, ...)                                 \
  do {                                                      \
    voxcue_error *error;                                    \
    if (voxcue_##function(__VA_ARGS__, &error)) {           \
      fprintf(stderr, "%s\n", voxcue_error_message(error)); \
      exit(1);                                              \
    }                                                       \
  } while (0)

static char task[32], path[4096];
static unsigned rate_hz;
static size_t chunk, length;
static int16_t samples[1 << 25];
static float floats[1 << 23];

static size_t take_events(voxcue_stream *stream) {
  voxcue_event event = {.struct_size = sizeof event};
  size_t total = 0;
  for (size_t count = 1; count; total += count) MUST(stream_poll, stream, &event, 1, &count);
  return total;
}

static size_t detect(voxcue_engine *engine) {
  voxcue_stream_options options;
  voxcue_stream_options_init(&options, sizeof options);
  options.rate_hz = rate_hz;
  options.anger = strcmp(task, "emphasis") != 0;
  options.emphasis = strcmp(task, "anger") != 0;
  options.early_scores = 0;
  voxcue_stream *stream;
  MUST(stream_new, engine, &options, &stream);
  size_t events = 0;
  for (size_t at = 0; at < length; at += chunk) {
    MUST(stream_push_i16, stream, samples + at, chunk);
    events += take_events(stream);
  }
  MUST(stream_finish, stream);
  events += take_events(stream);
  voxcue_stream_free(stream);
  return events;
}

static size_t extract(void) {
  voxcue_extractor_options options;
  voxcue_extractor_options_init(&options, sizeof options);
  options.rate_hz = rate_hz;
  options.set = task;
  voxcue_extractor *extractor;
  voxcue_extractor_layout layout = {.struct_size = sizeof layout};
  MUST(extractor_new, &options, &extractor);
  MUST(extractor_get_layout, extractor, &layout);
  size_t rows = 0, count, room = sizeof floats / sizeof *floats / layout.columns;
  for (size_t at = 0; at <= length; at += chunk, rows += count) {
    if (at < length) MUST(extractor_push_i16, extractor, samples + at, chunk);
    else MUST(extractor_finish, extractor);
    MUST(extractor_read, extractor, floats, room, &count);
  }
  voxcue_extractor_free(extractor);
  return rows;
}

static size_t decode(void) {
  voxcue_audio *audio;
  MUST(audio_open, path, &audio);
  size_t frames = 0;
  for (size_t count = 1; count; frames += count) MUST(audio_read, audio, floats, chunk, &count);
  voxcue_audio_free(audio);
  return frames;
}

int main(void) {
  voxcue_engine *engine;
  MUST(engine_new, NULL, &engine);
  for (int passes; scanf("%31s %u %zu %d %4095s", task, &rate_hz, &chunk, &passes, path) == 5;) {
    FILE *file = fopen(path, "rb");
    length = fread(samples, sizeof *samples, sizeof samples / sizeof *samples, file);
    fclose(file);
    size_t items = 0;
    clock_t began = clock();
    while (passes--) {
      items = !strcmp(task, "decode") ? decode() : strstr("anger emphasis both", task) ? detect(engine) : extract();
    }
    printf("%f %zu\n", (double)(clock() - began) / CLOCKS_PER_SEC, items);
    fflush(stdout);
  }
  voxcue_engine_free(engine);
}
