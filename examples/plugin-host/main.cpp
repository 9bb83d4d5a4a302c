// Reads raw audio, and writes its ComParE descriptors as CSV and a summary of its pitch to standard error:
//
//   sox call.wav -t s16 -c 1 -r 8000 - | plugin-host libvoxcue.so.1 8000 > call.csv
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "voxcue_plugin.hpp"

static void add_csv_sink(VoxcueFeatures &features) {
  const voxcue_extractor_layout layout = features.layout();
  std::printf("time");
  for (size_t column = 0; column < layout.columns; column++) std::printf(",%s", features.column_name(column).c_str());
  std::printf("\n");
  features.then<CallbackSink>(layout.columns, [layout](size_t number, const float *row) {
    std::printf("%.2f", number * layout.hop_s);
    for (size_t column = 0; column < layout.columns; column++) std::printf(",%.9g", row[column]);
    std::printf("\n");
  });
}

static void add_pitch_sink(VoxcueFeatures &functionals) {
  size_t column = 0;
  while (functionals.column_name(column) != "F0final_sma_quartile2") column++;
  functionals.then<CallbackSink>(functionals.layout().columns, [column](size_t, const float *row) {
    std::fprintf(stderr, "median pitch: %.0f Hz\n", row[column]);
  });
}

int main(int argc, char **argv) try {
  if (argc != 3) {
    std::fprintf(stderr, "usage: plugin-host LIBRARY RATE_HZ < 16-BIT-MONO-AUDIO\n");
    return 2;
  }
  const uint32_t rate_hz = std::strtoul(argv[2], nullptr, 10);
  const VoxcuePlugin plugin(argv[1]);

  AudioSource source;
  add_csv_sink(source.then<VoxcueFeatures>(plugin, "compare", rate_hz));
  add_pitch_sink(source.then<VoxcueFeatures>(plugin, "compare-functionals", rate_hz));
  source.run(std::cin, rate_hz / 50);
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw std::runtime_error("cannot write the rows");
  return 0;
} catch (const std::exception &error) {
  std::fprintf(stderr, "plugin-host: %s\n", error.what());
  return 1;
}
