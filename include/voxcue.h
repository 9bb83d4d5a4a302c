// voxcue: hears anger and word emphasis in live speech. MIT OR Apache-2.0.
// Generated from src/ffi by `UPDATE_HEADER=1 cargo test --test abi header`.
//
// In short
//   One voxcue_engine holds the models. Each speaker of each call gets a voxcue_stream. Push audio, poll events:
//
//     voxcue_engine *engine;  voxcue_stream *stream;  voxcue_error *error;
//     if (voxcue_engine_new(NULL, &engine, &error)) ...        // voxcue_error_message(error) names the cause
//     voxcue_stream_new(engine, NULL, &stream, NULL);          // 8 kHz unless the options say otherwise
//     voxcue_stream_push_i16(stream, samples, count, NULL);    // as often as audio comes, in any amount
//     voxcue_stream_finish(stream, NULL);                      // at the end of the call
//
//     voxcue_event event = {sizeof event};  size_t got;
//     while (voxcue_stream_poll(stream, &event, 1, &got, NULL) == VOXCUE_OK && got) ...
//
//     voxcue_stream_free(stream);  voxcue_engine_free(engine);
//
// Errors
//   A call that can fail returns a voxcue_status. Its last argument, `error`, may be NULL. Otherwise it is set on every
//   call: to NULL after success, and after a failure to an object that you free with voxcue_error_free().
//   No call aborts, exits, prints, changes the environment or installs a signal handler.
//
// Pointers
//   A NULL pointer gives VOXCUE_ERROR_ARGUMENT, except where it is called optional, and for an empty array.
//   The library copies what it needs during the call. Strings end with NUL and are UTF-8; paths are the system's bytes.
//
// Handles and threads
//   Every handle may be used from any thread, and from several at once. Handles may be freed in any order, and freeing
//   NULL does nothing. Free a handle once, and only when no other call is using it.
//
// Structs
//   A struct that begins with `struct_size` may grow at its end in a later version. The library reads and writes only
//   the size that you state, so a program built today runs unchanged with every later libvoxcue.so.1. Fill options with
//   their _init function, then change what you need. For a result struct, set `struct_size` yourself.
//   Flags are uint32_t, with 0 for no. Ignore event kinds that you do not know.

#ifndef VOXCUE_H
#define VOXCUE_H

#include <stddef.h>
#include <stdint.h>

// Event kind: a stretch of sound from start_s to end_s, with its label and probabilities. Unless is_final, it is an
// early score of an utterance that goes on.
#define VOXCUE_EVENT_UTTERANCE 1

// Event kind: a word's emphasis, or without word timings an emphasised span. See score, emphasized and word_index.
#define VOXCUE_EVENT_EMPHASIS 2

// Event kind: at end_s the call turned angry, or calm again. See state and score.
#define VOXCUE_EVENT_ALERT 3

// Event kind: the audio from start_s to end_s was dropped because the workers were behind.
#define VOXCUE_EVENT_GAP 4

// Event kind: the last event of a finished stream, whose length is end_s.
#define VOXCUE_EVENT_END 5

// Label: not an utterance, or the anger detector is off.
#define VOXCUE_LABEL_NONE 0

// Label: speech that is not angry.
#define VOXCUE_LABEL_NOT_ANGRY 1

// Label: angry speech.
#define VOXCUE_LABEL_ANGRY 2

// Label: noise, tones, music and other sound that is not speech.
#define VOXCUE_LABEL_GARBAGE 3

// Call state: no speech has been scored.
#define VOXCUE_STATE_UNKNOWN 0

// Call state: speech has been heard, and no alert stands.
#define VOXCUE_STATE_CALM 1

// Call state: an alert stands.
#define VOXCUE_STATE_ANGRY 2

// Log level: a stream has failed.
#define VOXCUE_LOG_ERROR 1

// Log level: audio was dropped, or ONNX Runtime warns.
#define VOXCUE_LOG_WARNING 2

// Log level: what the engine has loaded.
#define VOXCUE_LOG_INFO 3

// A recording that is being read, in constant memory: WAV, FLAC, MP3, Ogg Vorbis, Opus or headerless audio.
// Like voxcue_words and voxcue_table, it is absent from a library built without the cargo feature `files`.
typedef struct voxcue_audio voxcue_audio;

// Models, runtime and workers. Make one, and share it between all calls.
typedef struct voxcue_engine voxcue_engine;

