cmake_minimum_required(VERSION 3.22)
project(voxcue_c_example LANGUAGES C)

if(NOT TARGET voxcue::voxcue)
  find_package(voxcue REQUIRED)
endif()

add_executable(quickstart_c quickstart.c)
target_link_libraries(quickstart_c PRIVATE voxcue::voxcue)
