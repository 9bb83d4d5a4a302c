# What `cmake --install` and CPack deliver. No installed file names the prefix, so the tree can be moved.

# The layout is fixed: the library and the command both look for the runtime in ../lib/voxcue.
install(FILES ${VOXCUE_SHARED} ${PROJECT_BINARY_DIR}/lib/libvoxcue.so ${VOXCUE_STATIC} DESTINATION lib)
install(PROGRAMS ${VOXCUE_COMMAND} DESTINATION bin)
install(FILES include/voxcue.h include/voxcue.hpp DESTINATION include)
install(FILES README.md DESTINATION share/doc/voxcue)
install(DIRECTORY docs examples samples DESTINATION share/doc/voxcue)
install(DIRECTORY bindings/go DESTINATION share/voxcue PATTERN *_test.go EXCLUDE)
voxcue_install_runtime_and_notices(lib/voxcue share/doc/voxcue)

add_custom_command(OUTPUT voxcue.1 voxcue.bash DEPENDS ${VOXCUE_COMMAND}
  COMMAND ${VOXCUE_COMMAND} man > voxcue.1
  COMMAND ${VOXCUE_COMMAND} completions bash > voxcue.bash)
add_custom_target(voxcue_manual ALL DEPENDS voxcue.1 voxcue.bash)
add_dependencies(voxcue_manual voxcue_cargo)
install(FILES ${PROJECT_BINARY_DIR}/voxcue.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/voxcue.bash DESTINATION share/bash-completion/completions RENAME voxcue)

include(CMakePackageConfigHelpers)
list(JOIN VOXCUE_SYSTEM_LIBRARIES " -l" system_flags)
configure_file(cmake/voxcue.pc.in voxcue.pc @ONLY)
configure_file(cmake/voxcue-config.cmake.in voxcue-config.cmake @ONLY)
write_basic_package_version_file(voxcue-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/voxcue.pc DESTINATION lib/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/voxcue-config.cmake ${PROJECT_BINARY_DIR}/voxcue-config-version.cmake
  DESTINATION lib/cmake/voxcue)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The voxcue authors")
set(CPACK_PACKAGE_DESCRIPTION "The library, its headers, the command line, and the Go and Java bindings.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
file(WRITE ${PROJECT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
include(CPack)
