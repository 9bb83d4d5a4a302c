# The bindings, the packages and the ABI guard: `ctest -L bindings`. They need what docs/bindings.md lists.
find_package(Python3 COMPONENTS Interpreter)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(module ${modules})
  string(REGEX REPLACE "test_(.*)[.]py" "bindings.\\1" name ${module})
  add_test(NAME ${name} COMMAND "${Python3_EXECUTABLE}" -m pytest -q -p no:cacheprovider ${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS bindings ENVIRONMENT VOXCUE_BUILD=${PROJECT_BINARY_DIR})
endforeach()
