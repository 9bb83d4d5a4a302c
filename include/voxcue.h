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

// Why a call failed. The caller owns it, and frees it with voxcue_error_free().
typedef struct voxcue_error voxcue_error;

// Features alone: push audio, read rows. It needs no engine and no ONNX Runtime.
typedef struct voxcue_extractor voxcue_extractor;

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

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* VOXCUE_H */
