// Java objects, strings, errors and the log. See glue.h.
#define _POSIX_C_SOURCE 200809L
#include "glue.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define STRING "Ljava/lang/String;"
#define LABEL "Lvoxcue/Event$Label;"
#define STATE "Lvoxcue/Event$State;"

static struct {
  const char *name, *signature;
  jclass type;
  jmethodID constructor;
} kinds[KINDS] = {
    [UTTERANCE] = {.name = "voxcue/Event$Utterance", .signature = "(DD" LABEL "FFFFZZ)V"},
    [EMPHASIS] = {.name = "voxcue/Event$Emphasis", .signature = "(DDDFZJ)V"},
    [ALERT] = {.name = "voxcue/Event$Alert", .signature = "(D" STATE "F)V"},
    [GAP] = {.name = "voxcue/Event$Gap", .signature = "(DD)V"},
    [END] = {.name = "voxcue/Event$End", .signature = "(D)V"},
    [ENGINE_INFO] = {.name = "voxcue/Engine$Info",
                     .signature = "(I" STRING STRING STRING STRING STRING STRING STRING ")V"},
    [ENGINE_STATS] = {.name = "voxcue/Engine$Stats", .signature = "(IJJDDJJJ)V"},
    [STREAM_STATS] = {.name = "voxcue/SpeechStream$Stats", .signature = "(" STATE "FFDDDDDJJJJ)V"},
    [LAYOUT] = {.name = "voxcue/Extractor$Layout", .signature = "(IDDD)V"},
    [AUDIO_INFO] = {.name = "voxcue/AudioReader$Info", .signature = "(II" STRING STRING ")V"},
    [WORD] = {.name = "voxcue/Word", .signature = "(DD" STRING "I)V"},
    [EXCEPTION] = {.name = "voxcue/VoxcueException", .signature = "(I" STRING ")V"},
};

static jclass native;
static jmethodID string_method, label_method, state_method, log_method;

// Weak, so that the class loader can go, and this library with it. While it lives, so do its classes.
static jclass find_class(JNIEnv *env, const char *name) {
  jclass found = (*env)->FindClass(env, name);
  return found ? (*env)->NewWeakGlobalRef(env, found) : NULL;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  JNIEnv *env;
  bool found = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) == JNI_OK &&
               (native = find_class(env, "voxcue/Native")) &&
               (string_method = (*env)->GetStaticMethodID(env, native, "string", "([B)" STRING)) &&
               (label_method = (*env)->GetStaticMethodID(env, native, "label", "(I)" LABEL)) &&
               (state_method = (*env)->GetStaticMethodID(env, native, "state", "(I)" STATE)) &&
               (log_method = (*env)->GetStaticMethodID(env, native, "log", "(I" STRING ")V"));
  for (int i = 0; i < KINDS && found; i++) {
    found = (kinds[i].type = find_class(env, kinds[i].name)) &&
            (kinds[i].constructor = (*env)->GetMethodID(env, kinds[i].type, "<init>", kinds[i].signature));
  }
  return found ? JNI_VERSION_10 : JNI_ERR;
}

static bool thrown(JNIEnv *env) { return (*env)->ExceptionCheck(env); }

jobject new_object(JNIEnv *env, enum kind kind, ...) {
  if (thrown(env)) return NULL;
  va_list arguments;
  va_start(arguments, kind);
  jobject made = (*env)->NewObjectV(env, kinds[kind].type, kinds[kind].constructor, arguments);
  va_end(arguments);
  return made;
}

jobjectArray new_array(JNIEnv *env, enum kind kind, size_t count) {
  return thrown(env) ? NULL : (*env)->NewObjectArray(env, (jsize)count, kinds[kind].type, NULL);
}

jfloatArray new_floats(JNIEnv *env, const float *values, size_t count) {
  jfloatArray made = thrown(env) ? NULL : (*env)->NewFloatArray(env, (jsize)count);
  if (made) (*env)->SetFloatArrayRegion(env, made, 0, (jsize)count, values);
  return made;
}

jstring new_string(JNIEnv *env, const char *utf8) {
  jbyteArray bytes = !utf8 || thrown(env) ? NULL : (*env)->NewByteArray(env, (jsize)strlen(utf8));
  if (!bytes) return NULL;
  (*env)->SetByteArrayRegion(env, bytes, 0, (jsize)strlen(utf8), (const jbyte *)utf8);
  jstring made = (*env)->CallStaticObjectMethod(env, native, string_method, bytes);
  (*env)->DeleteLocalRef(env, bytes);
  return thrown(env) ? NULL : made;
}

jobject label_of(JNIEnv *env, uint32_t code) {
  return thrown(env) ? NULL : (*env)->CallStaticObjectMethod(env, native, label_method, (jint)code);
}

jobject state_of(JNIEnv *env, uint32_t code) {
  return thrown(env) ? NULL : (*env)->CallStaticObjectMethod(env, native, state_method, (jint)code);
}

void *allocate(JNIEnv *env, size_t bytes) {
  void *memory = malloc(bytes ? bytes : 1);
  jclass full = memory || thrown(env) ? NULL : (*env)->FindClass(env, "java/lang/OutOfMemoryError");
  if (full) (*env)->ThrowNew(env, full, "voxcue cannot allocate native memory");
  return memory;
}

char *copy_text(JNIEnv *env, jbyteArray bytes) {
  if (!bytes || thrown(env)) return NULL;
  jsize length = (*env)->GetArrayLength(env, bytes);
  char *copy = allocate(env, (size_t)length);
  if (copy) (*env)->GetByteArrayRegion(env, bytes, 0, length, (jbyte *)copy);
  return copy;
}

// The library logs from its workers, and while an array is pinned. Entering Java from there could deadlock with the
// collector, so messages wait here for the end of a call. Those past the capacity are dropped.
enum { LOG_CAPACITY = 1024 };
static struct log_entry {
  uint32_t level;
  char *message;
} log_ring[LOG_CAPACITY];
static size_t log_first;
static atomic_size_t log_count;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;

void keep_log(void *context, uint32_t level, const char *message) {
  pthread_mutex_lock(&log_lock);
  if (log_count < LOG_CAPACITY) {
    log_ring[(log_first + log_count++) % LOG_CAPACITY] = (struct log_entry){level, strdup(message)};
  }
  pthread_mutex_unlock(&log_lock);
}

static void deliver_one_log(JNIEnv *env) {
  struct log_entry entry = {0, NULL};
  pthread_mutex_lock(&log_lock);
  if (log_count) {
    entry = log_ring[log_first];
    log_first = (log_first + 1) % LOG_CAPACITY;
    log_count--;
  }
  pthread_mutex_unlock(&log_lock);
  jstring message = new_string(env, entry.message);
  if (message) (*env)->CallStaticVoidMethod(env, native, log_method, (jint)entry.level, message);
  (*env)->ExceptionClear(env);  // A failing logger must not cost the call its result.
  (*env)->DeleteLocalRef(env, message);
  free(entry.message);
}

bool succeeded(JNIEnv *env, voxcue_error *error) {
  while (log_count && !thrown(env)) deliver_one_log(env);
  if (!error) return true;
  jstring message = new_string(env, voxcue_error_message(error));
  jobject exception = new_object(env, EXCEPTION, (jint)voxcue_error_status(error), message);
  if (exception) (*env)->Throw(env, exception);
  voxcue_error_free(error);
  return false;
}

NATIVE(jstring, version)(JNIEnv *env, jclass type) { return new_string(env, voxcue_version()); }
