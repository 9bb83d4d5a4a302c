# The trainer's tests: `ctest -L trainer`. They need a Python with the packages of pyproject.toml, and pytest.
find_package(Python3 COMPONENTS Interpreter)

add_test(NAME trainer COMMAND "${Python3_EXECUTABLE}" -m pytest -q --durations=5
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(environment
    VOXCUE_LIBRARY=${VOXCUE_SHARED}
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/bindings/python
    XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache
    OMP_NUM_THREADS=1
    OPENBLAS_NUM_THREADS=1)
set_tests_properties(trainer PROPERTIES LABELS trainer ENVIRONMENT "${environment}")
