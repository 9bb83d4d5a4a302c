// The native methods of Engine and SpeechStream, but for their input.
#include <math.h>
#include <stdlib.h>

#include "glue.h"

// NULL for a kind that a later library has added.
static jobject new_event(JNIEnv *env, const voxcue_event *e) {
  switch (e->kind) {
    case VOXCUE_EVENT_UTTERANCE:
      return new_object(env, UTTERANCE, e->start_s, e->end_s, label_of(env, e->label), e->score, e->not_angry,
                        e->garbage, e->recent, e->is_final != 0, e->second_opinion != 0);
    case VOXCUE_EVENT_EMPHASIS:
      return new_object(env, EMPHASIS, e->start_s, e->end_s, e->peak_s, e->score, e->emphasized != 0, e->word_index);
    case VOXCUE_EVENT_ALERT: return new_object(env, ALERT, e->end_s, state_of(env, e->state), e->score);
    case VOXCUE_EVENT_GAP: return new_object(env, GAP, e->start_s, e->end_s);
    case VOXCUE_EVENT_END: return new_object(env, END, e->end_s);
    default: return NULL;
  }
}

NATIVE(jlong, engineNew)(JNIEnv *env, jclass type, jint workers, jboolean anger, jboolean emphasis,
                         jbyteArray anger_model, jbyteArray emphasis_model, jbyteArray second_opinion,
                         jbyteArray runtime, jbyteArray provider, jint device, jint memory_limit_mib) {
  voxcue_engine_options options;
  voxcue_engine_options_init(&options, sizeof options);
  char *texts[5];
  options.anger_model = texts[0] = copy_text(env, anger_model);
  options.emphasis_model = texts[1] = copy_text(env, emphasis_model);
  options.second_opinion = texts[2] = copy_text(env, second_opinion);
  options.runtime = texts[3] = copy_text(env, runtime);
  options.provider = texts[4] = copy_text(env, provider);
  options.workers = workers;
  options.anger = anger;
  options.emphasis = emphasis;
  options.device = device;
  options.memory_limit_mib = memory_limit_mib;
  options.log = keep_log;
  voxcue_engine *engine = NULL;
  voxcue_error *error = NULL;
  if (!(*env)->ExceptionCheck(env)) voxcue_engine_new(&options, &engine, &error);
  for (int i = 0; i < 5; i++) free(texts[i]);
  succeeded(env, error);
  return ADDRESS(engine);
}

NATIVE(void, engineFree)(JNIEnv *env, jclass type, jlong engine) {
  voxcue_engine_free(POINTER(engine));
  succeeded(env, NULL);
}

NATIVE(jobject, engineInfo)(JNIEnv *env, jclass type, jlong engine) {
  voxcue_engine_info info = {.struct_size = sizeof info};
  voxcue_error *error;
  voxcue_engine_get_info(POINTER(engine), &info, &error);
  if (!succeeded(env, error)) return NULL;
  return new_object(env, ENGINE_INFO, info.workers, new_string(env, info.provider), new_string(env, info.simd),
                    new_string(env, info.runtime_version), new_string(env, info.runtime_path),
                    new_string(env, info.anger_model), new_string(env, info.second_opinion),
                    new_string(env, info.emphasis_model));
}

NATIVE(jobject, engineStats)(JNIEnv *env, jclass type, jlong engine) {
  voxcue_engine_stats s = {.struct_size = sizeof s};
  voxcue_error *error;
  voxcue_engine_get_stats(POINTER(engine), &s, &error);
  if (!succeeded(env, error)) return NULL;
  return new_object(env, ENGINE_STATS, s.streams_open, s.streams_total, s.streams_failed, s.duration_s, s.dropped_s,
                    s.events_dropped, s.inferences, s.batches);
}

NATIVE(jlongArray, engineWait)(JNIEnv *env, jclass type, jlong engine, jint timeout_ms) {
  uint64_t tags[256];
  size_t count;
  voxcue_error *error;
  voxcue_engine_wait(POINTER(engine), timeout_ms, tags, sizeof tags / sizeof *tags, &count, &error);
  jlongArray ready = succeeded(env, error) ? (*env)->NewLongArray(env, (jsize)count) : NULL;
  if (ready) (*env)->SetLongArrayRegion(env, ready, 0, (jsize)count, (const jlong *)tags);
  return ready;
}

// Fills `anger` or, where that is NULL, `emphasis`. The rows are copied, since a large model can take seconds.
static bool score(JNIEnv *env, jlong engine, jbyteArray set, jfloatArray rows, size_t count, jint columns,
                  voxcue_event *anger, float *emphasis) {
  jfloat *values = (*env)->GetFloatArrayElements(env, rows, NULL);
  if (!values) return false;
  char *name = copy_text(env, set);
  voxcue_error *error;
  if (anger) {
    voxcue_engine_score_anger(POINTER(engine), name, values, count, columns, anger, &error);
  } else {
    voxcue_engine_score_emphasis(POINTER(engine), name, values, count, columns, emphasis, &error);
  }
  free(name);
  (*env)->ReleaseFloatArrayElements(env, rows, values, JNI_ABORT);
  return succeeded(env, error);
}

