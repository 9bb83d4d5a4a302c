// The native methods of AudioReader and Word.
#include <stdlib.h>

#include "glue.h"

NATIVE(jlong, audioOpen)(JNIEnv *env, jclass type, jbyteArray path) {
  char *name = copy_text(env, path);
  voxcue_audio *audio;
  voxcue_error *error;
  voxcue_audio_open(name, &audio, &error);
  free(name);
  succeeded(env, error);
  return ADDRESS(audio);
}

NATIVE(void, audioFree)(JNIEnv *env, jclass type, jlong audio) { voxcue_audio_free(POINTER(audio)); }

NATIVE(jobject, audioInfo)(JNIEnv *env, jclass type, jlong audio) {
  voxcue_audio_info info = {.struct_size = sizeof info};
  voxcue_error *error;
  voxcue_audio_get_info(POINTER(audio), &info, &error);
  if (!succeeded(env, error)) return NULL;
  return new_object(env, AUDIO_INFO, info.rate_hz, info.channels, new_string(env, info.codec),
                    new_string(env, info.warning));
}

// Through native memory, since a read may block, and so must not pin an array.
NATIVE(jobjectArray, audioRead)(JNIEnv *env, jclass type, jlong audio, jint channels, jint frames) {
  jclass floats = (*env)->FindClass(env, "[F");
  float *planar = floats ? allocate(env, sizeof *planar * channels * frames) : NULL;
  if (!planar) return NULL;
  size_t count;
  voxcue_error *error;
  voxcue_audio_read(POINTER(audio), planar, frames, &count, &error);
  jobjectArray block = succeeded(env, error) && count ? (*env)->NewObjectArray(env, channels, floats, NULL) : NULL;
  for (jint i = 0; block && i < channels; i++) {
    jfloatArray channel = new_floats(env, planar + (size_t)i * frames, count);
    if (!channel) break;
    (*env)->SetObjectArrayElement(env, block, i, channel);
    (*env)->DeleteLocalRef(env, channel);
  }
  free(planar);
  return block;
}

NATIVE(jobjectArray, readWords)(JNIEnv *env, jclass type, jbyteArray path, jbyteArray recording, jbyteArray tier) {
  char *texts[] = {copy_text(env, path), copy_text(env, recording), copy_text(env, tier)};
  voxcue_words *file;
  size_t count = 0;
  voxcue_error *error;
  if (!voxcue_words_read(texts[0], texts[1], texts[2], &file, &error)) voxcue_words_count(file, &count, &error);
  for (int i = 0; i < 3; i++) free(texts[i]);
  jobjectArray words = succeeded(env, error) ? new_array(env, WORD, count) : NULL;
  for (size_t i = 0; words && i < count; i++) {
    voxcue_words_entry entry = {.struct_size = sizeof entry};
    voxcue_words_get(file, i, &entry, &error);
    jstring text = succeeded(env, error) ? new_string(env, entry.text) : NULL;
    jobject word = new_object(env, WORD, entry.start_s, entry.end_s, text, entry.channel);
    if (!word) break;
    (*env)->SetObjectArrayElement(env, words, (jsize)i, word);
    (*env)->DeleteLocalRef(env, word);
    (*env)->DeleteLocalRef(env, text);
  }
  voxcue_words_free(file);
  return words;
}
