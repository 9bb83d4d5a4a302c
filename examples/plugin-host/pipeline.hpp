// A small feature host in openSMILE's manner: a source, a chain of components, and sinks with callbacks.
// Nothing here knows of voxcue.
#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

// A stage that takes frames of floats and passes frames on. Audio is a stream of frames of one value.
class Component {
public:
  virtual ~Component() = default;

  // Takes `count` frames.
  virtual void write(const float *frames, size_t count) = 0;

  // Ends the input.
  virtual void finish() {
    for (auto &reader : readers_) reader->finish();
  }

  // Makes a component that reads this one's output.
  template <class Reader, class... Arguments> Reader &then(Arguments &&...arguments) {
    readers_.push_back(std::make_unique<Reader>(std::forward<Arguments>(arguments)...));
    return static_cast<Reader &>(*readers_.back());
  }

protected:
  void emit(const float *frames, size_t count) {
    for (auto &reader : readers_) reader->write(frames, count);
  }

private:
  std::vector<std::unique_ptr<Component>> readers_;
};

// Audio that the application pushes, or that is read from a stream.
class AudioSource : public Component {
public:
  void write(const float *samples, size_t count) override { emit(samples, count); }

  // Reads 16-bit mono PCM to its end, one packet at a time as a live source would.
  void run(std::istream &input, size_t packet_samples) {
    std::vector<int16_t> pcm(packet_samples);
    while (input) {
      input.read(reinterpret_cast<char *>(pcm.data()), pcm.size() * sizeof(int16_t));
      std::vector<float> samples(pcm.begin(), pcm.begin() + input.gcount() / sizeof(int16_t));
      for (float &sample : samples) sample /= 32768;
      write(samples.data(), samples.size());
    }
    if (input.bad()) throw std::runtime_error("cannot read the audio");
    finish();
  }
};

// Calls back with each frame and its number.
class CallbackSink : public Component {
public:
  using Callback = std::function<void(size_t number, const float *frame)>;

  CallbackSink(size_t width, Callback callback) : width_(width), callback_(std::move(callback)) {}

  void write(const float *frames, size_t count) override {
    for (size_t i = 0; i < count; i++) callback_(seen_++, frames + i * width_);
  }

private:
  size_t width_, seen_ = 0;
  Callback callback_;
};
