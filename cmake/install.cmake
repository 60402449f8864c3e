# cmake --install, and the packages that cpack makes.
include(GNUInstallDirs)

# The man page and the completion come from the program, so they describe exactly this build.
set(manual ${PROJECT_BINARY_DIR}/manual)
add_custom_command(OUTPUT ${manual}/syscost.1 ${manual}/syscost.bash
  COMMAND ${CMAKE_COMMAND} -E make_directory ${manual}
  COMMAND syscost manual man > ${manual}/syscost.1
  COMMAND syscost manual bash > ${manual}/syscost.bash
  DEPENDS syscost)
# Installed, the README lies among the pages that it links to.
add_custom_command(OUTPUT ${manual}/README.md
  COMMAND ${CMAKE_COMMAND} -E make_directory ${manual}
  COMMAND sed "s|(docs/|(|g" ${PROJECT_SOURCE_DIR}/README.md > ${manual}/README.md
  DEPENDS README.md VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual}/syscost.1 ${manual}/syscost.bash ${manual}/README.md)

install(TARGETS syscost)
if(TARGET syscost-static)
  # Beside syscost, which is where --kernel looks for it.
  install(TARGETS syscost-static)
endif()
install(PROGRAMS scripts/bisect TYPE BIN RENAME syscost-bisect)
install(FILES ${plot_scripts} DESTINATION ${CMAKE_INSTALL_DATADIR}/syscost/gnuplot)
install(FILES scripts/playbook.yml scripts/guest.config scripts/small.config scripts/lines.config
        DESTINATION ${CMAKE_INSTALL_DATADIR}/syscost)
install(PROGRAMS scripts/boot-with-grub DESTINATION ${CMAKE_INSTALL_DATADIR}/syscost)
install(FILES ${manual}/syscost.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/syscost.bash RENAME syscost
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES LICENSE CHANGELOG.md ${manual}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME syscost-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PACKAGE_CONTACT "The syscost developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Microbenchmarks that time system calls, record the CPU and its mitigations,\nand compare kernels and settings.")
set(CPACK_SOURCE_GENERATOR "")

# Without dpkg-shlibdeps a .deb would not know which libraries it needs.
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "binutils, e2fsprogs, gnuplot-nox | gnuplot, libdw1t64 | libdw1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc, git, jq, libc6-dev, openssh-client, qemu-system-x86, strace")
include(CPack)
