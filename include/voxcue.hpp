// voxcue for C++17, header only. MIT OR Apache-2.0. voxcue.h documents each call and option in full.
//
// Handles are move-only and free themselves. Failures throw voxcue::Error, as does the use of a handle that is closed
// or moved from. Several threads may use a handle at once, but not while it is moved, closed or destroyed.

#ifndef VOXCUE_HPP
#define VOXCUE_HPP

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "voxcue.h"

namespace voxcue {

// what() names the cause, and status() is a VOXCUE_ERROR_ code.
class Error : public std::runtime_error {
 public:
  Error(voxcue_status status, const std::string &message) : std::runtime_error(message), status_(status) {}
  voxcue_status status() const noexcept { return status_; }

 private:
  voxcue_status status_;
};

enum class Label : std::uint32_t {
  none = VOXCUE_LABEL_NONE,
  not_angry = VOXCUE_LABEL_NOT_ANGRY,
  angry = VOXCUE_LABEL_ANGRY,
  garbage = VOXCUE_LABEL_GARBAGE,
};

enum class State : std::uint32_t {
  unknown = VOXCUE_STATE_UNKNOWN,
  calm = VOXCUE_STATE_CALM,
  angry = VOXCUE_STATE_ANGRY,
};

enum class LogLevel : std::uint32_t {
  error = VOXCUE_LOG_ERROR,
  warning = VOXCUE_LOG_WARNING,
  info = VOXCUE_LOG_INFO,
};

// A stretch of sound. With the anger detector off, its label is none and its probabilities are NaN.
struct Utterance {
  double start_s, end_s;
  Label label;
  float anger, not_angry, garbage;
  float recent;   // The probability of anger in its last two seconds, which alerts follow.
  bool is_final;  // False for an early score.
  bool second_opinion;
};

// A word's emphasis, or without word timings an emphasised span.
struct Emphasis {
  double start_s, end_s, peak_s;
  std::optional<float> score;  // None for a word that cannot be scored.
  bool emphasized;
  std::optional<std::size_t> word_index;  // The word's place among all that the stream was given.
};

// The call turned angry, or calm again.
struct Alert {
  double time_s;
  State state;
  float anger;
};

// Audio that was dropped because the workers were behind.
struct Gap {
  double start_s, end_s;
};

// The last event of a finished stream.
struct End {
  double time_s;
};

using Event = std::variant<Utterance, Emphasis, Alert, Gap, End>;

// Seconds from the start of the audio, or NaN where a recogniser gave no time.
struct Word {
  double start_s, end_s;
  std::string text{};
  int channel = -1;  // As a word file names it.
};

// Feature rows, one after another.
struct Rows {
  std::vector<float> values;
  std::size_t columns = 0;
  std::size_t size() const { return columns ? values.size() / columns : 0; }
  const float *operator[](std::size_t row) const { return values.data() + row * columns; }
};

// An empty string means the library's default.
struct EngineOptions {
  std::uint32_t workers = 0;
  bool anger = true, emphasis = true;
  std::string anger_model, emphasis_model, second_opinion, runtime;
  std::string provider = "cpu";
  std::uint32_t device = 0, memory_limit_mib = 0;
  // Called from any thread. It must not call the library, and what it throws is ignored.
  std::function<void(LogLevel, const char *message)> log;
};

struct StreamOptions : voxcue_stream_options {
  StreamOptions() { voxcue_stream_options_init(this, sizeof(voxcue_stream_options)); }
};

struct ExtractorOptions : voxcue_extractor_options {
  ExtractorOptions() { voxcue_extractor_options_init(this, sizeof(voxcue_extractor_options)); }
};

// None means no limit.
using Timeout = std::optional<std::chrono::milliseconds>;

namespace detail {

// Owns a C handle.
template <class T, void (*Free)(T *)>
class Handle {
 public:
  // Frees it now. Closing again does nothing.
  void close() noexcept { pointer_.reset(); }
  explicit operator bool() const noexcept { return pointer_ != nullptr; }

  // The C handle, which stays ours.
  T *get() const {
    if (!pointer_) throw Error(VOXCUE_ERROR_STATE, "the handle is closed or moved from");
    return pointer_.get();
  }

