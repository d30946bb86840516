ogive_layer(ogive_pager
  budget.c
  buffer.c
  checksum.c
  epoch.c
  file.c
  lru.c
  machine.c
  packed_pages.c
  page.c
  page_cache.c
  page_reader.c
  page_writer.c
  paged_file.c
  pager.c
  region.c
  status.c
  system_file_ops.c
  uring.c
  worker.c
)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(ogive_pager PRIVATE checksum_avx2.c)
  set_source_files_properties(checksum_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