// Why a call failed. The caller owns it, and frees it with voxcue_error_free().
typedef struct voxcue_error voxcue_error;

// Features alone: push audio, read rows. It needs no engine and no ONNX Runtime.
typedef struct voxcue_extractor voxcue_extractor;

// One speaker of one call. Never mix two speakers into a stream.
typedef struct voxcue_stream voxcue_stream;

// Labelled clips, segments or words, and what is wrong with the rows that were left out.
// Every pointer that it gives is valid until it is freed.
typedef struct voxcue_table voxcue_table;

// One recording's words, from Vosk, Whisper or WhisperX JSON, CTM, a TextGrid, Audacity labels or CSV.
typedef struct voxcue_words voxcue_words;

// What a call returns: VOXCUE_OK, or one of the VOXCUE_ERROR_ codes. The values never change; more may be added.
typedef int32_t voxcue_status;

// Receives a log message, which is valid during the call. It is called from any thread, never after
// voxcue_engine_free() has returned, and must not call the library.
typedef void (*voxcue_log_fn)(void *context, uint32_t level, const char *message);

// Settings of an engine. Begin with voxcue_engine_options_init(). Every pointer is optional.
typedef struct voxcue_engine_options {
  // The size of this struct.
  uint32_t struct_size;
  // Threads that analyse the streams, so that a push only copies: use them for live calls. Default: 0, with which
  // each push does its own work, and its events can be polled as soon as it returns.
  uint32_t workers;
  // Whether to load an anger model. Default: 1.
  uint32_t anger;
  // Whether to load an emphasis model. Default: 1. With neither, streams report bare utterances, and ONNX Runtime is
  // not needed.
  uint32_t emphasis;
  // The path of an anger model. Default: the embedded one.
  const char *anger_model;
  // The path of an emphasis model. Default: the embedded one.
  const char *emphasis_model;
  // The path of a larger anger model, for the utterances that the first one doubts or finds angry. Default: none.
  const char *second_opinion;
  // The path of ONNX Runtime's library; a process has one. Default: ORT_DYLIB_PATH, beside libvoxcue or the program,
  // the folder that the build filled, then the system's loader.
  const char *runtime;
  // "cpu" (the default) or "cuda". If CUDA cannot run, that is an error, never a fall-back.
  const char *provider;
  // Where log messages go. Default: nowhere.
  voxcue_log_fn log;
  // Passed to `log`.
  void *log_context;
  // The CUDA device's number. Default: 0.
  uint32_t device;
  // The most GPU memory for each model, in MiB. Default: 0, for no limit.
  uint32_t memory_limit_mib;
} voxcue_engine_options;

// What an engine runs on, and with. The strings are valid until it is freed; those of what is not loaded are NULL.
typedef struct voxcue_engine_info {
  // Set it to the size of this struct before the call.
  uint32_t struct_size;
  // The number of worker threads.
  uint32_t workers;
  // The provider in use: "cpu" or "cuda".
  const char *provider;
  // The instruction set of the signal processing, such as "avx2".
  const char *simd;
  // ONNX Runtime's version.
  const char *runtime_version;
  // The path of its library.
  const char *runtime_path;
  // The anger model's name.
  const char *anger_model;
  // The name of its second opinion.
  const char *second_opinion;
  // The emphasis model's name.
  const char *emphasis_model;
} voxcue_engine_info;

// An engine's counters since it was made.
typedef struct voxcue_engine_stats {
  // Set it to the size of this struct before the call.
  uint32_t struct_size;
  // Streams that have not been freed.
  uint32_t streams_open;
  // Streams made.
  uint64_t streams_total;
  // Streams that a model's failure or an internal fault has stopped.
  uint64_t streams_failed;
  // The time analysed, gaps included.
  double duration_s;
  // The audio dropped under overload.
  double dropped_s;
  // Events that were dropped because nobody polled them.
  uint64_t events_dropped;
  // Inputs that the models have scored.
  uint64_t inferences;
  // The runs that scored them.
  uint64_t batches;
} voxcue_engine_stats;