 protected:
  struct Deleter {
    std::shared_ptr<void> context;  // What the handle points to. Here it outlives the handle in a move too.
    void operator()(T *handle) const { Free(handle); }
  };
  std::unique_ptr<T, Deleter> pointer_;
};

// Throws the error that `function` gives, unless its status is `allowed`. Returns whether it succeeded.
template <voxcue_status allowed = VOXCUE_OK, class Function, class... Arguments>
bool call(Function function, Arguments... arguments) {
  voxcue_error *error = nullptr;
  const voxcue_status status = function(arguments..., &error);
  if (status == VOXCUE_OK) return true;
  const std::unique_ptr<voxcue_error, void (*)(voxcue_error *)> owner(error, voxcue_error_free);
  if (status != allowed) throw Error(status, voxcue_error_message(error));
  return false;
}

// Returns what `function` gives through its next parameter. A struct states its size first.
template <class T, class Function, class... Arguments>
T result(Function function, Arguments... arguments) {
  T value{};
  if constexpr (std::is_class_v<T>) value.struct_size = sizeof value;
  call(function, arguments..., &value);
  return value;
}

inline std::int32_t milliseconds(Timeout timeout) {
  return timeout ? static_cast<std::int32_t>(std::clamp<std::int64_t>(timeout->count(), 0, INT32_MAX)) : -1;
}

inline std::vector<voxcue_word> times(const std::vector<Word> &words) {
  std::vector<voxcue_word> found;
  for (const Word &word : words) found.push_back({word.start_s, word.end_s});
  return found;
}

inline Utterance utterance(const voxcue_event &flat) {
  return {flat.start_s, flat.end_s,  static_cast<Label>(flat.label), flat.score, flat.not_angry,
          flat.garbage, flat.recent, flat.is_final != 0, flat.second_opinion != 0};
}

// None for a kind that a later library has added.
inline std::optional<Event> event(const voxcue_event &flat) {
  switch (flat.kind) {
    case VOXCUE_EVENT_UTTERANCE: return utterance(flat);
    case VOXCUE_EVENT_EMPHASIS: {
      Emphasis emphasis{flat.start_s, flat.end_s, flat.peak_s, {}, flat.emphasized != 0, {}};
      if (!std::isnan(flat.score)) emphasis.score = flat.score;
      if (flat.word_index >= 0) emphasis.word_index = static_cast<std::size_t>(flat.word_index);
      return emphasis;
    }
    case VOXCUE_EVENT_ALERT: return Alert{flat.end_s, static_cast<State>(flat.state), flat.score};
    case VOXCUE_EVENT_GAP: return Gap{flat.start_s, flat.end_s};
    case VOXCUE_EVENT_END: return End{flat.end_s};
    default: return std::nullopt;
  }
}

}  // namespace detail

inline const char *version() { return voxcue_version(); }

// One speaker of one call. Engine::stream() makes it.
class Stream : public detail::Handle<voxcue_stream, voxcue_stream_free> {
 public:
  // A push returns false if the workers are behind and the audio was dropped. Do not push it again.
  bool push(const std::int16_t *samples, std::size_t count) { return give(voxcue_stream_push_i16, samples, count); }
  bool push(const float *samples, std::size_t count) { return give(voxcue_stream_push_f32, samples, count); }
  bool push_ulaw(const std::uint8_t *codes, std::size_t count) { return give(voxcue_stream_push_ulaw, codes, count); }
  bool push_alaw(const std::uint8_t *codes, std::size_t count) { return give(voxcue_stream_push_alaw, codes, count); }

  // A vector, array or span of int16_t or float.
  template <class Samples>
  bool push(const Samples &samples) {
    return push(std::data(samples), std::size(samples));
  }

  // Says that the time of so many samples has passed with no audio.
  void push_gap(std::uint64_t samples) { detail::call(voxcue_stream_push_gap, get(), samples); }

  // Gives what the far end says from now on, so that its echo is not taken for the speaker.
  void push_reference(const std::int16_t *samples, std::size_t count, std::uint32_t rate_hz) {
    detail::call(voxcue_stream_push_reference_i16, get(), samples, count, rate_hz);
  }

  // Each word gets one Emphasis, in order. It needs the option `words`.
  void add_words(const std::vector<Word> &words) {
    detail::call(voxcue_stream_add_words, get(), detail::times(words).data(), words.size());
  }

  void set_rate(std::uint32_t rate_hz) { detail::call(voxcue_stream_set_rate, get(), rate_hz); }
  void end_utterance() { detail::call(voxcue_stream_end_utterance, get()); }
  void finish() { detail::call(voxcue_stream_finish, get()); }

