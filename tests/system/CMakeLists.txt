add_library(ogive_system_test_support STATIC bank.c denial.c workout.c)
target_link_libraries(ogive_system_test_support PUBLIC ogive_behaviour_support)

foreach(subject denial descriptors kill signals threads)
  ogive_test(system_${subject}_test SOURCES ${subject}_test.c LIBRARIES ogive_system_test_support)
endforeach()

# A sanitizer's own memory would drown what these measure, and unoptimised code would take minutes.
if(NOT OGIVE_SANITIZE AND CMAKE_BUILD_TYPE MATCHES "^Rel")
  foreach(subject footprint large_store)
    ogive_test(system_${subject}_test SOURCES ${subject}_test.c shaped_store.c
               LIBRARIES ogive_system_test_support)
  endforeach()
  set_tests_properties(system_large_store_test PROPERTIES COST 100) # the longest starts first
  if(OGIVE_BUILD_TOOLS)
    ogive_test(system_endless_input_test SOURCES endless_input_test.c
               LIBRARIES ogive_command_test_support)
  endif()
endif()
