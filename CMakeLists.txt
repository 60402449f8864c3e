cmake_minimum_required(VERSION 3.16)
project(syscost VERSION 0.3.0 LANGUAGES C DESCRIPTION "What each Linux system call costs")

option(SYSCOST_TESTS "Build the tests (needs cmocka)" OFF)
option(SYSCOST_WERROR "Treat warnings as errors" OFF)
option(SYSCOST_SANITIZE "Build with ASan and UBSan" OFF)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  message(FATAL_ERROR "syscost measures Linux on x86_64 only")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wwrite-strings -Wcast-qual -Wformat=2 -Wundef -Wvla
                    $<$<BOOL:${SYSCOST_WERROR}>:-Werror>)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

# What everything but the embedded programs is built with.
add_library(options INTERFACE)
target_include_directories(options INTERFACE include)
# At a fixed address a worker starts sooner, and a body's cost varies less between processes.
target_link_options(options INTERFACE -no-pie)
if(SYSCOST_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # As shared libraries they make every start a quarter longer.
    list(APPEND sanitizers -static-libasan -static-libubsan)
  endif()
  target_compile_options(options INTERFACE ${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
  target_link_options(options INTERFACE ${sanitizers})
endif()

add_subdirectory(bench)

include(cmake/libraries.cmake)

# From the bottom up. Each folder of src/ can include only the folders that it names.
library(util)
library(stats util)
library(host util)
library(result host stats util)
library(worker host stats util)
library(import result stats util)
library(analysis import result host stats util)
library(run analysis worker result host stats util)
library(count run worker result host stats util)
library(side count run analysis import worker result host stats util)
library(tree side count run worker result host stats util)
library(report analysis result host stats util)
library(plot report analysis result host stats util)
library(cli plot report tree side count run analysis import worker result host stats util)

embed(cli starter ${PROJECT_SOURCE_DIR}/tests/benches/example.c)
embed(side far.sh ${PROJECT_SOURCE_DIR}/src/side/remote/far.sh)
foreach(name guest small lines)
  embed(tree ${name}.config ${PROJECT_SOURCE_DIR}/scripts/${name}.config)
endforeach()

# What QEMU loads to count instructions. It travels inside syscost.
file(GLOB plugin_sources CONFIGURE_DEPENDS src/count/qemu/*.c)
add_library(qemu-plugin MODULE ${plugin_sources})
target_include_directories(qemu-plugin PRIVATE include ${PROJECT_BINARY_DIR}/seen-by/count/src)
target_compile_options(qemu-plugin PRIVATE -O2 -fvisibility=hidden)
target_link_options(qemu-plugin PRIVATE -s)
set_target_properties(qemu-plugin PROPERTIES PREFIX "")
embed(count plugin ${PROJECT_BINARY_DIR}/qemu-plugin.so qemu-plugin)

if(DW_LIBRARIES)
  add_executable(fields src/count/fields/main.c)
  target_link_libraries(fields PRIVATE ${DW_LIBRARIES})
  target_link_options(fields PRIVATE -s)
  embed(count fields ${PROJECT_BINARY_DIR}/fields fields)
endif()

file(GLOB plot_scripts CONFIGURE_DEPENDS scripts/gnuplot/*.gp)
foreach(script ${plot_scripts})
  get_filename_component(name ${script} NAME)
  embed(plot gnuplot/${name} ${script})
endforeach()

foreach(library ${LIBRARIES} benches)
  list(APPEND objects $<TARGET_OBJECTS:${library}>)
endforeach()
add_custom_command(OUTPUT build.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=build.c "-DINPUTS=${objects}"
          -P ${PROJECT_SOURCE_DIR}/cmake/write-build.cmake
  DEPENDS ${LIBRARIES} benches ${objects} VERBATIM)
add_library(build OBJECT build.c)
list(APPEND LIBRARIES build)

# Benchmarks and commands register themselves, so they are linked as objects: an archive would
# drop them as unreferenced.
function(add_syscost_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${LIBRARIES} benches Threads::Threads m)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

add_syscost_program(syscost src/cli/main.c)
target_link_libraries(syscost PRIVATE ${SHARED_LIBRARIES})

if(STATIC_LIBRARIES)
  add_syscost_program(syscost-static src/cli/main.c)
  target_link_libraries(syscost-static PRIVATE ${STATIC_LIBRARIES})
  target_link_options(syscost-static PRIVATE -static)
endif()

include(cmake/kit.cmake)
include(cmake/install.cmake)

if(SYSCOST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
