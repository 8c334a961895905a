# Builds against an installed Sward: give its prefix in CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.24)
project(Crate LANGUAGES C)
find_package(Vulkan REQUIRED COMPONENTS glslc)
find_package(Sward REQUIRED)

add_executable(crate main.c device.c level.c grass.c)
target_compile_features(crate PRIVATE c_std_11)
target_include_directories(crate PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(crate PRIVATE Sward::static Vulkan::Vulkan)
foreach(shader crate.vert crate.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS ${shader}
        COMMAND Vulkan::glslc -mfmt=c "${PROJECT_SOURCE_DIR}/${shader}" -o ${shader}.inc)
    target_sources(crate PRIVATE ${shader}.inc)
endforeach()
