foreach(name filter_test filter_size_test filter_damage_test)
  ogive_test(${name} SOURCES ${name}.c built_filter.c LIBRARIES ogive_filter ogive_pgm ogive_pager)
endforeach()
ogive_test(filter_parts_test SOURCES filter_parts_test.c
           LIBRARIES ogive_filter ogive_pgm ogive_pager)
