// A tour of the whole API that prints all it sees. The tour of each other language must print the same bytes.
//
//   tour all RECORDING WORDS          the tour
//   tour freed|leaked RECORDING       exits while workers are busy
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <voxcue.h>

#define MUST(function, ...)                                                  \
  do {                                                                       \
    voxcue_error *error;                                                     \
    if (voxcue_##function(__VA_ARGS__, &error)) {                            \
      fprintf(stderr, "%s: %s\n", #function, voxcue_error_message(error));   \
      exit(1);                                                               \
    }                                                                        \
  } while (0)

#define REFUSED(function, ...)                                    \
  do {                                                            \
    voxcue_error *error;                                          \
    int status = voxcue_##function(__VA_ARGS__, &error);          \
    printf("error %d %s\n", status, voxcue_error_message(error)); \
    voxcue_error_free(error);                                     \
  } while (0)

// Whole numbers print alike in every language and locale. The offset keeps times in samples away from a tie.
#define LINE(name, ...) line(name, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))
static void line(const char *name, const double *values, size_t count) {
  printf("%s", name);
  for (size_t i = 0; i < count; i++) {
    if (isnan(values[i])) printf(" nan");
    else printf(" %.0f", floor(values[i] * 1e5 + 0.3));
  }
  printf("\n");
}

enum { MAX_FRAMES = 1 << 20, MAX_WORDS = 1000, RATE_HZ = 8000 };
static float floats[MAX_FRAMES];
static int16_t shorts[MAX_FRAMES];
static uint8_t codes[4000];
static voxcue_word words[MAX_WORDS];
static size_t frames, word_count;

static void print_event(const voxcue_event *e) {
  if (e->kind == VOXCUE_EVENT_UTTERANCE)
    LINE("utterance", e->start_s, e->end_s, e->label, e->score, e->not_angry, e->garbage, e->recent, e->is_final,
         e->second_opinion);
  if (e->kind == VOXCUE_EVENT_EMPHASIS)
    LINE("emphasis", e->start_s, e->end_s, e->peak_s, e->score, e->emphasized, e->word_index);
  if (e->kind == VOXCUE_EVENT_ALERT) LINE("alert", e->end_s, e->state, e->score);
  if (e->kind == VOXCUE_EVENT_END) LINE("end", e->end_s);
}

static void print_results(voxcue_stream *stream) {
  voxcue_event event = {.struct_size = sizeof event};
  for (size_t count = 1; count;) {
    MUST(stream_poll, stream, &event, 1, &count);
    if (count) print_event(&event);
  }
  voxcue_stream_stats s = {.struct_size = sizeof s};
  MUST(stream_get_stats, stream, &s);
  LINE("stream", s.state, s.last_anger, s.peak_anger, s.duration_s, s.speech_s, s.angry_s, s.dropped_s, s.queued_s,
       s.utterances, s.emphases, s.alerts, s.events_dropped);
  voxcue_stream_free(stream);
}

static void print_log(void *context, uint32_t level, const char *message) {
  printf("%s %u %s\n", (const char *)context, level, message);
}

static void read_recording(const char *path) {
  voxcue_audio *audio;
  voxcue_audio_info info = {.struct_size = sizeof info};
  MUST(audio_open, path, &audio);
  MUST(audio_read, audio, floats, MAX_FRAMES, &frames);
  MUST(audio_get_info, audio, &info);
  LINE(info.codec, info.rate_hz, info.channels, frames);
  voxcue_audio_free(audio);
  for (size_t i = 0; i < frames; i++) shorts[i] = (int16_t)(floats[i] * 32768);
  for (size_t i = 0; i < sizeof codes; i++) codes[i] = (uint8_t)(i * i / 7);
}

static void read_words(const char *path) {
  voxcue_words *file;
  voxcue_words_entry entry = {.struct_size = sizeof entry};
  MUST(words_read, path, NULL, NULL, &file);
  MUST(words_count, file, &word_count);
  for (size_t i = 0; i < word_count; i++) {
    MUST(words_get, file, i, &entry);
    words[i] = (voxcue_word){entry.start_s, entry.end_s};
    LINE(entry.text, entry.start_s, entry.end_s, entry.channel);
  }
  voxcue_words_free(file);
}

static voxcue_stream_options usual(void) {
  voxcue_stream_options options;
  voxcue_stream_options_init(&options, sizeof options);
  return options;
}

static void streams(voxcue_engine *engine) {
  voxcue_stream *stream;
  MUST(stream_new, engine, NULL, &stream);
  for (size_t at = 0; at < frames; at += 160) {
    MUST(stream_push_f32, stream, floats + at, frames - at < 160 ? frames - at : 160);
  }
  MUST(stream_finish, stream);
  print_results(stream);

  voxcue_stream_options options = usual();
  options.words = 1;
  options.early_scores = 0;
  options.sensitivity = 1;
  options.word_history_s = 2;
  MUST(stream_new, engine, &options, &stream);
  MUST(stream_push_i16, stream, shorts, 10 * RATE_HZ);
  MUST(stream_add_words, stream, words, word_count);
  MUST(stream_push_i16, stream, shorts + 10 * RATE_HZ, frames - 10 * RATE_HZ);
  MUST(stream_finish, stream);
  print_results(stream);

  options = usual();
  options.emphasis = options.endpointing = 0;
  options.rate_hz = 11025;
  MUST(stream_new, engine, &options, &stream);
  MUST(stream_push_ulaw, stream, codes, sizeof codes);
  MUST(stream_end_utterance, stream);
  MUST(stream_push_gap, stream, 11025);
  MUST(stream_set_rate, stream, 16000);
  REFUSED(stream_push_f32, stream, (float[]){1000.5f}, 1);
  MUST(stream_push_i16, stream, shorts, 4 * RATE_HZ);
  MUST(stream_finish, stream);
  REFUSED(stream_push_i16, stream, shorts, 1);
  print_results(stream);

  options = usual();
  options.anger = 0;
  options.max_events = 3;
  MUST(stream_new, engine, &options, &stream);
  MUST(stream_push_alaw, stream, codes, sizeof codes);
  MUST(stream_push_reference_i16, stream, shorts, 4 * RATE_HZ, RATE_HZ);
  for (size_t at = 0; at + RATE_HZ <= frames; at += RATE_HZ) MUST(stream_push_i16, stream, shorts + at, RATE_HZ);
  MUST(stream_finish, stream);
  print_results(stream);
}

static void features(voxcue_engine *engine, const char *set) {
  int prosody = !strcmp(set, "prosody");
  voxcue_extractor_options options;
  voxcue_extractor_options_init(&options, sizeof options);
  options.set = set;
  options.hop_ms = 10;
  voxcue_extractor *extractor;
  voxcue_extractor_layout layout = {.struct_size = sizeof layout};
  const char *last;
  MUST(extractor_new, &options, &extractor);
  MUST(extractor_get_layout, extractor, &layout);
  MUST(extractor_column_name, extractor, layout.columns - 1, &last);
  if (prosody) MUST(extractor_add_words, extractor, words, 5);
  MUST(extractor_push_i16, extractor, shorts, RATE_HZ);
  MUST(extractor_push_f32, extractor, floats + RATE_HZ, 2 * RATE_HZ);
  MUST(extractor_finish, extractor);
  static float rows[400 * 100], scores[400];
  size_t count;
  MUST(extractor_read, extractor, rows, 400, &count);
  LINE(last, layout.columns, layout.hop_s, layout.frame_s, layout.lookahead_s, count, rows[150 * layout.columns + 3]);
  voxcue_extractor_free(extractor);
  voxcue_event result = {.struct_size = sizeof result};
  if (prosody) {
    MUST(engine_score_emphasis, engine, set, rows, count, layout.columns, scores);
    LINE("scores", scores[100], scores[150]);
  } else {
    MUST(engine_score_anger, engine, set, rows, count, layout.columns, &result);
    print_event(&result);
  }
}

static voxcue_engine *with_workers(void) {
  voxcue_engine_options options;
  voxcue_engine_options_init(&options, sizeof options);
  options.workers = 2;
  voxcue_engine *engine;
  MUST(engine_new, &options, &engine);
  return engine;
}

// A batch may change a score's last digits, so this counts events.
static void workers(void) {
  voxcue_engine *engine = with_workers();
  voxcue_stream_options options = usual();
  options.wait_when_full = 1;
  voxcue_stream *stream;
  MUST(stream_new, engine, &options, &stream);
  MUST(stream_push_i16, stream, shorts, frames);
  MUST(stream_finish, stream);
  voxcue_event event = {.struct_size = sizeof event};
  size_t utterances = 0, count;
  for (uint64_t tag; event.kind != VOXCUE_EVENT_END;) {
    MUST(engine_wait, engine, -1, &tag, 1, &count);
    while (count) {
      MUST(stream_poll, stream, &event, 1, &count);
      utterances += count && event.kind == VOXCUE_EVENT_UTTERANCE;
    }
  }
  LINE("workers", utterances, event.end_s);
  voxcue_stream_free(stream);
  voxcue_engine_free(engine);
}

static void exit_while_busy(int freed) {
  voxcue_engine *engine = with_workers();
  voxcue_stream *busy[20];
  for (int i = 0; i < 20; i++) {
    MUST(stream_new, engine, NULL, &busy[i]);
    MUST(stream_push_i16, busy[i], shorts, frames);
  }
  if (freed) voxcue_engine_free(engine);
  for (int i = 0; freed && i < 20; i++) voxcue_stream_free(busy[i]);
  exit(0);
}

int main(int argc, char **argv) {
  setlocale(LC_ALL, "");
  fprintf(stderr, "locale %.1f\n", 0.5);
  read_recording(argv[2]);
  if (argc == 3) exit_while_busy(!strcmp(argv[1], "freed"));
  read_words(argv[3]);

  voxcue_engine *engine;
  voxcue_engine_options options;
  const char **refused[] = {&options.anger_model, &options.emphasis_model, &options.second_opinion, &options.runtime,
                            &options.provider};
  for (int i = 0; i < 5; i++) {
    voxcue_engine_options_init(&options, sizeof options);
    *refused[i] = i == 2 ? "missing-é.onnx" : argv[i % 2 + 2];
    REFUSED(engine_new, &options, &engine);
  }
  voxcue_engine_options_init(&options, sizeof options);
  options.second_opinion = "second.onnx";
  options.log = print_log;
  options.log_context = "log";
  MUST(engine_new, &options, &engine);
  voxcue_engine_info info = {.struct_size = sizeof info};
  MUST(engine_get_info, engine, &info);
  printf("info %s %u %s %s %s %s %s %s %s\n", voxcue_version(), info.workers, info.provider, info.simd,
         info.runtime_version, info.runtime_path, info.anger_model, info.second_opinion, info.emphasis_model);

  streams(engine);
  features(engine, "logmel");
  features(engine, "prosody");
  voxcue_engine_stats s = {.struct_size = sizeof s};
  MUST(engine_get_stats, engine, &s);
  LINE("engine", s.streams_open, s.streams_total, s.streams_failed, s.duration_s, s.dropped_s, s.events_dropped);
  voxcue_engine_free(engine);
  workers();
}
