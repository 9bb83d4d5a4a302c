// Audio and words, from Java's arrays and buffers to a stream or an extractor.
#include <stdlib.h>
#include <string.h>

#include "glue.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "voxcue.Encoding promises little-endian bytes"
#endif

// In the order of voxcue.Encoding.
enum { PCM_16, FLOAT_32, ULAW, ALAW };
static const size_t SAMPLE_BYTES[] = {2, 4, 1, 1};

// The collector waits while an array is pinned. This is half a minute of a call, or about 10 ms of work.
enum { MAX_PINNED_BYTES = 512 << 10 };

static voxcue_error *give(void *to, jint target, jint encoding, const void *samples, size_t count, jint rate_hz) {
  voxcue_error *error = NULL;
  if (target == voxcue_Native_TO_REFERENCE) {
    voxcue_stream_push_reference_i16(to, samples, count, rate_hz, &error);
  } else if (target == voxcue_Native_TO_STREAM) {
    if (encoding == PCM_16) voxcue_stream_push_i16(to, samples, count, &error);
    if (encoding == FLOAT_32) voxcue_stream_push_f32(to, samples, count, &error);
    if (encoding == ULAW) voxcue_stream_push_ulaw(to, samples, count, &error);
    if (encoding == ALAW) voxcue_stream_push_alaw(to, samples, count, &error);
  } else {
    if (encoding == PCM_16) voxcue_extractor_push_i16(to, samples, count, &error);
    if (encoding == FLOAT_32) voxcue_extractor_push_f32(to, samples, count, &error);
    if (encoding == ULAW) voxcue_extractor_push_ulaw(to, samples, count, &error);
    if (encoding == ALAW) voxcue_extractor_push_alaw(to, samples, count, &error);
  }
  return error;
}

NATIVE(jboolean, push)(JNIEnv *env, jclass type, jlong handle, jint target, jint encoding, jobject memory,
                       jboolean direct, jlong offset_bytes, jint count, jint reference_rate_hz) {
  size_t size = SAMPLE_BYTES[encoding], bytes = size * count;
  char *base = direct ? (*env)->GetDirectBufferAddress(env, memory) : NULL;
  // An array's first item is aligned for every type.
  bool copied = ((uintptr_t)base + offset_bytes) & (size - 1) || (!direct && bytes > MAX_PINNED_BYTES);
  char *copy = copied ? allocate(env, bytes) : NULL;
  if ((copied && !copy) || (!direct && !(base = (*env)->GetPrimitiveArrayCritical(env, memory, NULL)))) {
    free(copy);
    return false;
  }
  voxcue_error *error = NULL;
  if (copied) {
    memcpy(copy, base + offset_bytes, bytes);
  } else {
    error = give(POINTER(handle), target, encoding, base + offset_bytes, count, reference_rate_hz);
  }
  if (!direct) (*env)->ReleasePrimitiveArrayCritical(env, memory, base, JNI_ABORT);
  if (copied) {
    error = give(POINTER(handle), target, encoding, copy, count, reference_rate_hz);
    free(copy);
  }
  if (error && voxcue_error_status(error) == VOXCUE_ERROR_OVERLOADED) {
    voxcue_error_free(error);
    return false;
  }
  return succeeded(env, error);
}

NATIVE(void, addWords)(JNIEnv *env, jclass type, jlong handle, jint target, jdoubleArray times) {
  size_t count = (*env)->GetArrayLength(env, times) / 2;
  void *words = (*env)->GetDoubleArrayElements(env, times, NULL);
  if (!words) return;
  voxcue_error *error;
  if (target == voxcue_Native_TO_STREAM) {
    voxcue_stream_add_words(POINTER(handle), words, count, &error);
  } else {
    voxcue_extractor_add_words(POINTER(handle), words, count, &error);
  }
  (*env)->ReleaseDoubleArrayElements(env, times, words, JNI_ABORT);
  succeeded(env, error);
}
