add_library(ogive_damage_support STATIC harm.c image.c reading.c salvaging.c sample.c)
target_link_libraries(ogive_damage_support PUBLIC ogive_behaviour_support)

foreach(subject check log salvage sweep)
  ogive_test(damage_${subject}_test SOURCES ${subject}_test.c LIBRARIES ogive_damage_support)
endforeach()
