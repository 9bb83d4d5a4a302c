# The wheel's native part: the library and ONNX Runtime, side by side in the package. pip runs this file.
cmake_minimum_required(VERSION 3.22)
project(voxcue_wheel LANGUAGES C)

include(../../cmake/Cargo.cmake)
install(FILES ${VOXCUE_SHARED} DESTINATION voxcue)
voxcue_install_runtime_and_notices(voxcue voxcue/notices)
