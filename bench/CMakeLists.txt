file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/bench/programs/[^/]+/[^/]+$")
add_library(benches OBJECT ${sources})
target_link_libraries(benches PUBLIC options)
# A body must cost the same in every build type, and wherever the linker happens to put it.
target_compile_options(benches PRIVATE -O2 -falign-functions=64)

# Programs that benchmarks execute travel inside syscost; see bench_program(). Those in
# programs/bare have no libc at all, those in programs/libc are ordinary dynamic programs.
file(GLOB programs CONFIGURE_DEPENDS programs/*/*.c)
foreach(source ${programs})
  get_filename_component(program ${source} NAME_WE)
  set(target program-${program})
  add_executable(${target} ${source})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE -O2)
  target_link_options(${target} PRIVATE -s)
  if(source MATCHES "/programs/bare/[^/]+$")
    target_compile_options(${target} PRIVATE -ffreestanding -fno-stack-protector -fno-pie
                           -fno-asynchronous-unwind-tables)
    target_link_options(${target} PRIVATE -static -nostdlib -Wl,--build-id=none)
  endif()
  embed(benches programs/${program} ${CMAKE_CURRENT_BINARY_DIR}/${target} ${target})
endforeach()
