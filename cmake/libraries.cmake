# What every folder of src/ is compiled with.
add_library(harness INTERFACE)
target_include_directories(harness INTERFACE ${JANSSON_INCLUDE_DIR} ${CPUID_INCLUDE_DIRS}
                           ${UNISTRING_INCLUDE_DIR} ${ZLIB_INCLUDE_DIRS})
target_compile_definitions(harness INTERFACE SYSCOST_VERSION="${PROJECT_VERSION}"
                           HAVE_LIBCPUID=$<BOOL:${CPUID_INCLUDE_DIRS}>
                           HAVE_CPUID_X86=$<BOOL:${HAVE_CPUID_X86}>
                           HAVE_ZLIB=$<BOOL:${ZLIB_INCLUDE_DIRS}>)
target_link_libraries(harness INTERFACE options)

# library(NAME USED...) builds src/NAME. In place of src/, its include path has a directory of links
# to itself and to the libraries that it uses, so any other header is not found.
function(library name)
  set(view ${PROJECT_BINARY_DIR}/seen-by/${name}/src)
  file(REMOVE_RECURSE ${view})
  file(MAKE_DIRECTORY ${view})
  foreach(used ${name} ${ARGN})
    if(NOT used STREQUAL name AND NOT used IN_LIST LIBRARIES)
      message(FATAL_ERROR "${name} cannot use ${used}, which does not lie below it")
    endif()
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${used} ${view}/${used} SYMBOLIC)
  endforeach()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PRIVATE ${view})
  target_link_libraries(${name} PUBLIC harness)
  set(LIBRARIES ${LIBRARIES} ${name} PARENT_SCOPE)
endfunction()