// One result. Times are seconds from the start of the stream. A float that does not apply to the kind is NAN.
typedef struct voxcue_event {
  // Set it to the size of this struct; in an array, in the first element.
  uint32_t struct_size;
  // A VOXCUE_EVENT_ value.
  uint32_t kind;
  // Where it begins. A word has the times that it was given.
  double start_s;
  // Where it ends.
  double end_s;
  // Emphasis: the centre of a span's emphasis, or the middle of a word.
  double peak_s;
  // Emphasis: the word's place among all that the stream was given, from 0. Otherwise, and for a span, -1.
  int64_t word_index;
  // Utterance and alert: the probability of anger. Emphasis: that of emphasis, or NAN if the word cannot be scored.
  float score;
  // Utterance: the probability of speech that is not angry. With score and garbage it adds up to 1.
  float not_angry;
  // Utterance: the probability that it is not speech.
  float garbage;
  // Utterance: the probability of anger in its last two seconds, which alerts follow.
  float recent;
  // Utterance: a VOXCUE_LABEL_ value.
  uint32_t label;
  // Alert: VOXCUE_STATE_ANGRY or VOXCUE_STATE_CALM.
  uint32_t state;
  // 0 for an early score, and 1 for every other event.
  uint32_t is_final;
  // Emphasis: whether the score reaches the model's threshold.
  uint32_t emphasized;
  // Utterance: whether the second opinion decided, rather than the first model.
  uint32_t second_opinion;
  // Always 0.
  uint32_t reserved;
} voxcue_event;

// Settings of an extractor. Begin with voxcue_extractor_options_init().
typedef struct voxcue_extractor_options {
  // The size of this struct.
  uint32_t struct_size;
  // The rate of the audio that you push, from 8000 to 192000. Default: 8000.
  uint32_t rate_hz;
  // "logmel" (the default), "compare", "compare-functionals", "prosody" or "waveform".
  const char *set;
  // The rate that the audio is analysed at, 8000 or 16000. Default: 0, which analyses 8 kHz audio at its own rate
  // and all other audio at 16 kHz.
  uint32_t analysis_rate_hz;
  // The time between frames: 10, or for prosody 5 or 10. Default: 0, which is 5 for prosody and 10 otherwise.
  uint32_t hop_ms;
  // Prosody's MFCC columns: 12 (the default), or 36 with deltas and accelerations.
  uint32_t mfccs;
  // Leave it 0.
  uint32_t reserved;
} voxcue_extractor_options;

// The shape and timing of an extractor's rows.
typedef struct voxcue_extractor_layout {
  // Set it to the size of this struct before the call.
  uint32_t struct_size;
  // The floats in a row.
  uint32_t columns;
  // Row t begins at t * hop_s seconds.
  double hop_s;
  // The length of the audio that a row describes.
  double frame_s;
  // The most audio that must follow the start of a row before the row can be read.
  double lookahead_s;
} voxcue_extractor_layout;

// A word's place in the audio, in seconds from its start. Use NAN where a recogniser gave no time.
// This struct never grows.
typedef struct voxcue_word {
  // Where the word begins.
  double start_s;
  // Where it ends.
  double end_s;
} voxcue_word;

// What a recording holds.
typedef struct voxcue_audio_info {
  // Set it to the size of this struct before the call.
  uint32_t struct_size;
  // Frames a second.
  uint32_t rate_hz;
  // From 1 to 32.
  uint32_t channels;
  // Always 0.
  uint32_t reserved;
  // The likely length, or 0 if unknown. Only reading to the end gives the true one.
  uint64_t expected_frames;
  // The codec's name, for people. Valid until the handle is freed.
  const char *codec;
  // After the last frame: what was wrong with a file that could still be read, such as being cut; or else "".
  // Valid until the handle is freed.
  const char *warning;
} voxcue_audio_info;

// A table's size.
typedef struct voxcue_table_info {
  // Set it to the size of this struct before the call.
  uint32_t struct_size;
  // The columns in its header.
  uint32_t columns;
  // The rows that can be used.
  uint32_t rows;
  // The problems found.
  uint32_t problems;
  // "clips" or "words".
  const char *kind;
} voxcue_table_info;

