add_subdirectory(behaviour)
ogive_test(engine_model_test SOURCES model_test.c model_check.c plain_map.c LIBRARIES ogive::static)
