// The C++ runner of run.py. See runner.c.
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <voxcue.hpp>

namespace {

std::string task, path;
std::uint32_t rate_hz, chunk;
std::vector<std::int16_t> samples;

std::size_t detect(voxcue::Engine &engine) {
  voxcue::StreamOptions options;
  options.rate_hz = rate_hz;
  options.anger = task != "emphasis";
  options.emphasis = task != "anger";
  options.early_scores = false;
  auto stream = engine.stream(options);
  std::size_t events = 0;
  for (std::size_t at = 0; at <= samples.size(); at += chunk) {
    if (at < samples.size()) stream.push(&samples[at], chunk);
    else stream.finish();
    while (stream.poll()) events++;
  }
  return events;
}

std::size_t extract() {
  voxcue::ExtractorOptions options;
  options.rate_hz = rate_hz;
  options.set = task.c_str();
  voxcue::Extractor extractor(options);
  std::size_t rows = 0;
  for (std::size_t at = 0; at <= samples.size(); at += chunk) {
    if (at < samples.size()) extractor.push(&samples[at], chunk);
    else extractor.finish();
    rows += extractor.read().size();
  }
  return rows;
}

std::size_t decode() {
  voxcue::AudioReader audio(path);
  std::size_t frames = 0;
  for (std::vector<std::vector<float>> block; audio.read(block, chunk);) frames += block[0].size();
  return frames;
}

}  // namespace

int main() {
  voxcue::Engine engine;
  for (int passes; std::cin >> task >> rate_hz >> chunk >> passes >> path;) {
    samples.resize(std::filesystem::file_size(path) / 2);
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char *>(samples.data()), 2 * samples.size());
    const bool detects = task == "anger" || task == "emphasis" || task == "both";
    std::size_t items = 0;
    const std::clock_t began = std::clock();
    while (passes--) items = task == "decode" ? decode() : detects ? detect(engine) : extract();
    std::cout << double(std::clock() - began) / CLOCKS_PER_SEC << ' ' << items << std::endl;
  }
}
