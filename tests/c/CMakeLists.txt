# `cargo test` runs these programs plainly. Here they run under AddressSanitizer and Valgrind, beside the soak.
find_program(VALGRIND valgrind)

function(voxcue_c_program target source)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE voxcue::voxcue m)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

function(voxcue_c_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS hardening)
endfunction()

foreach(name arguments files growth sequences)
  voxcue_c_program(c_${name}_asan ${name}.c)
  target_compile_options(c_${name}_asan PRIVATE -fsanitize=address)
  target_link_options(c_${name}_asan PRIVATE -fsanitize=address)
  voxcue_c_test(asan_${name} c_${name}_asan)
  if(VALGRIND)
    voxcue_c_program(c_${name} ${name}.c)
    # Only `sequences` reads the argument: two seeds are one run inline and one with a worker.
    voxcue_c_test(valgrind_${name} ${VALGRIND} --quiet --error-exitcode=1 --leak-check=full
      --suppressions=${CMAKE_CURRENT_SOURCE_DIR}/valgrind.supp
      --show-leak-kinds=definite --errors-for-leak-kinds=definite $<TARGET_FILE:c_${name}> 2)
  endif()
endforeach()

voxcue_c_program(c_soak soak.c)
voxcue_c_test(soak c_soak)

voxcue_c_program(load ${PROJECT_SOURCE_DIR}/benches/load.c)
target_link_libraries(load PRIVATE pthread)
set_target_properties(load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
