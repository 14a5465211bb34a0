# cmake -S . -B build -DCMAKE_PREFIX_PATH=/path/to/the/dist/folder && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(sward_examples C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
find_package(sward 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(meadow meadow.c)
target_link_libraries(meadow PRIVATE sward::sward)

add_executable(engine_loop engine_loop.cpp)
target_link_libraries(engine_loop PRIVATE sward::shared Threads::Threads)

configure_file(flora.toml flora.toml COPYONLY)
