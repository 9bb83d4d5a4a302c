# The default models on the corpora in $VOXCUE_DATA: `ctest -L accuracy`.
find_package(Python3 COMPONENTS Interpreter)

if(DEFINED ENV{VOXCUE_DATA})
  add_test(NAME emphasis_accuracy
           COMMAND "${Python3_EXECUTABLE}" ${CMAKE_CURRENT_SOURCE_DIR}/emphasis.py ${VOXCUE_COMMAND})
  set_tests_properties(emphasis_accuracy PROPERTIES LABELS accuracy ENVIRONMENT "VOXCUE_DATA=$ENV{VOXCUE_DATA}")
endif()
