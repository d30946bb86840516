add_library(ogive_test_support STATIC key_sets.c random.c scratch.c)
target_link_libraries(ogive_test_support PUBLIC ogive_internal PkgConfig::CMOCKA)
