pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LMDB REQUIRED IMPORTED_TARGET lmdb)

ogive_test(tools_escape_test SOURCES escape_test.c LIBRARIES ogive_command_parts)

add_library(ogive_command_test_support STATIC files.c run.c same_rows.c)
target_link_libraries(ogive_command_test_support PUBLIC ogive_test_support ogive::static)
target_compile_definitions(ogive_command_test_support
                           PRIVATE OGIVE_COMMAND="$<TARGET_FILE:ogive_command>")
add_dependencies(ogive_command_test_support ogive_command)

# ldb and lmdb run the tools of RocksDB and LMDB (Debian: rocksdb-tools, lmdb-utils).
foreach(subject copy dump inspect ldb lmdb load removal rows salvage scan sosd spaces streams usage)
  ogive_test(tools_${subject}_test SOURCES ${subject}_test.c LIBRARIES ogive_command_test_support)
endforeach()
target_link_libraries(tools_inspect_test PRIVATE PkgConfig::JANSSON)
target_link_libraries(tools_lmdb_test PRIVATE PkgConfig::LMDB)
