# The features against librosa, Praat, NumPy and SciPy: `ctest -L reference`. They need a Python with the packages of
# requirements.txt. The tests on real speech also need $VOXCUE_DATA.
find_package(Python3 COMPONENTS Interpreter)

add_test(NAME reference COMMAND "${Python3_EXECUTABLE}" -m pytest -q -s -p no:cacheprovider
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(environment
    VOXCUE_LIBRARY=${VOXCUE_SHARED}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/bindings/python
    OMP_NUM_THREADS=1
    OPENBLAS_NUM_THREADS=1)
set_tests_properties(reference PROPERTIES LABELS reference ENVIRONMENT "${environment}")
