// Prints the anger and emphasis in 8 kHz, 16-bit audio from standard input.
#include <cstdio>
#include <voxcue.hpp>

int main() try {
  voxcue::Engine engine;
  voxcue::Stream stream = engine.stream();
  std::int16_t samples[160];
  for (std::size_t count = 1; count > 0;) {
    count = std::fread(samples, sizeof *samples, std::size(samples), stdin);
    if (count > 0) stream.push(samples, count);
    else stream.finish();
    while (auto event = stream.poll()) {
      if (auto *said = std::get_if<voxcue::Utterance>(&*event); said && said->is_final)
        std::printf("%.2f s anger %.2f\n", said->start_s, said->anger);
      if (auto *span = std::get_if<voxcue::Emphasis>(&*event))
        std::printf("%.2f s emphasis %.2f\n", span->start_s, *span->score);
    }
  }
} catch (const voxcue::Error &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
