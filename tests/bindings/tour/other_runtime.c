// Preloaded into a tour, it is the part of a host that already uses another release of ONNX Runtime.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// The first entries of onnxruntime_c_api.h's tables, which never move.
struct api {
  void *create_status, *get_error_code, *get_error_message;
  void *(*create_env)(int log_level, const char *name, void **environment);
};
struct base {
  const struct api *(*get_api)(uint32_t version);
  const char *(*get_version)(void);
};
const struct base *OrtGetApiBase(void);

__attribute__((constructor)) static void start(void) {
  static void *environment;
  if (OrtGetApiBase()->get_api(1)->create_env(3, "host", &environment)) abort();
  fprintf(stderr, "the host uses %s\n", OrtGetApiBase()->get_version());
}
