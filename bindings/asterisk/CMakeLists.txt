# The Asterisk module, built against installed headers, and its tests, which fetch an Asterisk of their own.
option(VOXCUE_ASTERISK "Build the Asterisk module against installed headers, and install it" OFF)
set(VOXCUE_TEST_ASTERISK 22 CACHE STRING "The version that `ctest -L asterisk` fetches: 22 or 16")

# Asterisk's headers are GNU C, and its callbacks have parameters that a module need not use.
function(use_asterisk_headers target name headers)
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE AST_MODULE="${name}" AST_MODULE_SELF_SYM=__${name}_self)
  target_compile_options(${target} PRIVATE -Wno-unused-parameter)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS ON C_VISIBILITY_PRESET hidden)
endfunction()

function(add_asterisk_module target name headers)
  add_library(${target} MODULE ${ARGN})
  use_asterisk_headers(${target} ${name} ${headers})
  # Asterisk puts __FILE__ in each line of its log.
  target_compile_options(${target} PRIVATE -fmacro-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/src=voxcue)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS src/*.c)

if(VOXCUE_ASTERISK)
  find_path(ASTERISK_INCLUDE_DIR asterisk/buildopts.h REQUIRED DOC "The folder of asterisk.h")
  find_path(ASTERISK_MODULE_DIR pbx_config.so REQUIRED DOC "Asterisk's astmoddir"
    PATHS /usr /usr/local
    PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/asterisk/modules lib64/asterisk/modules lib/asterisk/modules)
  set(ASTERISK_CONFIG_DIR /etc/asterisk CACHE PATH "Asterisk's astetcdir")

  add_asterisk_module(func_voxcue func_voxcue ${ASTERISK_INCLUDE_DIR} ${sources})
  target_link_libraries(func_voxcue PRIVATE voxcue::voxcue m)
  set_target_properties(func_voxcue PROPERTIES INSTALL_RPATH ${CMAKE_INSTALL_PREFIX}/lib)
  install(TARGETS func_voxcue DESTINATION ${ASTERISK_MODULE_DIR})
  install(FILES voxcue.conf.sample DESTINATION ${ASTERISK_CONFIG_DIR})
endif()

# Nothing below is part of an ordinary build: the first test fetches Asterisk and builds against it.
set(fetched ${CMAKE_CURRENT_BINARY_DIR}/asterisk-${VOXCUE_TEST_ASTERISK})
set(built ${fetched}-modules)
add_custom_target(asterisk_fetch
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/fetch-asterisk ${VOXCUE_TEST_ASTERISK} ${fetched} VERBATIM)

add_asterisk_module(asterisk_test_module func_voxcue ${fetched}/include EXCLUDE_FROM_ALL ${sources})
target_link_libraries(asterisk_test_module PRIVATE voxcue::voxcue m)
add_asterisk_module(asterisk_test_probe func_probe ${fetched}/include EXCLUDE_FROM_ALL tests/func_probe.c)
add_executable(asterisk_test_timeline EXCLUDE_FROM_ALL tests/timeline_test.c src/timeline.c)
use_asterisk_headers(asterisk_test_timeline timeline ${fetched}/include)

set(test_targets asterisk_test_module asterisk_test_probe asterisk_test_timeline)
set_target_properties(${test_targets} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${built})
foreach(target ${test_targets})
  add_dependencies(${target} asterisk_fetch)
endforeach()

find_package(Python3 COMPONENTS Interpreter)
add_test(NAME asterisk_build
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --parallel 2 --target ${test_targets})
add_test(NAME asterisk_timeline COMMAND asterisk_test_timeline)
# A network of its own, with only loopback: Asterisk looks up outside hosts to learn its own address.
add_test(NAME asterisk_calls
  COMMAND unshare --map-root-user --net sh -c "ip link set lo up && exec \"$@\"" sh
    ${Python3_EXECUTABLE} -B -m pytest -p no:cacheprovider -v ${CMAKE_CURRENT_SOURCE_DIR}/tests)
set_tests_properties(asterisk_build PROPERTIES LABELS asterisk FIXTURES_SETUP asterisk)
set_tests_properties(asterisk_timeline asterisk_calls PROPERTIES LABELS asterisk FIXTURES_REQUIRED asterisk)
set_tests_properties(asterisk_calls PROPERTIES ENVIRONMENT "VOXCUE_ASTERISK=${fetched};VOXCUE_MODULES=${built}")
