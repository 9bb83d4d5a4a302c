// A voice assistant that confirms the words a caller stresses, and hands an angry caller to a person.
// A recording stands in for the microphone, and a word file for the speech recogniser:
//
//   assistant RECORDING WORDS
#include <iostream>
#include <voxcue.hpp>

namespace {

class Assistant {
 public:
  Assistant(voxcue::Engine &engine, std::uint32_t rate_hz) {
    voxcue::StreamOptions options;
    options.rate_hz = rate_hz;
    options.words = true;
    stream_ = engine.stream(options);
  }

  // A recogniser gives its words a phrase at a time, some time after their audio.
  void recognise(const std::vector<voxcue::Word> &phrase) {
    words_.insert(words_.end(), phrase.begin(), phrase.end());
    stream_.add_words(phrase);
    react();
  }

  void hear(const std::vector<float> &samples) {
    stream_.push(samples);
    react();
  }

  void hang_up() {
    stream_.finish();
    react();
  }

  void operator()(const voxcue::Emphasis &emphasis) {
    if (emphasis.emphasized && !handed_over_) say("You stressed \"" + words_[*emphasis.word_index].text + "\". Noted.");
  }

  void operator()(const voxcue::Utterance &utterance) {
    if (utterance.is_final && utterance.label == voxcue::Label::angry && !handed_over_) say("I am sorry about that.");
  }

  void operator()(const voxcue::Alert &alert) {
    if (alert.state == voxcue::State::angry && !handed_over_) say("Let me put you through to a person.");
    handed_over_ |= alert.state == voxcue::State::angry;
  }

  void operator()(const voxcue::Gap &) {}
  void operator()(const voxcue::End &) { say("Goodbye."); }

 private:
  void react() {
    while (auto event = stream_.poll()) std::visit(*this, *event);
  }

  void say(const std::string &text) { std::cout << stream_.stats().duration_s << " s\t" << text << '\n'; }

  voxcue::Stream stream_;
  std::vector<voxcue::Word> words_;
  bool handed_over_ = false;
};

// Words that follow each other with no pause of half a second.
std::vector<std::vector<voxcue::Word>> phrases(const std::vector<voxcue::Word> &words) {
  std::vector<std::vector<voxcue::Word>> found;
  for (const voxcue::Word &word : words) {
    if (found.empty() || word.start_s - found.back().back().end_s > 0.5) found.emplace_back();
    found.back().push_back(word);
  }
  return found;
}

}  // namespace

int main(int argc, char **argv) try {
  if (argc != 3) {
    std::cerr << "usage: assistant RECORDING WORDS\n";
    return 2;
  }
  voxcue::AudioReader microphone(argv[1]);
  const std::uint32_t rate_hz = microphone.info().rate_hz;
  const auto script = phrases(voxcue::read_words(argv[2], argv[1]));
  auto next = script.begin();

  voxcue::Engine engine;
  Assistant assistant(engine, rate_hz);
  double now_s = 0;
  for (std::vector<std::vector<float>> channels; microphone.read(channels, rate_hz / 50);) {
    assistant.hear(channels[0]);
    now_s += double(channels[0].size()) / rate_hz;
    while (next != script.end() && !(next->back().end_s > now_s)) assistant.recognise(*next++);
  }
  while (next != script.end()) assistant.recognise(*next++);
  assistant.hang_up();
} catch (const voxcue::Error &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
