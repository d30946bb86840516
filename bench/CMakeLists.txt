list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/cmake)
find_package(RocksDB 7.8 REQUIRED)
pkg_check_modules(LMDB REQUIRED IMPORTED_TARGET lmdb)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)
pkg_check_modules(WIREDTIGER IMPORTED_TARGET wiredtiger)

add_executable(ogive-bench
  adapters/lmdb.c adapters/ogive.c adapters/rocksdb.c
  keys/file.c keys/generate.c keys/list.c keys/probes.c keys/set.c keys/text.c keys/ycsb.c
  report/chart_growth.c report/chart_ratios.c report/document.c report/judge.c report/output.c
  report/print.c report/setup.c report/svg.c report/table.c report/verdict.c
  turns/command.c turns/grow.c turns/load.c turns/read.c turns/threads.c turns/write.c
  contestant.c device.c fail.c help.c main.c meter.c operations.c options.c plan.c process.c
  random.c results.c schedule.c scratch.c value.c workloads.c)
if(TARGET ogive_command)
  add_dependencies(ogive-bench ogive_command)
endif()
target_include_directories(ogive-bench PRIVATE ${PROJECT_SOURCE_DIR} ${XXHASH_INCLUDE_DIRS})
target_compile_definitions(ogive-bench PRIVATE XXH_INLINE_ALL)

# RocksDB comes first, so that one from another prefix loads the libstdc++ and compressors it was
# built with before anything else loads the system's older ones. Its headers reach only its adapter.
target_link_libraries(ogive-bench PRIVATE $<LINK_ONLY:RocksDB::c> ogive::ogive PkgConfig::LMDB
                      PkgConfig::JANSSON PkgConfig::URING Threads::Threads m)
if(NOT RocksDB_INCLUDE_DIR IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
  set_property(SOURCE adapters/rocksdb.c PROPERTY COMPILE_OPTIONS -isystem ${RocksDB_INCLUDE_DIR})
endif()
set_property(SOURCE adapters/rocksdb.c PROPERTY COMPILE_DEFINITIONS
  BENCH_ROCKSDB_VERSION="${RocksDB_VERSION}" BENCH_ROCKSDB_CLOCK_CACHE=${RocksDB_CLOCK_CACHE}
  BENCH_ROCKSDB_IO_URING=${RocksDB_IO_URING})

set(build "$<CONFIG>, ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
if(OGIVE_SANITIZE)
  string(APPEND build ", with sanitizers")
endif()
set_property(SOURCE report/setup.c PROPERTY COMPILE_DEFINITIONS BENCH_BUILD="${build}")

if(WIREDTIGER_FOUND)
  target_sources(ogive-bench PRIVATE adapters/wiredtiger.c)
  target_compile_definitions(ogive-bench PRIVATE BENCH_WIREDTIGER)
  target_link_libraries(ogive-bench PRIVATE PkgConfig::WIREDTIGER)
endif()
