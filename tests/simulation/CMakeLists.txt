add_library(ogive_simulation STATIC aftermath.c allocator.c disk.c disk_ops.c ledger.c scheduler.c
            survivor.c workload.c)
target_link_libraries(ogive_simulation PUBLIC ogive_test_support ogive::static)

# Sanitizers are slow, so their builds try only every so many of the cuts and faults.
set(stride 1)
if(OGIVE_SANITIZE)
  set(stride 7)
endif()
target_compile_definitions(ogive_simulation PUBLIC SIM_STRIDE=${stride})

# The linker hands these to scheduler.c and allocator.c, so the library needs no hooks for tests.
foreach(function pthread_create pthread_join pthread_mutex_lock pthread_mutex_unlock
        pthread_cond_wait pthread_cond_timedwait pthread_cond_signal pthread_cond_broadcast
        nanosleep sched_yield sched_getaffinity clock_gettime getentropy malloc calloc realloc aligned_alloc strdup free mmap64 munmap)
  target_link_options(ogive_simulation PUBLIC LINKER:--wrap=${function})
endforeach()

foreach(subject fault full_disk group_commit missing_sync power_cut)
  ogive_test(simulation_${subject}_test SOURCES ${subject}_test.c LIBRARIES ogive_simulation)
endforeach()
