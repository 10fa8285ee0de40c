cmake_minimum_required(VERSION 3.21)
project(arcfast LANGUAGES CXX)

option(ARCFAST_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${ARCFAST_WERROR}>:-Werror>)
# Fused multiply-adds would make scores differ between processors in the last bit.
add_compile_options(-ffp-contract=off)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/*.cpp)
file(GLOB bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
list(REMOVE_ITEM sources ${bindings})

add_library(arcfast STATIC ${sources})
target_include_directories(arcfast PUBLIC cpp)
find_package(Threads REQUIRED)
target_link_libraries(arcfast PUBLIC Threads::Threads)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(pybind11 CONFIG REQUIRED)
pybind11_add_module(_core NO_EXTRAS ${bindings})
target_link_libraries(_core PRIVATE arcfast Python::NumPy)
# Indirect jumps, slow where they are hardened against speculation, would outweigh a small kernel.
target_compile_options(_core PRIVATE -fno-jump-tables $<$<PLATFORM_ID:Linux>:-fno-plt>)
install(TARGETS _core DESTINATION arcfast)
