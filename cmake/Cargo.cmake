# Runs cargo, lays its results out like an installed prefix, and names them as imported targets:
# voxcue::voxcue (shared), voxcue::static and voxcue::command.

option(VOXCUE_FETCH_RUNTIME "Fetch the pinned ONNX Runtime, and install it with voxcue" ON)
set(VOXCUE_PREBUILT "" CACHE PATH "A folder that holds libvoxcue.so, libvoxcue.a and voxcue, used in place of cargo")

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH VOXCUE_ROOT)
set(VOXCUE_SONAME libvoxcue.so.1)
set(VOXCUE_SHARED ${PROJECT_BINARY_DIR}/lib/${VOXCUE_SONAME})
set(VOXCUE_STATIC ${PROJECT_BINARY_DIR}/lib/libvoxcue.a)
set(VOXCUE_COMMAND ${PROJECT_BINARY_DIR}/bin/voxcue)
# What Rust's standard library needs, by `rustc --print native-static-libs`.
set(VOXCUE_SYSTEM_LIBRARIES pthread m dl)

if(VOXCUE_FETCH_RUNTIME)
  # Where build.rs puts it. It is settled here, since `sudo cmake --install` runs with another home.
  file(STRINGS ${VOXCUE_ROOT}/src/model/pinned.rs pinned REGEX "const VERSION")
  string(REGEX MATCH "[0-9]+[.][0-9.]+" pinned "${pinned}")
  set(data_home "$ENV{XDG_DATA_HOME}")
  if(NOT IS_ABSOLUTE "${data_home}")
    set(data_home "$ENV{HOME}/.local/share")
  endif()
  set(VOXCUE_RUNTIME_DIR ${data_home}/voxcue/onnxruntime-${pinned})
endif()

if(VOXCUE_PREBUILT)
  set(built ${VOXCUE_PREBUILT})
else()
  find_program(CARGO cargo REQUIRED)
  # The checkout's own target folder, so that `cargo build --release` and CMake share one build.
  set(built ${VOXCUE_ROOT}/target/release)
  # With ORT_DYLIB_PATH set, the build would not fetch the runtime that the packages hold.
  set(cargo_build COMMAND ${CMAKE_COMMAND} -E env --unset=ORT_DYLIB_PATH
    ${CARGO} build --release --locked --target-dir ${VOXCUE_ROOT}/target)
  if(NOT VOXCUE_FETCH_RUNTIME)
    list(APPEND cargo_build --no-default-features --features cli)
  endif()
endif()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/bin)
add_custom_target(voxcue_cargo ALL
  ${cargo_build}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built}/libvoxcue.so ${VOXCUE_SHARED}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built}/libvoxcue.a ${VOXCUE_STATIC}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built}/voxcue ${VOXCUE_COMMAND}
  COMMAND ${CMAKE_COMMAND} -E create_symlink ${VOXCUE_SONAME} ${PROJECT_BINARY_DIR}/lib/libvoxcue.so
  BYPRODUCTS ${VOXCUE_SHARED} ${VOXCUE_STATIC} ${VOXCUE_COMMAND}
  WORKING_DIRECTORY ${VOXCUE_ROOT}
  USES_TERMINAL VERBATIM)

add_library(voxcue::voxcue SHARED IMPORTED GLOBAL)
set_target_properties(voxcue::voxcue PROPERTIES
  IMPORTED_LOCATION ${VOXCUE_SHARED}
  IMPORTED_SONAME ${VOXCUE_SONAME}
  INTERFACE_INCLUDE_DIRECTORIES ${VOXCUE_ROOT}/include)

add_library(voxcue::static STATIC IMPORTED GLOBAL)
set_target_properties(voxcue::static PROPERTIES
  IMPORTED_LOCATION ${VOXCUE_STATIC}
  INTERFACE_INCLUDE_DIRECTORIES ${VOXCUE_ROOT}/include
  INTERFACE_LINK_LIBRARIES "${VOXCUE_SYSTEM_LIBRARIES}")

add_executable(voxcue::command IMPORTED GLOBAL)
set_target_properties(voxcue::command PROPERTIES IMPORTED_LOCATION ${VOXCUE_COMMAND})

foreach(target voxcue static command)
  add_dependencies(voxcue::${target} voxcue_cargo)
endforeach()

# Imported headers count as the system's, which would hide their warnings from our own builds.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

# Installs the runtime into `runtime_folder`, and the licences, credits and model cards into `doc_folder`.
function(voxcue_install_runtime_and_notices runtime_folder doc_folder)
  file(GLOB notices CONFIGURE_DEPENDS ${VOXCUE_ROOT}/LICENSE-* ${VOXCUE_ROOT}/NOTICE)
  install(FILES ${notices} DESTINATION ${doc_folder})
  install(DIRECTORY ${VOXCUE_ROOT}/models DESTINATION ${doc_folder} FILES_MATCHING PATTERN *.md)
  if(VOXCUE_FETCH_RUNTIME)
    install(FILES ${VOXCUE_RUNTIME_DIR}/libonnxruntime.so DESTINATION ${runtime_folder})
    install(FILES ${VOXCUE_RUNTIME_DIR}/LICENSE ${VOXCUE_RUNTIME_DIR}/ThirdPartyNotices.txt
      DESTINATION ${doc_folder}/onnxruntime)
  endif()
endfunction()
