#!/usr/bin/env bash
# Builds the core alone, where CMake can find nothing but meshoptimizer, and uses it.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
mkdir -p sparse/include sparse/lib
ln -s "$(cached MESHOPTIMIZER_LIBRARY)" sparse/lib
ln -s "$(cached MESHOPTIMIZER_INCLUDE_DIR)/meshoptimizer.h" sparse/include
only_in() {
  blinkers=(-DCMAKE_FIND_ROOT_PATH="$work" -DCMAKE_PREFIX_PATH="$work/$1" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
    -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}"=ONLY")
}

only_in sparse
refused VULKAN_INCLUDE_DIR cmake -G Ninja -S "$source" -B whole "${blinkers[@]}"
cmake_build "$source" core "${blinkers[@]}" -DTERRELLA_VULKAN=OFF -DTERRELLA_IO=OFF -DTERRELLA_WERROR=ON \
  -DCMAKE_BUILD_TYPE=Debug
# The compiler still sees the system's headers, so ask it which it read.
ninja -C core -t deps | grep '^    ' | sed "s#$source##; s#$work##" | sort -u >headers
grep -q meshoptimizer.h headers || fail "the list of headers is incomplete"
if grep -E 'vulkan|gdal|assimp|GLFW|jansson|png\.h|jpeg|csv\.h' headers; then fail "the core reads these headers"; fi

quietly cmake --install core --prefix alone
use_prefix alone
if { strings "$lib/libterrella.so" && ldd "$lib/libterrella.so"; } | grep -E 'lib(vulkan|gdal|assimp|glfw)'; then
  fail "the core names these libraries"
fi
only_in alone
cmake_build "$source/examples" examples "${blinkers[@]}"
examples/vehicle >track.csv
judge vehicle track.csv "$build/terrella"

printf 'cmake_minimum_required(VERSION 3.22)\nproject(user NONE)\nfind_package(terrella REQUIRED vulkan)\n' >CMakeLists.txt
refused "no component 'vulkan'" cmake -G Ninja -S . -B user -Dterrella_DIR="$lib/cmake/terrella"