NATIVE(jobject, scoreAnger)(JNIEnv *env, jclass type, jlong engine, jbyteArray set, jfloatArray rows, jint columns) {
  size_t count = (*env)->GetArrayLength(env, rows) / columns;
  voxcue_event result = {.struct_size = sizeof result};
  return score(env, engine, set, rows, count, columns, &result, NULL) ? new_event(env, &result) : NULL;
}

NATIVE(jfloatArray, scoreEmphasis)(JNIEnv *env, jclass type, jlong engine, jbyteArray set, jfloatArray rows,
                                   jint columns) {
  size_t count = (*env)->GetArrayLength(env, rows) / columns;
  float *scores = allocate(env, count * sizeof *scores);
  bool scored = scores && score(env, engine, set, rows, count, columns, NULL, scores);
  jfloatArray result = scored ? new_floats(env, scores, count) : NULL;
  free(scores);
  return result;
}

NATIVE(jlong, streamNew)(JNIEnv *env, jclass type, jlong engine, jlong tag, jint rate_hz, jboolean anger,
                         jboolean emphasis, jboolean words, jint word_history_ms, jboolean endpointing,
                         jboolean early_scores, jfloat sensitivity, jint queue_ms, jboolean wait_when_full,
                         jint idle_timeout_ms, jint max_events) {
  voxcue_stream_options options;
  voxcue_stream_options_init(&options, sizeof options);
  options.tag = tag;
  options.anger = anger;
  options.emphasis = emphasis;
  options.words = words;
  options.endpointing = endpointing;
  options.early_scores = early_scores;
  options.wait_when_full = wait_when_full;
  if (!isnan(sensitivity)) options.sensitivity = sensitivity;
  if (rate_hz != voxcue_Native_DEFAULT) options.rate_hz = rate_hz;
  if (word_history_ms != voxcue_Native_DEFAULT) options.word_history_s = word_history_ms / 1000.0f;
  if (queue_ms != voxcue_Native_DEFAULT) options.queue_ms = queue_ms;
  if (idle_timeout_ms != voxcue_Native_DEFAULT) options.idle_timeout_ms = idle_timeout_ms;
  if (max_events != voxcue_Native_DEFAULT) options.max_events = max_events;
  voxcue_stream *stream;
  voxcue_error *error;
  voxcue_stream_new(POINTER(engine), &options, &stream, &error);
  succeeded(env, error);
  return ADDRESS(stream);
}

NATIVE(void, streamFree)(JNIEnv *env, jclass type, jlong stream) { voxcue_stream_free(POINTER(stream)); }

NATIVE(void, streamPushGap)(JNIEnv *env, jclass type, jlong stream, jlong samples) {
  voxcue_error *error;
  voxcue_stream_push_gap(POINTER(stream), samples, &error);
  succeeded(env, error);
}

NATIVE(void, streamSetRate)(JNIEnv *env, jclass type, jlong stream, jint rate_hz) {
  voxcue_error *error;
  voxcue_stream_set_rate(POINTER(stream), rate_hz, &error);
  succeeded(env, error);
}

NATIVE(void, streamEndUtterance)(JNIEnv *env, jclass type, jlong stream) {
  voxcue_error *error;
  voxcue_stream_end_utterance(POINTER(stream), &error);
  succeeded(env, error);
}

NATIVE(void, streamFinish)(JNIEnv *env, jclass type, jlong stream) {
  voxcue_error *error;
  voxcue_stream_finish(POINTER(stream), &error);
  succeeded(env, error);
}

NATIVE(jboolean, streamDrain)(JNIEnv *env, jclass type, jlong stream, jint timeout_ms) {
  uint32_t drained;
  voxcue_error *error;
  voxcue_stream_drain(POINTER(stream), timeout_ms, &drained, &error);
  return succeeded(env, error) && drained;
}

NATIVE(jobject, streamPoll)(JNIEnv *env, jclass type, jlong stream, jboolean throwing) {
  voxcue_event flat = {.struct_size = sizeof flat};
  for (;;) {
    size_t count;
    voxcue_error *error = NULL;
    voxcue_stream_poll(POINTER(stream), &flat, 1, &count, throwing ? &error : NULL);
    if (!succeeded(env, error) || !count) return NULL;
    jobject event = new_event(env, &flat);
    if (event || (*env)->ExceptionCheck(env)) return event;
  }
}

NATIVE(jobject, streamStats)(JNIEnv *env, jclass type, jlong stream) {
  voxcue_stream_stats s = {.struct_size = sizeof s};
  voxcue_error *error;
  voxcue_stream_get_stats(POINTER(stream), &s, &error);
  if (!succeeded(env, error)) return NULL;
  return new_object(env, STREAM_STATS, state_of(env, s.state), s.last_anger, s.peak_anger, s.duration_s, s.speech_s,
                    s.angry_s, s.dropped_s, s.queued_s, s.utterances, s.emphases, s.alerts, s.events_dropped);
}
