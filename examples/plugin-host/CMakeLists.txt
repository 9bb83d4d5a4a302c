# A host that loads libvoxcue at run time. It builds alone too, with only voxcue.h:
#   cmake -S examples/plugin-host -B cmake-build-host && cmake --build cmake-build-host
cmake_minimum_required(VERSION 3.22)
project(plugin-host LANGUAGES CXX)

add_executable(plugin-host main.cpp)
target_compile_features(plugin-host PRIVATE cxx_std_17)
target_include_directories(plugin-host PRIVATE ../../include)
target_link_libraries(plugin-host PRIVATE ${CMAKE_DL_LIBS})

if(NOT PROJECT_IS_TOP_LEVEL)
  add_test(NAME plugin-host COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/test.sh $<TARGET_FILE:plugin-host> ${VOXCUE_SHARED})
  set_tests_properties(plugin-host PROPERTIES LABELS examples)
endif()
