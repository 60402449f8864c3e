find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "cmocka is missing: install libcmocka-dev or libcmocka-devel")
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Exit status 77 means that this machine cannot run the test.
function(add_syscost_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 400 ENVIRONMENT
    "SYSCOST_SOURCE=${PROJECT_SOURCE_DIR};SYSCOST_BUILD=${PROJECT_BINARY_DIR};SYSCOST_SANITIZE=$<BOOL:${SYSCOST_SANITIZE}>")
endfunction()

# syscost with extra benchmarks that misbehave on purpose.
file(GLOB benches CONFIGURE_DEPENDS benches/*.c)
add_syscost_program(syscost-test ${PROJECT_SOURCE_DIR}/src/cli/main.c ${benches})
target_link_libraries(syscost-test PRIVATE ${SHARED_LIBRARIES})

# syscost with one benchmark linked in twice.
add_syscost_program(syscost-twice ${PROJECT_SOURCE_DIR}/src/cli/main.c
                    ${PROJECT_SOURCE_DIR}/bench/control/integer.c)
target_link_libraries(syscost-twice PRIVATE ${SHARED_LIBRARIES})

file(GLOB tools CONFIGURE_DEPENDS tools/*.c)
foreach(source ${tools})
  get_filename_component(name ${source} NAME_WE)
  add_syscost_program(${name} ${source})
  target_link_libraries(${name} PRIVATE ${SHARED_LIBRARIES})
endforeach()

# Too large for one file.
file(GLOB audit CONFIGURE_DEPENDS tools/bench-audit/*.c)
add_syscost_program(bench-audit ${audit} ${benches})
target_link_libraries(bench-audit PRIVATE ${SHARED_LIBRARIES})

add_executable(vmlinux toy/init/main.c)
add_executable(vmlinux-fields toy/fields.c)
foreach(toy vmlinux vmlinux-fields)
  target_compile_options(${toy} PRIVATE -O2 -g $<$<C_COMPILER_ID:Clang>:-gdwarf-aranges> -fno-pie -mcmodel=kernel -fcf-protection=none)
  target_link_options(${toy} PRIVATE -nostdlib -static -no-pie
                      -Wl,--build-id,-e,start_kernel,-Ttext-segment=0xffffffff81000000)
endforeach()

file(GLOB units CONFIGURE_DEPENDS unit/*.c)
add_syscost_program(unit ${units})
target_include_directories(unit PRIVATE ${CMOCKA_INCLUDE_DIR})
target_link_libraries(unit PRIVATE ${SHARED_LIBRARIES} ${CMOCKA_LIBRARY} ${CMAKE_DL_LIBS})
list(FILTER units EXCLUDE REGEX "/main\\.c$")
foreach(source ${units})
  get_filename_component(name ${source} NAME_WE)
  add_syscost_test(unit/${name} unit ${name})
  set_tests_properties(unit/${name} PROPERTIES LABELS unit)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS cli/*.sh)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_syscost_test(cli/${name} bash ${script})
  if(name MATCHES "^boot-")
    set_tests_properties(cli/${name} PROPERTIES LABELS boots)
  else()
    set_tests_properties(cli/${name} PROPERTIES LABELS cli)
  endif()
  # These do something in the plain build that they cannot in the sanitized one, or time its loop.
  file(STRINGS ${script} signs REGEX "sanitized|syscost-static")
  if(signs OR name MATCHES "^(ab|run)$")
    set_property(TEST cli/${name} APPEND PROPERTY LABELS plain)
  endif()
endforeach()
# These load the machine on purpose, or assert on real times, so no two run at once.
foreach(name ab budget contention copies getpids metrics profile remote run scale threads)
  set_property(TEST cli/${name} APPEND PROPERTY LABELS timed)
  set_tests_properties(cli/${name} PROPERTIES RESOURCE_LOCK machine)
endforeach()

# The longest first, so that none runs alone at the end. A new build directory has no times to go by.
set(cost 1000)
foreach(name cli/boot-count cli/boot-attribute cli/boot-ab cli/boot-bisect cli/workloads
             cli/boot-host cli/boot-guest cli/boot-patch cli/boot-shared cli/boot-uncountable cli/boot-own cli/boot-try
             cli/bench-calls cli/reboot-searches cli/install cli/reboot
             cli/reboot-faults cli/playbook unit/intervals cli/ab-order cli/run cli/ab)
  set_tests_properties(${name} PROPERTIES COST ${cost})
  math(EXPR cost "${cost} - 1")
endforeach()
