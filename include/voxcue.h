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

// A recording that is being read, in constant memory: WAV, FLAC, MP3, Ogg Vorbis, Opus or headerless audio.
// Like voxcue_words and voxcue_table, it is absent from a library built without the cargo feature `files`.
typedef struct voxcue_audio voxcue_audio;

// Why a call failed. The caller owns it, and frees it with voxcue_error_free().
typedef struct voxcue_error voxcue_error;

// Features alone: push audio, read rows. It needs no engine and no ONNX Runtime.
typedef struct voxcue_extractor voxcue_extractor;

// Labelled clips, segments or words, and what is wrong with the rows that were left out.
// Every pointer that it gives is valid until it is freed.
typedef struct voxcue_table voxcue_table;

// One recording's words, from Vosk, Whisper or WhisperX JSON, CTM, a TextGrid, Audacity labels or CSV.
typedef struct voxcue_words voxcue_words;

// What a call returns: VOXCUE_OK, or one of the VOXCUE_ERROR_ codes. The values never change; more may be added.
typedef int32_t voxcue_status;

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

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* VOXCUE_H */
