// Prints the anger and emphasis in 8 kHz, 16-bit audio from standard input.
#include <stdio.h>
#include <voxcue.h>

int main(void) {
  voxcue_engine *engine = NULL;
  voxcue_stream *stream = NULL;
  voxcue_error *error = NULL;
  voxcue_event event = {.struct_size = sizeof event};
  int16_t samples[160];
  if (voxcue_engine_new(NULL, &engine, &error) == VOXCUE_OK) voxcue_stream_new(engine, NULL, &stream, &error);
  while (!error && event.kind != VOXCUE_EVENT_END) {
    size_t count = fread(samples, sizeof *samples, 160, stdin);
    if (count ? voxcue_stream_push_i16(stream, samples, count, &error) : voxcue_stream_finish(stream, &error)) break;
    while (voxcue_stream_poll(stream, &event, 1, &count, &error) == VOXCUE_OK && count) {
      if (event.kind == VOXCUE_EVENT_UTTERANCE && event.is_final)
        printf("%.2f s anger %.2f\n", event.start_s, event.score);
      if (event.kind == VOXCUE_EVENT_EMPHASIS) printf("%.2f s emphasis %.2f\n", event.start_s, event.score);
    }
  }
  if (error) fprintf(stderr, "%s\n", voxcue_error_message(error));
  voxcue_error_free(error);
  voxcue_stream_free(stream);
  voxcue_engine_free(engine);
  return event.kind != VOXCUE_EVENT_END;
}
