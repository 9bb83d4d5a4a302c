# The default models on the corpora in $VOXCUE_DATA: `ctest -L accuracy`.
find_package(Python3 COMPONENTS Interpreter)

if(DEFINED ENV{VOXCUE_DATA})
  add_test(NAME emphasis_accuracy
           COMMAND "${Python3_EXECUTABLE}" ${CMAKE_CURRENT_SOURCE_DIR}/emphasis.py ${VOXCUE_COMMAND})
  set_tests_properties(emphasis_accuracy PROPERTIES LABELS accuracy ENVIRONMENT "VOXCUE_DATA=$ENV{VOXCUE_DATA}")

  add_test(NAME anger_accuracy
           COMMAND "${Python3_EXECUTABLE}" -m voxcue_train anger-card $ENV{VOXCUE_DATA} --voxcue ${VOXCUE_COMMAND} --check)
  set(environment
      VOXCUE_LIBRARY=${VOXCUE_SHARED} PYTHONPATH=${PROJECT_SOURCE_DIR}/onnx-export:${PROJECT_SOURCE_DIR}/bindings/python)
  set_tests_properties(anger_accuracy PROPERTIES LABELS accuracy ENVIRONMENT "${environment}")
endif()
