add_library(ogive_behaviour_support STATIC outside.c store.c)
target_link_libraries(ogive_behaviour_support PUBLIC ogive_test_support ogive::static)

foreach(subject arguments bulk cursor durability handles large_values memory reads rows spaces
                threads txn)
  ogive_test(behaviour_${subject}_test SOURCES ${subject}_test.c LIBRARIES ogive_behaviour_support)
endforeach()