// One clip, segment or word. A text that the table does not give is "".
typedef struct voxcue_table_row {
  // Set it to the size of this struct before the call.
  uint32_t struct_size;
  // Its row in a spreadsheet, or its line in an annotation file. The first is 1.
  uint32_t row;
  // The channel, from 0; or -1 if not given.
  int32_t channel;
  // The word's label, or what all its raters say: 1, 0, or -1 for unknown.
  int32_t emphasized;
  // Where the segment or word begins, or NAN.
  double start_s;
  // Where it ends, or NAN.
  double end_s;
  // The recording, which exists. A relative path in the table starts from the table's folder.
  const char *path;
  // A clip's class: "angry", "not_angry" or "garbage", from its label or by Eq. 1 of Deng et al. from its ratings.
  const char *label;
  // The same for the two-class task (Eq. 2), which gives "" for garbage and for unsure ratings.
  const char *two_class_label;
  // The word, in a word table.
  const char *word;
  // The speaker.
  const char *speaker;
  // The split, in lower case.
  const char *split;
  // Each rater's value: 1 to 5, or 0 for garbage; for words 0 or 1.
  const float *ratings;
  // The number of `ratings`.
  size_t rating_count;
} voxcue_table_row;

// A fault in one row.
typedef struct voxcue_table_problem {
  // Set it to the size of this struct before the call.
  uint32_t struct_size;
  // As in voxcue_table_row.
  uint32_t row;
  // "missing_file", "unknown_label" or "bad_value", whose row is left out; or "speaker_crosses_split".
  const char *kind;
  // For people. It names the file, the row and the cause.
  const char *message;
} voxcue_table_problem;

// One word, as its file gives it.
typedef struct voxcue_words_entry {
  // Set it to the size of this struct before the call.
  uint32_t struct_size;
  // Its channel, from 0; or -1 if the file names none.
  int32_t channel;
  // Where it begins, or NAN.
  double start_s;
  // Where it ends, or NAN.
  double end_s;
  // The word. Valid until the handle is freed.
  const char *text;
  // 1 or 0 from the "emphasis" tier of a TextGrid or an Audacity file, or -1 for unknown.
  int32_t emphasized;
  // Always 0.
  uint32_t reserved;
} voxcue_words_entry;

// Settings of a stream. Begin with voxcue_stream_options_init().
typedef struct voxcue_stream_options {
  // The size of this struct.
  uint32_t struct_size;
  // The rate of the audio, from 8000 to 192000. Default: 8000.
  uint32_t rate_hz;
  // Your name for the stream, which voxcue_engine_wait() returns. Default: 0.
  uint64_t tag;
  // Whether to use the engine's anger model, if it has one. Default: 1.
  uint32_t anger;
  // Whether to use the engine's emphasis model, if it has one. Default: 1.
  uint32_t emphasis;
  // Whether you give word timings. Then each word gets an emphasis event, and there are no spans. Default: 0.
  uint32_t words;
  // How late a word may come after its audio, from 1 to 600 seconds. Default: 30.
  float word_history_s;
  // Whether pauses end utterances. With 0, all audio up to voxcue_stream_end_utterance(), or up to a gap of over
  // 0.6 seconds, is one. Either way, a turn is cut after 10 seconds. Default: 1.
  uint32_t endpointing;
  // Whether an utterance is also reported once a second while it lasts. Default: 1.
  uint32_t early_scores;
  // How readily alerts fire, from 0 to 1. Default: 0.5.
  float sensitivity;
  // With workers: the audio that may wait for them, from 100 to 600000 ms. Default: 2000.
  uint32_t queue_ms;
  // With workers: whether a push to a full queue waits for room, as suits recordings. Default: 0, which drops it.
  uint32_t wait_when_full;
  // With workers and endpointing, and unless wait_when_full: the open utterance ends when the next audio or gap is
  // this much overdue, counted from the last push plus its length. 0 turns that off. Default: 500.
  uint32_t idle_timeout_ms;
  // The events that may wait to be polled, besides those of a single push. Past it, early scores are dropped first,
  // then the oldest events, and both are counted. Default: 2048.
  uint32_t max_events;
  // Leave it 0.
  uint32_t reserved;
} voxcue_stream_options;

// A stream's results so far, those of events not yet polled included.
typedef struct voxcue_stream_stats {
  // Set it to the size of this struct before the call.
  uint32_t struct_size;
  // A VOXCUE_STATE_ value.
  uint32_t state;
  // The latest anger score of speech, early or final. NAN until there is one: no speech is not calm speech.
  float last_anger;
  // The highest among the final scores of speech and the early score of the open utterance, or NAN.
  float peak_anger;
  // The time analysed, gaps included.
  double duration_s;
  // The length of the utterances that were not garbage, the open one by its early score.
  double speech_s;
  // The length of those that were angry.
  double angry_s;
  // The audio dropped under overload.
  double dropped_s;
  // The audio that waits for a worker.
  double queued_s;
  // Final utterances that were not garbage.
  uint64_t utterances;
  // Emphasised words or spans.
  uint64_t emphases;
  // How often the call turned angry.
  uint64_t alerts;
  // Events that were dropped because nobody polled them.
  uint64_t events_dropped;
} voxcue_stream_stats;

