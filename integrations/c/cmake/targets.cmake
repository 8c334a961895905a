# Declares the libraries that lie in SWARD_LIBRARY_DIR. You supply Vulkan's headers and loader.
set(sward_static "${SWARD_LIBRARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}sward_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(sward_shared "${SWARD_LIBRARY_DIR}/${CMAKE_SHARED_LIBRARY_PREFIX}sward_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(SWARD_LIBRARIES "${sward_static}" "${sward_shared}")
if(WIN32)
    set(SWARD_SYSTEM_LIBRARIES advapi32 bcrypt ntdll ole32 shell32 userenv ws2_32)
    list(APPEND SWARD_LIBRARIES "${sward_shared}.lib")
elseif(APPLE)
    set(SWARD_SYSTEM_LIBRARIES c++ iconv)
else()
    set(SWARD_SYSTEM_LIBRARIES stdc++ m dl pthread)
endif()

if(NOT TARGET Sward::static)
    add_library(Sward::static STATIC IMPORTED GLOBAL)
    add_library(Sward::shared SHARED IMPORTED GLOBAL)
    set_target_properties(Sward::static Sward::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${SWARD_INCLUDE_DIR}")
    set_target_properties(Sward::static PROPERTIES
        IMPORTED_LOCATION "${sward_static}" INTERFACE_LINK_LIBRARIES "${SWARD_SYSTEM_LIBRARIES}")
    set_target_properties(Sward::shared PROPERTIES
        IMPORTED_LOCATION "${sward_shared}" IMPORTED_IMPLIB "${sward_shared}.lib" IMPORTED_NO_SONAME TRUE)
endif()
