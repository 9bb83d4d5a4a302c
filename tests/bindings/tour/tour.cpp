// tour.c, through voxcue.hpp.
#include <clocale>
#include <cstdio>
#include <voxcue.hpp>

namespace {

constexpr std::size_t rate_hz = 8000;
std::vector<float> floats;
std::vector<std::int16_t> shorts;
std::vector<std::uint8_t> codes;
std::vector<voxcue::Word> words;

template <class... Values>
void line(const std::string &name, Values... values) {
  std::printf("%s", name.c_str());
  for (double value : {static_cast<double>(values)...}) {
    if (std::isnan(value)) std::printf(" nan");
    else std::printf(" %.0f", std::floor(value * 1e5 + 0.3));
  }
  std::printf("\n");
}

template <class Action>
void refused(Action action) try {
  action();
} catch (const voxcue::Error &error) {
  std::printf("error %d %s\n", error.status(), error.what());
}

struct Print {
  void operator()(const voxcue::Utterance &e) const {
    line("utterance", e.start_s, e.end_s, e.label, e.anger, e.not_angry, e.garbage, e.recent, e.is_final,
         e.second_opinion);
  }
  void operator()(const voxcue::Emphasis &e) const {
    line("emphasis", e.start_s, e.end_s, e.peak_s, e.score.value_or(NAN), e.emphasized,
         e.word_index ? double(*e.word_index) : -1);
  }
  void operator()(const voxcue::Alert &e) const { line("alert", e.time_s, e.state, e.anger); }
  void operator()(const voxcue::Gap &) const {}
  void operator()(const voxcue::End &e) const { line("end", e.time_s); }
};

void print_results(voxcue::Stream stream) {
  while (auto event = stream.poll()) std::visit(Print{}, *event);
  const auto s = stream.stats();
  line("stream", s.state, s.last_anger, s.peak_anger, s.duration_s, s.speech_s, s.angry_s, s.dropped_s, s.queued_s,
       s.utterances, s.emphases, s.alerts, s.events_dropped);
}

void read_recording(const char *path) {
  voxcue::AudioReader audio(path);
  for (std::vector<std::vector<float>> block; audio.read(block);) {
    floats.insert(floats.end(), block[0].begin(), block[0].end());
  }
  line(audio.info().codec, audio.info().rate_hz, audio.info().channels, floats.size());
  for (float sample : floats) shorts.push_back(static_cast<std::int16_t>(sample * 32768));
  for (int i = 0; i < 4000; i++) codes.push_back(static_cast<std::uint8_t>(i * i / 7));
}

void streams(voxcue::Engine &engine) {
  const std::size_t frames = floats.size();
  voxcue::Stream stream = engine.stream();
  for (std::size_t at = 0; at < frames; at += 160) stream.push(&floats[at], std::min<std::size_t>(frames - at, 160));
  stream.finish();
  print_results(std::move(stream));

  voxcue::StreamOptions options;
  options.words = true;
  options.early_scores = false;
  options.sensitivity = 1;
  options.word_history_s = 2;
  stream = engine.stream(options);
  stream.push(shorts.data(), 10 * rate_hz);
  stream.add_words(words);
  stream.push(&shorts[10 * rate_hz], frames - 10 * rate_hz);
  stream.finish();
  print_results(std::move(stream));

  options = {};
  options.emphasis = options.endpointing = false;
  options.rate_hz = 11025;
  stream = engine.stream(options);
  stream.push_ulaw(codes.data(), codes.size());
  stream.end_utterance();
  stream.push_gap(11025);
  stream.set_rate(16000);
  refused([&] { stream.push(std::vector{1000.5f}); });
  stream.push(shorts.data(), 4 * rate_hz);
  stream.finish();
  refused([&] { stream.push(shorts); });
  print_results(std::move(stream));

  options = {};
  options.anger = false;
  options.max_events = 3;
  stream = engine.stream(options);
  stream.push_alaw(codes.data(), codes.size());
  stream.push_reference(shorts.data(), 4 * rate_hz, rate_hz);
  for (std::size_t at = 0; at + rate_hz <= frames; at += rate_hz) stream.push(&shorts[at], rate_hz);
  stream.finish();
  print_results(std::move(stream));
}

voxcue::Rows features(const std::string &set) {
  voxcue::ExtractorOptions options;
  options.set = set.c_str();
  options.hop_ms = 10;
  voxcue::Extractor extractor(options);
  if (set == "prosody") extractor.add_words({words.begin(), words.begin() + 5});
  extractor.push(shorts.data(), rate_hz);
  extractor.push(&floats[rate_hz], 2 * rate_hz);
  extractor.finish();
  const auto rows = extractor.read();
  const auto layout = extractor.layout();
  line(extractor.column_name(layout.columns - 1), rows.columns, layout.hop_s, layout.frame_s, layout.lookahead_s,
       rows.size(), rows[150][3]);
  return rows;
}

voxcue::Engine with_workers() {
  voxcue::EngineOptions options;
  options.workers = 2;
  return voxcue::Engine(options);
}

void workers() {
  auto engine = with_workers();
  voxcue::StreamOptions options;
  options.wait_when_full = true;
  auto stream = engine.stream(options);
  stream.push(shorts);
  stream.finish();
  for (int utterances = 0; !engine.wait().empty();) {
    while (auto event = stream.poll()) {
      utterances += std::holds_alternative<voxcue::Utterance>(*event);
      if (auto *end = std::get_if<voxcue::End>(&*event)) return line("workers", utterances, end->time_s);
    }
  }
}

// Statics are destroyed by exit(), and locals are not.
[[noreturn]] void exit_while_busy(bool freed) {
  static std::optional<voxcue::Engine> kept;
  static std::vector<voxcue::Stream> kept_streams;
  auto engine = with_workers();
  std::vector<voxcue::Stream> busy;
  for (int i = 0; i < 20; i++) busy.emplace_back(engine.stream()).push(shorts);
  if (freed) {
    kept = std::move(engine);
    kept_streams = std::move(busy);
  }
  std::exit(0);
}

}  // namespace

