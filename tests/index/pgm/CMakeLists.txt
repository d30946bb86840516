foreach(subject lookup size damage)
  ogive_test(pgm_${subject}_test SOURCES ${subject}_test.c built_index.c
             LIBRARIES ogive_pgm ogive_pager)
endforeach()
ogive_test(pgm_segment_fit_test SOURCES segment_fit_test.c LIBRARIES ogive_pgm ogive_pager)