  // Waits until the workers have done all that was given so far. False if the timeout passes first.
  bool drain(Timeout timeout = {}) {
    return detail::result<std::uint32_t>(voxcue_stream_drain, get(), detail::milliseconds(timeout)) != 0;
  }

  // The next event, if one is ready.
  std::optional<Event> poll() {
    voxcue_event flat{};
    flat.struct_size = sizeof flat;
    while (detail::result<std::size_t>(voxcue_stream_poll, get(), &flat, std::size_t{1})) {
      if (auto event = detail::event(flat)) return event;
    }
    return std::nullopt;
  }

  voxcue_stream_stats stats() const { return detail::result<voxcue_stream_stats>(voxcue_stream_get_stats, get()); }

 private:
  friend class Engine;

  template <class Function, class Sample>
  bool give(Function function, const Sample *samples, std::size_t count) {
    return detail::call<VOXCUE_ERROR_OVERLOADED>(function, get(), samples, count);
  }
};

// Models, runtime and workers. Make one, and share it between all calls. Its streams refuse input once it is gone.
class Engine : public detail::Handle<voxcue_engine, voxcue_engine_free> {
 public:
  explicit Engine(const EngineOptions &options = {}) {
    voxcue_engine_options flat;
    voxcue_engine_options_init(&flat, sizeof flat);
    flat.workers = options.workers;
    flat.anger = options.anger;
    flat.emphasis = options.emphasis;
    flat.anger_model = options.anger_model.c_str();
    flat.emphasis_model = options.emphasis_model.c_str();
    flat.second_opinion = options.second_opinion.c_str();
    flat.runtime = options.runtime.c_str();
    flat.provider = options.provider.empty() ? nullptr : options.provider.c_str();
    flat.device = options.device;
    flat.memory_limit_mib = options.memory_limit_mib;
    if (options.log) {
      pointer_.get_deleter().context = std::make_shared<Log>(options.log);
      flat.log_context = pointer_.get_deleter().context.get();
      flat.log = forward_log;
    }
    pointer_.reset(detail::result<voxcue_engine *>(voxcue_engine_new, &flat));
  }

  Stream stream(const StreamOptions &options = {}) {
    Stream made;
    made.pointer_.reset(detail::result<voxcue_stream *>(voxcue_stream_new, get(), &options));
    return made;
  }

  // The tags of streams that have events; poll each until it is empty. Empty after the timeout or interrupt().
  std::vector<std::uint64_t> wait(Timeout timeout = {}) {
    std::uint64_t tags[256];
    const auto count =
        detail::result<std::size_t>(voxcue_engine_wait, get(), detail::milliseconds(timeout), tags, std::size(tags));
    return {tags, tags + count};
  }

  void interrupt() { detail::call(voxcue_engine_interrupt, get()); }

  // For poll() or epoll: readable while wait() has tags. The engine owns it.
  int descriptor() { return detail::result<int>(voxcue_engine_descriptor, get()); }

  // Scores one utterance from its rows of the anger model's feature set. The result's times are NaN.
  Utterance score_anger(const Rows &rows, const char *set = "logmel") {
    return detail::utterance(detail::result<voxcue_event>(voxcue_engine_score_anger, get(), set, rows.values.data(),
                                                          rows.size(), rows.columns));
  }

  // The probability of emphasis for each of one utterance's rows. They must have the model's analysis rate,
  // which for the embedded one is 8000 Hz.
  std::vector<float> score_emphasis(const Rows &rows, const char *set = "prosody") {
    std::vector<float> scores(rows.size());
    detail::call(voxcue_engine_score_emphasis, get(), set, rows.values.data(), rows.size(), rows.columns,
                 scores.data());
    return scores;
  }

  // Its strings are valid while the engine is open.
  voxcue_engine_info info() const { return detail::result<voxcue_engine_info>(voxcue_engine_get_info, get()); }
  voxcue_engine_stats stats() const { return detail::result<voxcue_engine_stats>(voxcue_engine_get_stats, get()); }

 private:
  using Log = decltype(EngineOptions::log);

  static void forward_log(void *log, std::uint32_t level, const char *message) noexcept {
    try {
      (*static_cast<Log *>(log))(static_cast<LogLevel>(level), message);
    } catch (...) {  // An exception must not cross the C API.
    }
  }
};

// Features alone: push audio, read rows. It needs no engine and no ONNX Runtime.
class Extractor : public detail::Handle<voxcue_extractor, voxcue_extractor_free> {
 public:
  explicit Extractor(const ExtractorOptions &options = {}) {
    pointer_.reset(detail::result<voxcue_extractor *>(voxcue_extractor_new, &options));
    layout_ = detail::result<voxcue_extractor_layout>(voxcue_extractor_get_layout, get());
  }

