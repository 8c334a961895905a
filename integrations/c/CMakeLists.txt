# Builds Sward with Cargo, and gives the targets `Sward::static` and `Sward::shared`: through
# `add_subdirectory`, or once it is installed, through `find_package(Sward)` and pkg-config.
cmake_minimum_required(VERSION 3.24)
project(Sward VERSION 0.1.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(CARGO cargo REQUIRED)
set(SWARD_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(SWARD_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include")
set(SWARD_LIBRARY_DIR "${SWARD_TARGET_DIR}/release")
include(cmake/targets.cmake)

add_custom_target(sward_cargo ALL
    COMMAND "${CARGO}" build --release --locked --package sward-c --target-dir "${SWARD_TARGET_DIR}"
    BYPRODUCTS ${SWARD_LIBRARIES}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL)
add_dependencies(Sward::static sward_cargo)
add_dependencies(Sward::shared sward_cargo)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Sward")
configure_package_config_file(cmake/SwardConfig.cmake.in SwardConfig.cmake
    INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(SwardConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
list(TRANSFORM SWARD_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE private_flags)
list(JOIN private_flags " " private_flags)
file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/sward.pc.in sward.pc @ONLY)

install(FILES include/sward.h TYPE INCLUDE)
install(FILES ${SWARD_LIBRARIES} TYPE LIB)
install(FILES cmake/targets.cmake "${PROJECT_BINARY_DIR}/SwardConfig.cmake" "${PROJECT_BINARY_DIR}/SwardConfigVersion.cmake"
    DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/sward.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
