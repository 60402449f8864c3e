# What --bench links a user's files with: all of syscost as one object, and how to compile and link.
set(kit ${PROJECT_BINARY_DIR}/kit)
add_library(kit-main OBJECT src/cli/main.c)
target_include_directories(kit-main PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kit-main PRIVATE harness)

foreach(library kit-main ${LIBRARIES} benches)
  list(APPEND kit_objects $<TARGET_OBJECTS:${library}>)
endforeach()
# Only these can be called from outside, so that a user's file cannot hit on another by accident.
set(exported main new_task own_case_block bench_* external_* fixture_* minimal_* uring_*)
list(TRANSFORM exported PREPEND --keep-global-symbol=)
add_custom_command(OUTPUT ${kit}/syscost.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o ${kit}/syscost.o ${kit_objects}
  COMMAND ${CMAKE_OBJCOPY} --strip-debug --wildcard ${exported} ${kit}/syscost.o
  DEPENDS kit-main ${LIBRARIES} benches ${kit_objects} COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(kit ALL DEPENDS ${kit}/syscost.o)

# Libraries go by the names that syscost itself loads, so that their -dev packages are not needed.
set(link_flags -no-pie -pthread -lm -Wl,--build-id=none ${sanitizers})
foreach(library ${SHARED_LIBRARIES})
  get_filename_component(real ${library} REALPATH)
  get_filename_component(directory ${library} DIRECTORY)
  string(REGEX MATCH "[^/]*\\.(so(\\.[0-9]+)?|a$)" name ${real})
  list(APPEND link_flags "\"-L${directory}\"" -l:${name})
endforeach()
set(compile_flags -fno-pie ${sanitizers})
foreach(kind compile link)
  list(JOIN ${kind}_flags "\n" text)
  file(GENERATE OUTPUT ${kit}/${kind}.flags CONTENT "${text}\n")
endforeach()
file(MAKE_DIRECTORY ${kit})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${kit}/include SYMBOLIC)
file(CREATE_LINK ../../include ${PROJECT_BINARY_DIR}/include-link SYMBOLIC)

install(DIRECTORY include/syscost DESTINATION include)
install(FILES ${kit}/syscost.o ${kit}/compile.flags ${kit}/link.flags DESTINATION lib/syscost)
install(FILES ${PROJECT_BINARY_DIR}/include-link RENAME include DESTINATION lib/syscost)