// Success.
#define VOXCUE_OK 0

// An argument or option is NULL or out of range.
#define VOXCUE_ERROR_ARGUMENT 1

// Samples that are not audio: NaN, infinity, or floats far outside [-1, 1].
#define VOXCUE_ERROR_AUDIO 2

// The handle cannot do this any more: it is finished, its engine is freed, or it was inherited through fork().
#define VOXCUE_ERROR_STATE 3

// The workers are behind and the stream's queue is full. The input was dropped; the stream goes on.
#define VOXCUE_ERROR_OVERLOADED 4

// A model cannot be loaded or run, or breaks the model contract.
#define VOXCUE_ERROR_MODEL 5

// ONNX Runtime is missing or unfit.
#define VOXCUE_ERROR_RUNTIME 6

// The requested execution provider cannot run.
#define VOXCUE_ERROR_PROVIDER 7

// A file cannot be read or written.
#define VOXCUE_ERROR_IO 8

// A file's content is damaged, ambiguous or of an unsupported kind.
#define VOXCUE_ERROR_FORMAT 9

// The input is past a stated limit.
#define VOXCUE_ERROR_LIMIT 10

// A fault in voxcue itself. Only the handle that reports it is lost.
#define VOXCUE_ERROR_INTERNAL 11

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Loads the runtime and the models, and starts the workers. `options` is optional. After a failure, nothing is left
// behind, and a new try may succeed.
voxcue_status voxcue_engine_new(const struct voxcue_engine_options *options,
                                struct voxcue_engine **engine,
                                struct voxcue_error **error);

// Frees an engine and joins its workers. Its streams then refuse input, and can still be polled and freed.
void voxcue_engine_free(struct voxcue_engine *engine);

// Says what the engine runs on, and with.
voxcue_status voxcue_engine_get_info(const struct voxcue_engine *engine,
                                     struct voxcue_engine_info *info,
                                     struct voxcue_error **error);

// Gives the engine's counters.
voxcue_status voxcue_engine_get_stats(const struct voxcue_engine *engine,
                                      struct voxcue_engine_stats *stats,
                                      struct voxcue_error **error);

// Waits until streams have events or have failed, and writes up to `capacity` of their tags. `count` is 0 after
// `timeout_ms` (negative: no limit) or an interrupt. Poll each of them until it is empty: only a new event lists it
// again. A stream that has been freed is not listed.
voxcue_status voxcue_engine_wait(struct voxcue_engine *engine,
                                 int32_t timeout_ms,
                                 uint64_t *tags,
                                 size_t capacity,
                                 size_t *count,
                                 struct voxcue_error **error);

// Makes one voxcue_engine_wait(), now or later, return no tags instead of waiting.
voxcue_status voxcue_engine_interrupt(struct voxcue_engine *engine, struct voxcue_error **error);

// Gives a descriptor for poll() or epoll that is readable while voxcue_engine_wait() has tags. The engine owns it: do
// not read or close it. Not on Windows.
voxcue_status voxcue_engine_descriptor(struct voxcue_engine *engine, int *descriptor, struct voxcue_error **error);

// Scores one utterance from rows that you have computed: `count` rows of `columns` floats of the feature set `set`, as
// an extractor gives them. Set and width must be the anger model's. `result` is an utterance event with no times. The
// work is done in this call, also in an engine with workers.
voxcue_status voxcue_engine_score_anger(struct voxcue_engine *engine,
                                        const char *set,
                                        const float *rows,
                                        size_t count,
                                        size_t columns,
                                        struct voxcue_event *result,
                                        struct voxcue_error **error);

// The same for the emphasis model. `scores` gets `count` probabilities, one for each row.
voxcue_status voxcue_engine_score_emphasis(struct voxcue_engine *engine,
                                           const char *set,
                                           const float *rows,
                                           size_t count,
                                           size_t columns,
                                           float *scores,
                                           struct voxcue_error **error);

