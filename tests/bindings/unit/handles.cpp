// What voxcue.hpp adds to the C API: ownership, exceptions and the log callback.
#undef NDEBUG
#include <cassert>
#include <fstream>
#include <type_traits>
#include <voxcue.hpp>

namespace {

template <class... Handles>
constexpr bool move_only = ((!std::is_copy_constructible_v<Handles> && !std::is_copy_assignable_v<Handles> &&
                             std::is_nothrow_move_constructible_v<Handles>) && ...);
static_assert(move_only<voxcue::Engine, voxcue::Stream, voxcue::Extractor, voxcue::AudioReader>);

const std::vector<std::int16_t> silence(160);

template <class Action>
bool is_state_error(Action action) try {
  action();
  return false;
} catch (const voxcue::Error &error) {
  return error.status() == VOXCUE_ERROR_STATE;
}

void use_after_close_or_move_throws() {
  voxcue::Engine engine;
  voxcue::Stream stream = engine.stream(), moved = std::move(stream);
  assert(!stream && is_state_error([&] { stream.push(silence); }));
  assert(moved.push(silence));
  engine.close();
  engine.close();
  assert(is_state_error([&] { engine.stream(); }) && is_state_error([&] { moved.push(silence); }));
  assert(moved.stats().duration_s > 0);
  moved.close();
  assert(is_state_error([&] { moved.poll(); }));
  voxcue::Extractor extractor;
  extractor.close();
  assert(is_state_error([&] { extractor.read(); }));
}

void overload_is_a_result_and_the_log_survives_a_move_and_a_throw() {
  voxcue::EngineOptions options;
  options.workers = 1;
  const auto warnings = std::make_shared<int>();
  options.log = [warnings](voxcue::LogLevel level, const char *) {
    *warnings += level == voxcue::LogLevel::warning;
    throw std::runtime_error("ignored");
  };
  voxcue::Engine engine;
  engine = voxcue::Engine(options);
  options = {};
  voxcue::Stream stream = engine.stream();
  const std::vector<std::int16_t> minute(60 * 8000);
  while (stream.push(minute)) {}
  stream.finish();
  assert(stream.drain() && engine.descriptor() >= 0);
  const auto gap = std::get<voxcue::Gap>(*stream.poll());
  assert(std::abs(gap.end_s - gap.start_s - 60) < 1e-6);
  while (stream.poll()) {}
  assert(engine.wait(std::chrono::milliseconds(1)).empty());
  engine.interrupt();
  assert(engine.wait().empty());
  engine.close();
  assert(*warnings == 1);
}

void a_reader_gives_each_channel_its_own_samples() {
  const std::int16_t frames[] = {8192, -8192, 16384, -16384, 4096, -4096};
  std::ofstream("stereo.raw", std::ios::binary).write(reinterpret_cast<const char *>(frames), sizeof frames);
  voxcue::AudioReader audio("stereo.raw", "s16le", 8000, 2);
  using Block = std::vector<std::vector<float>>;
  Block block;
  assert(audio.read(block, 2) && block == (Block{{0.25f, 0.5f}, {-0.25f, -0.5f}}));
  assert(audio.read(block, 2) && block == (Block{{0.125f}, {-0.125f}}));
  assert(!audio.read(block, 2));
}

}  // namespace

int main() {
  use_after_close_or_move_throws();
  a_reader_gives_each_channel_its_own_samples();
  overload_is_a_result_and_the_log_survives_a_move_and_a_throw();
}
