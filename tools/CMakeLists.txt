pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LMDB REQUIRED IMPORTED_TARGET lmdb)
include(GNUInstallDirs)

# The root of the project is not on the include path, so only public headers can be reached.
add_library(ogive_command_parts STATIC
  arguments.c escape.c failure.c hex.c input.c key_list.c loader.c mdb_export.c merging.c
  output.c progress.c
  range.c range_options.c space.c spelling.c store.c
  formats/dump_lines.c formats/format.c formats/ldb_read.c formats/ldb_write.c formats/lmdb_guard.c
  formats/lmdb_read.c formats/lmdb_shape.c formats/mdb_read.c formats/mdb_write.c
  formats/sosd_read.c formats/text_check.c formats/tsv_read.c formats/tsv_write.c)
target_include_directories(ogive_command_parts PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ogive_command_parts PUBLIC ogive::static PRIVATE PkgConfig::LMDB Threads::Threads)

add_executable(ogive_command
  main.c
  commands/attach.c commands/backup.c
  commands/check.c commands/compact.c commands/delete.c commands/drop_space.c commands/dump.c
  commands/floor.c commands/get.c commands/load.c commands/put.c commands/salvage.c
  commands/scan.c commands/stat.c)
target_link_libraries(ogive_command PRIVATE ogive_command_parts PkgConfig::JANSSON)
set_target_properties(ogive_command PROPERTIES
  OUTPUT_NAME ogive RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS ogive_command RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME ogive)

if(NOT CMAKE_CROSSCOMPILING)
  set(headers ${PROJECT_SOURCE_DIR}/engine/include/ogive)
  add_custom_command(OUTPUT ogive.1 ogive.3
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-man-pages $<TARGET_FILE:ogive_command> ${headers} .
    DEPENDS ogive_command make-man-pages ${headers}/ogive.h ${headers}/types.h)
  add_custom_target(ogive_man_pages ALL DEPENDS ogive.1 ogive.3)
  foreach(section 1 3)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ogive.${section}
            DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
  endforeach()
endif()
