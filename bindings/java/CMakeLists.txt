# voxcue.jar and its native half. javac writes the JNI prototypes, so the C compiler checks the two against each other.
include(UseJava)
set(CMAKE_JAVA_COMPILE_FLAGS --release 17 -encoding UTF-8 -Xlint:all)
if(VOXCUE_WERROR)
  list(APPEND CMAKE_JAVA_COMPILE_FLAGS -Werror)
endif()
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  src/main/java/*.java src/main/java/voxcue/*.java)
add_jar(voxcue_jar SOURCES ${sources} RESOURCES NAMESPACE META-INF/maven/voxcue/voxcue pom.xml
  OUTPUT_NAME voxcue GENERATE_NATIVE_HEADERS voxcue_jni_headers)

file(GLOB sources CONFIGURE_DEPENDS src/main/c/*.c)
add_library(voxcue_jni MODULE ${sources})
# FindJNI needs JAVA_HOME, and may then name another JDK than javac's.
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
get_filename_component(headers ${javac}/../../include ABSOLUTE)
target_include_directories(voxcue_jni SYSTEM PRIVATE ${headers} ${headers}/linux)
target_link_libraries(voxcue_jni PRIVATE voxcue::voxcue voxcue_jni_headers pthread)
# Every JNI function is handed its class, and few need it.
target_compile_options(voxcue_jni PRIVATE -Wno-unused-parameter)
set_target_properties(voxcue_jni PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN)

install(TARGETS voxcue_jni DESTINATION lib)
install_jar(voxcue_jar DESTINATION share/java)
install(FILES pom.xml DESTINATION share/java RENAME voxcue.pom)
