# The HTML report in a real browser: `ctest -L report`. It needs chromium and chromedriver on PATH, and a Python with
# the packages of requirements.txt.
find_package(Python3 COMPONENTS Interpreter)

add_test(NAME report COMMAND "${Python3_EXECUTABLE}" -m pytest -q -p no:cacheprovider
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(report PROPERTIES LABELS report ENVIRONMENT "VOXCUE_COMMAND=${VOXCUE_COMMAND}")
