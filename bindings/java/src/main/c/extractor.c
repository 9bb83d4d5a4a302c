// The native methods of Extractor, but for its input.
#include <stdlib.h>

#include "glue.h"

NATIVE(jlong, extractorNew)(JNIEnv *env, jclass type, jbyteArray set, jint rate_hz, jint analysis_rate_hz, jint hop_ms,
                            jint mfccs) {
  voxcue_extractor_options options;
  voxcue_extractor_options_init(&options, sizeof options);
  char *name = copy_text(env, set);
  options.set = name;
  options.rate_hz = rate_hz;
  options.analysis_rate_hz = analysis_rate_hz;
  options.hop_ms = hop_ms;
  if (mfccs) options.mfccs = mfccs;
  voxcue_extractor *extractor;
  voxcue_error *error;
  voxcue_extractor_new(&options, &extractor, &error);
  free(name);
  succeeded(env, error);
  return ADDRESS(extractor);
}

NATIVE(void, extractorFree)(JNIEnv *env, jclass type, jlong extractor) { voxcue_extractor_free(POINTER(extractor)); }

NATIVE(jobject, extractorLayout)(JNIEnv *env, jclass type, jlong extractor) {
  voxcue_extractor_layout layout = {.struct_size = sizeof layout};
  voxcue_error *error;
  voxcue_extractor_get_layout(POINTER(extractor), &layout, &error);
  if (!succeeded(env, error)) return NULL;
  return new_object(env, LAYOUT, layout.columns, layout.hop_s, layout.frame_s, layout.lookahead_s);
}

NATIVE(jstring, columnName)(JNIEnv *env, jclass type, jlong extractor, jint column) {
  const char *name;
  voxcue_error *error;
  voxcue_extractor_column_name(POINTER(extractor), column, &name, &error);
  return succeeded(env, error) ? new_string(env, name) : NULL;
}

NATIVE(void, extractorFinish)(JNIEnv *env, jclass type, jlong extractor) {
  voxcue_error *error;
  voxcue_extractor_finish(POINTER(extractor), &error);
  succeeded(env, error);
}

NATIVE(jfloatArray, extractorRead)(JNIEnv *env, jclass type, jlong extractor, jint columns) {
  size_t count, most = (INT32_MAX - 8) / columns;  // The rest stays for the next read.
  voxcue_error *error;
  voxcue_extractor_available(POINTER(extractor), &count, &error);
  if (!succeeded(env, error) || !count) return NULL;
  if (count > most) count = most;
  jfloatArray rows = (*env)->NewFloatArray(env, (jsize)(count * columns));
  float *values = rows ? (*env)->GetPrimitiveArrayCritical(env, rows, NULL) : NULL;
  if (!values) return NULL;
  voxcue_extractor_read(POINTER(extractor), values, count, &count, &error);
  (*env)->ReleasePrimitiveArrayCritical(env, rows, values, 0);
  return succeeded(env, error) ? rows : NULL;
}