  const voxcue_extractor_layout &layout() const { return layout_; }

  std::string column_name(std::size_t column) const {
    return detail::result<const char *>(voxcue_extractor_column_name, get(), column);
  }

  // Gives the prosody set its words, in order and before their audio.
  void add_words(const std::vector<Word> &words) {
    detail::call(voxcue_extractor_add_words, get(), detail::times(words).data(), words.size());
  }

  void push(const std::int16_t *samples, std::size_t n) { detail::call(voxcue_extractor_push_i16, get(), samples, n); }
  void push(const float *samples, std::size_t n) { detail::call(voxcue_extractor_push_f32, get(), samples, n); }
  void push_ulaw(const std::uint8_t *codes, std::size_t n) {
    detail::call(voxcue_extractor_push_ulaw, get(), codes, n);
  }
  void push_alaw(const std::uint8_t *codes, std::size_t n) {
    detail::call(voxcue_extractor_push_alaw, get(), codes, n);
  }

  // A vector, array or span of int16_t or float.
  template <class Samples>
  void push(const Samples &samples) {
    push(std::data(samples), std::size(samples));
  }

  // Makes the remaining rows. The next push starts a new recording.
  void finish() { detail::call(voxcue_extractor_finish, get()); }

  // Takes the rows that are ready.
  Rows read() {
    const auto ready = detail::result<std::size_t>(voxcue_extractor_available, get());
    Rows rows{std::vector<float>(ready * layout_.columns), layout_.columns};
    const auto count = detail::result<std::size_t>(voxcue_extractor_read, get(), rows.values.data(), ready);
    rows.values.resize(count * rows.columns);
    return rows;
  }

 private:
  voxcue_extractor_layout layout_;
};

// A recording that is read in constant memory: WAV, FLAC, MP3, Ogg Vorbis, Opus or headerless audio.
class AudioReader : public detail::Handle<voxcue_audio, voxcue_audio_free> {
 public:
  explicit AudioReader(const std::string &path) {
    pointer_.reset(detail::result<voxcue_audio *>(voxcue_audio_open, path.c_str()));
  }

  // Says what the file holds if it has no header.
  AudioReader(const std::string &path, const char *encoding, std::uint32_t rate_hz, std::uint32_t channels = 1) {
    pointer_.reset(detail::result<voxcue_audio *>(voxcue_audio_open_raw, path.c_str(), encoding, rate_hz, channels));
  }

  // Its strings are valid while the reader is open.
  voxcue_audio_info info() const { return detail::result<voxcue_audio_info>(voxcue_audio_get_info, get()); }

  // Fills `block` with up to `frames` samples for each channel. False at the end.
  bool read(std::vector<std::vector<float>> &block, std::uint32_t frames = 16384) {
    block.resize(info().channels);
    std::vector<float> &planar = block[0];  // The first channel is then in its place, with no copy.
    planar.resize(block.size() * frames);
    const auto count = detail::result<std::size_t>(voxcue_audio_read, get(), planar.data(), std::size_t{frames});
    for (std::size_t channel = 1; channel < block.size(); ++channel) {
      const float *first = planar.data() + channel * frames;
      block[channel].assign(first, first + count);
    }
    planar.resize(count);
    return count > 0;
  }
};

// Reads a word file. `recording` chooses where it holds several, and `tier` names a TextGrid's word tier.
inline std::vector<Word> read_words(const std::string &path, const std::string &recording = {},
                                    const std::string &tier = {}) {
  const std::unique_ptr<voxcue_words, void (*)(voxcue_words *)> file(
      detail::result<voxcue_words *>(voxcue_words_read, path.c_str(), recording.c_str(), tier.c_str()),
      voxcue_words_free);
  std::vector<Word> words(detail::result<std::size_t>(voxcue_words_count, file.get()));
  for (std::size_t index = 0; index < words.size(); ++index) {
    const auto entry = detail::result<voxcue_words_entry>(voxcue_words_get, file.get(), index);
    words[index] = {entry.start_s, entry.end_s, entry.text, entry.channel};
  }
  return words;
}

}  // namespace voxcue

#endif
