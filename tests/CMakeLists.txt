pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# ogive_test(NAME SOURCES file... LIBRARIES target...): one cmocka program, run by ctest.
function(ogive_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${TEST_SOURCES})
  target_link_libraries(${name} PRIVATE ogive_test_support ${TEST_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(support)
add_subdirectory(pager)
add_subdirectory(index/pgm)
add_subdirectory(index/filter)
add_subdirectory(engine)
if(OGIVE_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
