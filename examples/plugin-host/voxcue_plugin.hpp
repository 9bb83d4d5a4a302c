// libvoxcue as a component of the host. It is loaded with dlopen: the header gives only the types, and nothing is linked.
#pragma once

#include <dlfcn.h>
#include <voxcue.h>

#include "pipeline.hpp"

// The loaded library, and the functions that the host uses. It must outlive its components.
class VoxcuePlugin {
  std::unique_ptr<void, int (*)(void *)> library_;

  static void *found(void *address) {
    if (!address) throw std::runtime_error(dlerror());
    return address;
  }

public:
  explicit VoxcuePlugin(const char *path) : library_(found(dlopen(path, RTLD_NOW | RTLD_LOCAL)), dlclose) {}

#define VOXCUE_IMPORT(name) \
  decltype(&voxcue_##name) name = reinterpret_cast<decltype(&voxcue_##name)>(found(dlsym(library_.get(), "voxcue_" #name)))
  VOXCUE_IMPORT(error_message);
  VOXCUE_IMPORT(error_free);
  VOXCUE_IMPORT(extractor_options_init);
  VOXCUE_IMPORT(extractor_new);
  VOXCUE_IMPORT(extractor_free);
  VOXCUE_IMPORT(extractor_get_layout);
  VOXCUE_IMPORT(extractor_column_name);
  VOXCUE_IMPORT(extractor_push_f32);
  VOXCUE_IMPORT(extractor_finish);
  VOXCUE_IMPORT(extractor_read);
#undef VOXCUE_IMPORT

  // Calls a function whose last argument is an error, and throws that error's message.
  template <class Function, class... Arguments> void call(Function function, Arguments... arguments) const {
    voxcue_error *error;
    if (function(arguments..., &error) == VOXCUE_OK) return;
    std::unique_ptr<voxcue_error, decltype(error_free)> owner(error, error_free);
    throw std::runtime_error(error_message(error));
  }
};

// Turns audio into the rows of one feature set.
class VoxcueFeatures : public Component {
public:
  VoxcueFeatures(const VoxcuePlugin &plugin, const char *set, uint32_t rate_hz)
      : plugin_(plugin), extractor_(nullptr, plugin.extractor_free) {
    voxcue_extractor_options options;
    plugin.extractor_options_init(&options, sizeof options);
    options.set = set;
    options.rate_hz = rate_hz;
    voxcue_extractor *extractor;
    plugin.call(plugin.extractor_new, &options, &extractor);
    extractor_.reset(extractor);
    layout_.struct_size = sizeof layout_;
    plugin.call(plugin.extractor_get_layout, extractor, &layout_);
    rows_.resize(kRowsPerRead * layout_.columns);
  }

  const voxcue_extractor_layout &layout() const { return layout_; }

  std::string column_name(size_t column) const {
    const char *name;
    plugin_.call(plugin_.extractor_column_name, extractor_.get(), column, &name);
    return name;
  }

  void write(const float *samples, size_t count) override {
    plugin_.call(plugin_.extractor_push_f32, extractor_.get(), samples, count);
    emit_ready_rows();
  }

  void finish() override {
    plugin_.call(plugin_.extractor_finish, extractor_.get());
    emit_ready_rows();
    Component::finish();
  }

private:
  static constexpr size_t kRowsPerRead = 16;

  void emit_ready_rows() {
    for (size_t count = kRowsPerRead; count == kRowsPerRead;) {
      plugin_.call(plugin_.extractor_read, extractor_.get(), rows_.data(), kRowsPerRead, &count);
      emit(rows_.data(), count);
    }
  }

  const VoxcuePlugin &plugin_;
  std::unique_ptr<voxcue_extractor, decltype(&voxcue_extractor_free)> extractor_;
  voxcue_extractor_layout layout_{};
  std::vector<float> rows_;
};
