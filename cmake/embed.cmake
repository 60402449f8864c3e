# embed(TARGET NAME FILE [DEPENDENCY]) puts FILE inside TARGET, for embedded_find(NAME).
function(embed target name file)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.c.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file}
                              INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
  target_sources(${target} PRIVATE ${source})
  if(ARGN)
    add_dependencies(${target} ${ARGN})
  endif()
endfunction()