// Gives the ONNX file of the embedded model for `task`, "anger" or "emphasis", as a start for training. It is static.
voxcue_status voxcue_default_model(const char *task, const uint8_t **bytes, size_t *size, struct voxcue_error **error);

// The library's version, such as "0.1.0". The string is static.
const char *voxcue_version(void);

// The status that the failed call returned, or VOXCUE_OK for NULL.
voxcue_status voxcue_error_status(const struct voxcue_error *error);

// The cause, in UTF-8, valid until the error is freed. It is "" for NULL.
const char *voxcue_error_message(const struct voxcue_error *error);

// Frees an error.
void voxcue_error_free(struct voxcue_error *error);

// Fills in the defaults. `size` is sizeof *options.
voxcue_status voxcue_extractor_options_init(struct voxcue_extractor_options *options, size_t size);

// Makes an extractor. Free it with voxcue_extractor_free().
voxcue_status voxcue_extractor_new(const struct voxcue_extractor_options *options,
                                   struct voxcue_extractor **extractor,
                                   struct voxcue_error **error);

// Frees an extractor.
void voxcue_extractor_free(struct voxcue_extractor *extractor);

// Describes the rows.
voxcue_status voxcue_extractor_get_layout(const struct voxcue_extractor *extractor,
                                          struct voxcue_extractor_layout *layout,
                                          struct voxcue_error **error);

// Gives a column's name, which is valid until the extractor is freed.
voxcue_status voxcue_extractor_column_name(const struct voxcue_extractor *extractor,
                                           size_t column,
                                           const char **name,
                                           struct voxcue_error **error);

// Gives the prosody set its words, in order and before their audio. Without words it finds word-like units itself.
voxcue_status voxcue_extractor_add_words(struct voxcue_extractor *extractor,
                                         const struct voxcue_word *words,
                                         size_t count,
                                         struct voxcue_error **error);

// Analyses `count` 16-bit samples of one channel. The rows wait in the extractor until they are read.
voxcue_status voxcue_extractor_push_i16(struct voxcue_extractor *extractor,
                                        const int16_t *samples,
                                        size_t count,
                                        struct voxcue_error **error);

// The same for floats with full scale at 1.0. After VOXCUE_ERROR_AUDIO none of them was taken.
voxcue_status voxcue_extractor_push_f32(struct voxcue_extractor *extractor,
                                        const float *samples,
                                        size_t count,
                                        struct voxcue_error **error);

// The same for G.711 mu-law.
voxcue_status voxcue_extractor_push_ulaw(struct voxcue_extractor *extractor,
                                         const uint8_t *samples,
                                         size_t count,
                                         struct voxcue_error **error);

// The same for G.711 A-law.
voxcue_status voxcue_extractor_push_alaw(struct voxcue_extractor *extractor,
                                         const uint8_t *samples,
                                         size_t count,
                                         struct voxcue_error **error);

// Ends the recording and makes its remaining rows. The next push starts a new recording at time 0.
voxcue_status voxcue_extractor_finish(struct voxcue_extractor *extractor, struct voxcue_error **error);

// Gives the number of rows that wait to be read.
voxcue_status voxcue_extractor_available(const struct voxcue_extractor *extractor,
                                         size_t *count,
                                         struct voxcue_error **error);

// Moves up to `capacity` rows into `rows`, which has room for capacity * columns floats, and gives their number.
voxcue_status voxcue_extractor_read(struct voxcue_extractor *extractor,
                                    float *rows,
                                    size_t capacity,
                                    size_t *count,
                                    struct voxcue_error **error);

// Does to one utterance's rows what the engine does before a model sees them, for use in training: normalises each
// column ("none", "standard" or "unit"), then pools to `k` rows unless `k` is 0. `prepared` has room for
// (k ? k : count) * columns floats.
voxcue_status voxcue_prepare_rows(const float *rows,
                                  size_t count,
                                  size_t columns,
                                  const char *normalisation,
                                  size_t k,
                                  float *prepared,
                                  struct voxcue_error **error);

// Opens a recording. Its content decides the format; without a header, Asterisk's file extensions do.
// Free it with voxcue_audio_free().
voxcue_status voxcue_audio_open(const char *path, struct voxcue_audio **audio, struct voxcue_error **error);

