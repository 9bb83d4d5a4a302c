# `ctest -L files`: our files against other projects' readers and decoders. It needs a Python with the
# packages of requirements.txt, and ch_track (Debian's speech-tools).
find_package(Python3 COMPONENTS Interpreter)

add_test(NAME files_peers COMMAND "${Python3_EXECUTABLE}" -m pytest -q -p no:cacheprovider
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(environment
    VOXCUE_COMMAND=${VOXCUE_COMMAND}
    VOXCUE_LIBRARY=${VOXCUE_SHARED}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/bindings/python
    OPENBLAS_NUM_THREADS=1)
set_tests_properties(files_peers PROPERTIES LABELS files ENVIRONMENT "${environment}")
