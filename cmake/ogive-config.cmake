# Defines ogive::ogive, the shared library, and ogive::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/ogive-targets.cmake)
