pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LMDB REQUIRED IMPORTED_TARGET lmdb)
include(GNUInstallDirs)

# The root of the project is not on the include path, so only public headers can be reached.
add_library(ogive_command_parts STATIC
  arguments.c escape.c failure.c hex.c input.c key_list.c loader.c mdb_export.c output.c progress.c
  range.c range_options.c space.c spelling.c store.c
  formats/dump_lines.c formats/format.c formats/ldb_read.c formats/ldb_write.c formats/lmdb_guard.c
  formats/lmdb_read.c formats/lmdb_shape.c formats/mdb_read.c formats/mdb_write.c
  formats/sosd_read.c formats/text_check.c formats/tsv_read.c formats/tsv_write.c)
target_include_directories(ogive_command_parts PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ogive_command_parts PUBLIC ogive::static PRIVATE PkgConfig::LMDB)

add_executable(ogive_command
  main.c
  commands/check.c commands/compact.c commands/delete.c commands/drop_space.c commands/dump.c
  commands/floor.c commands/get.c commands/load.c commands/put.c commands/scan.c commands/stat.c)
target_link_libraries(ogive_command PRIVATE ogive_command_parts PkgConfig::JANSSON)
set_target_properties(ogive_command PROPERTIES
  OUTPUT_NAME ogive RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS ogive_command RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
