add_library(ogive_pager_test_support STATIC test_pager.c)
target_link_libraries(ogive_pager_test_support PUBLIC ogive_test_support ogive::static)

foreach(subject budget cache faults fetch lru page)
  ogive_test(pager_${subject}_test SOURCES ${subject}_test.c LIBRARIES ogive_pager_test_support)
endforeach()