// The same, and says what the file holds if it has no header. `encoding` is "s16le", "s16be", "f32le", "ulaw",
// "alaw", "gsm" or "g722". A `rate_hz` of 0 means 8000, and for G.722 16000.
voxcue_status voxcue_audio_open_raw(const char *path,
                                    const char *encoding,
                                    uint32_t rate_hz,
                                    uint32_t channels,
                                    struct voxcue_audio **audio,
                                    struct voxcue_error **error);

// Closes a recording.
void voxcue_audio_free(struct voxcue_audio *audio);

// Describes the recording.
voxcue_status voxcue_audio_get_info(const struct voxcue_audio *audio,
                                    struct voxcue_audio_info *info,
                                    struct voxcue_error **error);

// Reads up to `capacity` frames, with full scale at 1.0, and gives their number, which is less than `capacity` only
// at the end. `samples` has room for channels * capacity floats; channel c begins at samples + c * capacity.
// After a failure, `count` gives the frames that came before it.
voxcue_status voxcue_audio_read(struct voxcue_audio *audio,
                                float *samples,
                                size_t capacity,
                                size_t *count,
                                struct voxcue_error **error);

// Reads a CSV table, a TextGrid or Audacity label file beside its recording, or a folder of such files. The optional
// `kind` is "clips" or "words"; without it, a CSV with a word column and times holds words, and all else clips.
// Free the table with voxcue_table_free().
voxcue_status voxcue_table_read(const char *path,
                                const char *kind,
                                struct voxcue_table **table,
                                struct voxcue_error **error);

// Frees a table.
void voxcue_table_free(struct voxcue_table *table);

// Describes the table.
voxcue_status voxcue_table_get_info(const struct voxcue_table *table,
                                    struct voxcue_table_info *info,
                                    struct voxcue_error **error);

// Gives one of the usable rows; `index` counts them from 0.
voxcue_status voxcue_table_get_row(const struct voxcue_table *table,
                                   size_t index,
                                   struct voxcue_table_row *row,
                                   struct voxcue_error **error);

// Gives a column's name, as typed in the header.
voxcue_status voxcue_table_column_name(const struct voxcue_table *table,
                                       size_t column,
                                       const char **name,
                                       struct voxcue_error **error);

// Gives any cell of the usable row `index` as typed, for columns such as sex or corpus.
voxcue_status voxcue_table_cell(const struct voxcue_table *table,
                                size_t index,
                                size_t column,
                                const char **cell,
                                struct voxcue_error **error);

// Gives one of the problems; `index` counts them from 0.
voxcue_status voxcue_table_get_problem(const struct voxcue_table *table,
                                       size_t index,
                                       struct voxcue_table_problem *problem,
                                       struct voxcue_error **error);

// Reads a word file, whose content decides its form. The optional `recording` is the audio file's path, which
// chooses where a CTM or CSV file holds several. The optional `tier` names a TextGrid's word tier.
// Free the words with voxcue_words_free().
voxcue_status voxcue_words_read(const char *path,
                                const char *recording,
                                const char *tier,
                                struct voxcue_words **words,
                                struct voxcue_error **error);

// The same for the word file beside the recording at `path`, which has `channels` channels. Where there is none,
// it gives no words.
voxcue_status voxcue_words_find(const char *path,
                                uint32_t channels,
                                const char *tier,
                                struct voxcue_words **words,
                                struct voxcue_error **error);

// Makes a new handle with the words that belong to `channel` of a recording with `channels` channels. Words that name
// no channel go to the channel `unnamed`; if that is -1 and there are several channels, they are an error.
voxcue_status voxcue_words_of_channel(const struct voxcue_words *words,
                                      uint32_t channel,
                                      uint32_t channels,
                                      int32_t unnamed,
                                      struct voxcue_words **chosen,
                                      struct voxcue_error **error);

// Frees the words.
void voxcue_words_free(struct voxcue_words *words);

// Gives the number of words.
voxcue_status voxcue_words_count(const struct voxcue_words *words, size_t *count, struct voxcue_error **error);

// Gives one word. They are in the file's order.
voxcue_status voxcue_words_get(const struct voxcue_words *words,
                               size_t index,
                               struct voxcue_words_entry *entry,
                               struct voxcue_error **error);

// Fills in the defaults. `size` is sizeof *options.
voxcue_status voxcue_engine_options_init(struct voxcue_engine_options *options, size_t size);

// Fills in the defaults. `size` is sizeof *options.
voxcue_status voxcue_stream_options_init(struct voxcue_stream_options *options, size_t size);

