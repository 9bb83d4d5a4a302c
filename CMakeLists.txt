# Builds voxcue through cargo, with its examples, bindings, tests and packages. See docs/install.md.
cmake_minimum_required(VERSION 3.22)

file(STRINGS Cargo.toml version LIMIT_COUNT 1 REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(voxcue VERSION ${version} DESCRIPTION "Hears anger and word emphasis in live speech" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Applies to C and C++; the library is always a release build" FORCE)
endif()
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)

option(VOXCUE_WERROR "Treat compiler warnings as errors" ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${VOXCUE_WERROR}>:-Werror>)

# The installed layout is fixed; see cmake/Install.cmake.
set(CMAKE_INSTALL_LIBDIR lib)

enable_testing()
include(cmake/Cargo.cmake)

add_subdirectory(onnx-export)
add_subdirectory(tests/reference)
add_subdirectory(tests/files)
add_subdirectory(examples/plugin-host)
add_subdirectory(bindings/asterisk)

add_subdirectory(examples/c)
add_subdirectory(examples/cpp)

find_package(Java 17 COMPONENTS Development)
if(Java_FOUND)
  add_subdirectory(bindings/java)
else()
  message(STATUS "Leaving out the Java binding, which needs JDK 17 or later")
endif()

add_subdirectory(tests/bindings)
include(cmake/Install.cmake)
add_subdirectory(tests/c)
add_subdirectory(tests/report)
add_subdirectory(tests/accuracy)
