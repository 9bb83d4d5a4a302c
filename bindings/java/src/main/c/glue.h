// What the JNI functions share: Java objects, strings, errors and the log.
#ifndef VOXCUE_JNI_GLUE_H
#define VOXCUE_JNI_GLUE_H

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>
#include <voxcue.h>

#include "voxcue_Native.h"

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_voxcue_Native_##name
#define POINTER(address) ((void *)(intptr_t)(address))
#define ADDRESS(pointer) ((jlong)(intptr_t)(pointer))

// The Java classes that C makes.
enum kind {
  UTTERANCE, EMPHASIS, ALERT, GAP, END, ENGINE_INFO, ENGINE_STATS, STREAM_STATS, LAYOUT, AUDIO_INFO, WORD, EXCEPTION,
  KINDS
};

// The functions that give an object give NULL if an exception is pending, so that they can be nested.
jobject new_object(JNIEnv *env, enum kind kind, ...);
jobjectArray new_array(JNIEnv *env, enum kind kind, size_t count);
jfloatArray new_floats(JNIEnv *env, const float *values, size_t count);
jstring new_string(JNIEnv *env, const char *utf8);
jobject label_of(JNIEnv *env, uint32_t code);
jobject state_of(JNIEnv *env, uint32_t code);

// malloc, which throws OutOfMemoryError where it gives NULL.
void *allocate(JNIEnv *env, size_t bytes);

// A copy of the bytes from Native.text() or Native.path(), to be freed; NULL for null.
char *copy_text(JNIEnv *env, jbyteArray bytes);

// Ends a library call: delivers the log, and throws and frees `error` if there is one. True if there is none.
bool succeeded(JNIEnv *env, voxcue_error *error);

// The engines' voxcue_log_fn.
void keep_log(void *context, uint32_t level, const char *message);

#endif
