cmake_minimum_required(VERSION 3.22)
project(voxcue_cpp_examples LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

if(NOT TARGET voxcue::voxcue)
  find_package(voxcue REQUIRED)
endif()

add_executable(quickstart_cpp quickstart.cpp)
target_link_libraries(quickstart_cpp PRIVATE voxcue::voxcue)

add_executable(assistant assistant.cpp)
target_link_libraries(assistant PRIVATE voxcue::voxcue)
