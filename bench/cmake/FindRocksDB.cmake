# Finds RocksDB's shared library and its C header, and nothing else that shares their prefix.
# RocksDB_ROOT names a prefix other than the system's. Gives the target RocksDB::c, and
#   RocksDB_VERSION
#   RocksDB_CLOCK_CACHE  1 if the C API can make a clock cache, or else 0
#   RocksDB_IO_URING     1 if the library was built with io_uring, or else 0

# Not cached, so that a change of RocksDB_ROOT takes effect in an existing build folder.
find_path(RocksDB_INCLUDE_DIR rocksdb/c.h NO_CACHE)
find_library(RocksDB_LIBRARY librocksdb.so NO_CACHE)

if(RocksDB_INCLUDE_DIR AND RocksDB_LIBRARY)
  file(STRINGS ${RocksDB_INCLUDE_DIR}/rocksdb/version.h parts
       REGEX "^#define ROCKSDB_(MAJOR|MINOR|PATCH) ")
  string(REGEX MATCHALL "[0-9]+" parts "${parts}")
  list(JOIN parts "." RocksDB_VERSION)

  function(rocksdb_mentions result symbol)
    file(STRINGS ${RocksDB_LIBRARY} found REGEX "^${symbol}" LIMIT_COUNT 1)
    list(LENGTH found count)
    set(${result} ${count} PARENT_SCOPE)
  endfunction()
  rocksdb_mentions(RocksDB_CLOCK_CACHE rocksdb_cache_create_hyper_clock)
  rocksdb_mentions(RocksDB_IO_URING io_uring_queue_init)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(RocksDB REQUIRED_VARS RocksDB_LIBRARY RocksDB_INCLUDE_DIR
                                  VERSION_VAR RocksDB_VERSION
                                  REASON_FAILURE_MESSAGE "Install librocksdb-dev or set RocksDB_ROOT")

if(RocksDB_FOUND AND NOT TARGET RocksDB::c)
  add_library(RocksDB::c SHARED IMPORTED)
  set_target_properties(RocksDB::c PROPERTIES IMPORTED_LOCATION ${RocksDB_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${RocksDB_INCLUDE_DIR})
endif()