int main(int argc, char **argv) {
  std::setlocale(LC_ALL, "");
  std::fprintf(stderr, "locale %.1f\n", 0.5);
  read_recording(argv[2]);
  if (argc == 3) exit_while_busy(argv[1] == std::string("freed"));
  words = voxcue::read_words(argv[3]);
  for (const auto &word : words) line(word.text, word.start_s, word.end_s, word.channel);

  using Options = voxcue::EngineOptions;
  int i = 0;
  for (auto field : {&Options::anger_model, &Options::emphasis_model, &Options::second_opinion, &Options::runtime,
                     &Options::provider}) {
    Options options;
    options.*field = i == 2 ? "missing-é.onnx" : argv[i % 2 + 2];
    refused([&] { voxcue::Engine{options}; });
    i++;
  }
  Options options;
  options.second_opinion = "second.onnx";
  options.log = [](voxcue::LogLevel level, const char *message) { std::printf("log %d %s\n", int(level), message); };
  voxcue::Engine engine(options);
  const auto info = engine.info();
  std::printf("info %s %u %s %s %s %s %s %s %s\n", voxcue::version(), info.workers, info.provider, info.simd,
              info.runtime_version, info.runtime_path, info.anger_model, info.second_opinion, info.emphasis_model);

  streams(engine);
  Print{}(engine.score_anger(features("logmel")));
  const auto scores = engine.score_emphasis(features("prosody"));
  line("scores", scores[100], scores[150]);
  const auto s = engine.stats();
  line("engine", s.streams_open, s.streams_total, s.streams_failed, s.duration_s, s.dropped_s, s.events_dropped);
  workers();
}
