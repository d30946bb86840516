cmake_minimum_required(VERSION 3.21)
project(ogive VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "An embedded, ordered key-value store for data larger than memory")

option(OGIVE_BUILD_TOOLS "Build the ogive command" ${PROJECT_IS_TOP_LEVEL})
option(OGIVE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(OGIVE_BUILD_BENCH "Build the benchmark" OFF)
option(OGIVE_WERROR "Treat compiler warnings as errors" OFF)
option(OGIVE_FUZZ "Instrument for libFuzzer and link its targets; see scripts/fuzz" OFF)
set(OGIVE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O3) # the parent project's build type is not ours to set
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(OGIVE_WERROR)
  add_compile_options(-Werror)
endif()
if(OGIVE_SANITIZE)
  add_compile_options(-fsanitize=${OGIVE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${OGIVE_SANITIZE})
endif()
if(OGIVE_FUZZ)
  # The depth of the stack varies with its address, and would make each pass differ.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth
                      -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/unguided.txt)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(URING REQUIRED IMPORTED_TARGET liburing)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(XXHASH REQUIRED libxxhash>=0.8)

# What code inside the library, and its tests, compile and link with.
add_library(ogive_internal INTERFACE)
target_include_directories(ogive_internal INTERFACE ${PROJECT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/engine/include ${XXHASH_INCLUDE_DIRS})
target_compile_definitions(ogive_internal INTERFACE XXH_INLINE_ALL)
target_link_libraries(ogive_internal INTERFACE PkgConfig::URING PkgConfig::LZ4 Threads::Threads)

# One layer of the library, compiled once for both its shared and its static form.
function(ogive_layer name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PUBLIC ogive_internal)
  # Pairing the fields of a slice into vectors defeats store forwarding all along the read path.
  target_compile_options(${name} PRIVATE -fno-tree-slp-vectorize)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

add_subdirectory(pager)
add_subdirectory(index/pgm)
add_subdirectory(index/filter)
add_subdirectory(engine)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(OGIVE_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(OGIVE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(OGIVE_BUILD_BENCH)
  add_subdirectory(bench)
endif()