// Makes a stream, which takes microseconds. `options` is optional. Free it with voxcue_stream_free().
voxcue_status voxcue_stream_new(struct voxcue_engine *engine,
                                const struct voxcue_stream_options *options,
                                struct voxcue_stream **stream,
                                struct voxcue_error **error);

// Frees a stream with its queued audio and events. It never waits for inference.
void voxcue_stream_free(struct voxcue_stream *stream);

// Gives the next `count` 16-bit samples. How the audio is divided into pushes changes no event. With workers it only
// copies, at most 600 seconds at once. After VOXCUE_ERROR_OVERLOADED the audio was dropped, but its time has passed:
// do not push it again.
voxcue_status voxcue_stream_push_i16(struct voxcue_stream *stream,
                                     const int16_t *samples,
                                     size_t count,
                                     struct voxcue_error **error);

// The same for floats with full scale at 1.0. After VOXCUE_ERROR_AUDIO none of them was taken, and no time has passed.
voxcue_status voxcue_stream_push_f32(struct voxcue_stream *stream,
                                     const float *samples,
                                     size_t count,
                                     struct voxcue_error **error);

// The same for G.711 mu-law.
voxcue_status voxcue_stream_push_ulaw(struct voxcue_stream *stream,
                                      const uint8_t *samples,
                                      size_t count,
                                      struct voxcue_error **error);

// The same for G.711 A-law.
voxcue_status voxcue_stream_push_alaw(struct voxcue_stream *stream,
                                      const uint8_t *samples,
                                      size_t count,
                                      struct voxcue_error **error);

// Says that the time of `count` samples has passed with no audio: packet loss, silence suppression or hold. The
// library has no clock of the call, so later times are right only if you report gaps. A gap counts as a pause.
voxcue_status voxcue_stream_push_gap(struct voxcue_stream *stream, uint64_t count, struct voxcue_error **error);

// Gives what the far end says from this moment on, at its own rate, so that its echo on the speaker's line is not
// taken for the speaker. Only its level is used. Push it as it is sent, or before the speaker's audio of the same time.
voxcue_status voxcue_stream_push_reference_i16(struct voxcue_stream *stream,
                                               const int16_t *samples,
                                               size_t count,
                                               uint32_t rate_hz,
                                               struct voxcue_error **error);

// Changes the rate of the audio and gaps that follow. The open utterance goes on.
voxcue_status voxcue_stream_set_rate(struct voxcue_stream *stream, uint32_t rate_hz, struct voxcue_error **error);

// Gives the next words to a stream with the `words` option, before or after their audio. Each gets one emphasis event,
// in order, once a third of a second of audio has followed its phrase, or the utterance has been ended. A word with no
// time, or one that overlaps, is out of order or lies outside the history, gets a NAN score; the others are still
// scored. Give a phrase's words in one call, since a word is judged against its neighbours.
voxcue_status voxcue_stream_add_words(struct voxcue_stream *stream,
                                      const struct voxcue_word *words,
                                      size_t count,
                                      struct voxcue_error **error);

// Ends the open utterance here.
voxcue_status voxcue_stream_end_utterance(struct voxcue_stream *stream, struct voxcue_error **error);

// Ends the stream, which then takes no more input. Its last event is VOXCUE_EVENT_END. With workers this call does not
// wait for that: use voxcue_engine_wait() or voxcue_stream_drain().
voxcue_status voxcue_stream_finish(struct voxcue_stream *stream, struct voxcue_error **error);

// Waits until the workers have done all that was given so far, or for `timeout_ms` (negative: no limit). `drained` is
// optional, and says whether they have.
voxcue_status voxcue_stream_drain(struct voxcue_stream *stream,
                                  int32_t timeout_ms,
                                  uint32_t *drained,
                                  struct voxcue_error **error);

// Moves up to `capacity` events into `events` and gives their number. It never waits. Set events[0].struct_size first.
// A stream that has failed gives its remaining events, and then the cause as an error.
voxcue_status voxcue_stream_poll(struct voxcue_stream *stream,
                                 struct voxcue_event *events,
                                 size_t capacity,
                                 size_t *count,
                                 struct voxcue_error **error);

// Gives the stream's results so far. It never waits for inference.
voxcue_status voxcue_stream_get_stats(const struct voxcue_stream *stream,
                                      struct voxcue_stream_stats *stats,
                                      struct voxcue_error **error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* VOXCUE_H */
