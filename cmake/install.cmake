include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ogive)
install(TARGETS ogive_shared ogive_static EXPORT ogive-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY engine/include/ogive TYPE INCLUDE)
install(EXPORT ogive-targets NAMESPACE ogive:: DESTINATION ${package_folder})
write_basic_package_version_file(ogive-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/ogive-config.cmake ${PROJECT_BINARY_DIR}/ogive-config-version.cmake
        DESTINATION ${package_folder})

# Relative to the file itself, so that it is right for whatever prefix the installation is given.
file(RELATIVE_PATH OGIVE_PC_TO_PREFIX ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/ogive.pc.in ogive.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ogive.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Ogive authors")
set(CPACK_PACKAGE_DESCRIPTION "The library, its headers, and the ogive command.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "liburing-dev, liblz4-dev") # for linking statically
include(CPack)
