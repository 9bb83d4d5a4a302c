# Runs cargo, lays its results out like an installed prefix, and names them as imported targets:
# voxcue::voxcue (shared), voxcue::static and voxcue::command.

option(VOXCUE_FETCH_RUNTIME "Fetch the pinned ONNX Runtime, and install it with voxcue" ON)
set(VOXCUE_PREBUILT "" CACHE PATH "A folder that holds libvoxcue.so, libvoxcue.a and voxcue, used in place of cargo")

set(VOXCUE_SONAME libvoxcue.so.1)
set(VOXCUE_SHARED ${PROJECT_BINARY_DIR}/lib/${VOXCUE_SONAME})
set(VOXCUE_STATIC ${PROJECT_BINARY_DIR}/lib/libvoxcue.a)
set(VOXCUE_COMMAND ${PROJECT_BINARY_DIR}/bin/voxcue)
# What Rust's standard library needs, by `rustc --print native-static-libs`.
set(VOXCUE_SYSTEM_LIBRARIES pthread m dl)

if(VOXCUE_PREBUILT)
  set(built ${VOXCUE_PREBUILT})
else()
  find_program(CARGO cargo REQUIRED)
  # The checkout's own target folder, so that `cargo build --release` and CMake share one build.
  set(built ${PROJECT_SOURCE_DIR}/target/release)
  set(cargo_build COMMAND ${CARGO} build --release --locked --target-dir ${PROJECT_SOURCE_DIR}/target)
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
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  USES_TERMINAL VERBATIM)

add_library(voxcue::voxcue SHARED IMPORTED GLOBAL)
set_target_properties(voxcue::voxcue PROPERTIES
  IMPORTED_LOCATION ${VOXCUE_SHARED}
  IMPORTED_SONAME ${VOXCUE_SONAME}
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)

add_library(voxcue::static STATIC IMPORTED GLOBAL)
set_target_properties(voxcue::static PROPERTIES
  IMPORTED_LOCATION ${VOXCUE_STATIC}
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include
  INTERFACE_LINK_LIBRARIES "${VOXCUE_SYSTEM_LIBRARIES}")

add_executable(voxcue::command IMPORTED GLOBAL)
set_target_properties(voxcue::command PROPERTIES IMPORTED_LOCATION ${VOXCUE_COMMAND})

foreach(target voxcue static command)
  add_dependencies(voxcue::${target} voxcue_cargo)
endforeach()

# Imported headers count as the system's, which would hide their warnings from our own builds.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
