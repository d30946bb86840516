ogive_layer(ogive_engine
  background/filter_loader.c
  background/flush.c
  background/kept_log.c
  background/merge.c
  background/merge_job.c
  background/merge_policy.c
  background/merge_room.c
  background/upkeep.c
  background/value_sweep.c
  attach.c
  backup.c
  bulk.c
  check.c
  cursor.c
  db.c
  format.c
  get.c
  log/batch.c
  log/log.c
  log/log_replay.c
  memory_shares.c
  memtable/erasures.c
  memtable/key_sort.c
  memtable/memtable.c
  memtable/memtable_order.c
  memtable/memtable_paging.c
  memtable/memtable_source.c
  new_store.c
  open.c
  options.c
  read/find.c
  read/large_values.c
  read/lookup.c
  read/row_cache.c
  recovery.c
  rows/merger.c
  run/data_page.c
  run/data_page_builder.c
  run/erasure_reader.c run/run.c
  run/run_check.c
  run/run_copy.c
  run/run_file.c
  run/run_file_writer.c
  run/run_merge.c
  run/run_sharing.c
  run/run_source.c
  run/run_split.c
  run/run_writer.c
  run/value_file.c
  run/value_set.c
  run/value_writer.c
  salvage/inventory.c
  salvage/log_rescue.c
  salvage/losses.c
  salvage/readable_rows.c
  salvage/readable_source.c
  salvage/salvage.c
  salvage/space_rescue.c
  space.c
  stats.c
  store_folder.c
  txn.c
  version/manifest.c
  version/version_check.c
  version/store_lock.c
  version/version.c
  version/view.c
  write/admission.c
  write/churn.c
  write/commit.c
  write/disk_reserve.c
  write/conflict.c
  write/install.c
  write/memtable_run.c
  write/new_runs.c
  write/write_set.c
)
target_compile_definitions(ogive_engine PRIVATE OGIVE_VERSION="${PROJECT_VERSION}")

foreach(form shared static)
  string(TOUPPER ${form} type)
  add_library(ogive_${form} ${type} $<TARGET_OBJECTS:ogive_engine> $<TARGET_OBJECTS:ogive_filter>
              $<TARGET_OBJECTS:ogive_pgm> $<TARGET_OBJECTS:ogive_pager>)
  target_include_directories(ogive_${form} PUBLIC
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(ogive_${form} PRIVATE "$<BUILD_INTERFACE:PkgConfig::URING;PkgConfig::LZ4>"
                        "$<INSTALL_INTERFACE:uring;lz4>" Threads::Threads)
  set_target_properties(ogive_${form} PROPERTIES OUTPUT_NAME ogive
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
set_target_properties(ogive_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                      EXPORT_NAME ogive)
set_target_properties(ogive_static PROPERTIES EXPORT_NAME static)
# Threads that have used a store run a destructor of ours when they exit, so we cannot be unloaded.
target_link_options(ogive_shared PRIVATE LINKER:-z,nodelete)
add_library(ogive::ogive ALIAS ogive_shared)
add_library(ogive::static ALIAS ogive_static)
