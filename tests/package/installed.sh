#!/usr/bin/env bash
# Uses an installation, moved from where it was made, through pkg-config and find_package.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

quietly cmake --install "$build" --prefix first
mv first "moved"
use_prefix moved
[[ $(terrella --version) == "terrella $version" ]] || fail "the command does not find its libraries"
if readelf -d "$build/terrella" "$prefix/bin/terrella" "$lib"/*.so | grep -E 'PATH.*(\[:|::|:\])'; then
  fail "a binary looks for libraries in the working folder"
fi

for name in terrella terrella-vulkan terrella-io; do
  pkg-config --exact-version "$version" $name || fail "pkg-config has no $name $version"
done
# C++ must find the functions of all three under their C names.
cat >main.cpp <<'SOURCE'
#include <terrella/io.h>
#include <terrella/vulkan.h>
#include <cstdio>
int main() {
    trl_scene_desc desc = TRL_INIT(trl_scene_desc);
    desc.name = "moonlike";
    trl_scene *scene = nullptr;
    if (trl_scene_open(&desc, &scene, nullptr) != TRL_OK)
        return 1;
    std::printf("%s %.0f\n", trl_version(), trl_world_body(trl_scene_world(scene))->radius);
    trl_renderer_destroy(nullptr);
    trl_scene_close(scene);
}
SOURCE
read -ra flags <<<"$(pkg-config --cflags --libs terrella-vulkan terrella-io)"
c++ -std=c++17 -pedantic -Wall -Wextra -Werror main.cpp "${flags[@]}" -o main
[[ $(LD_LIBRARY_PATH=$lib ./main) == "$version 1737400" ]] || fail "the C++ program is wrong"

find_package() {
  printf 'cmake_minimum_required(VERSION 3.22)\nproject(user C)\nfind_package(terrella %s)\n' "$*" >CMakeLists.txt
  cmake -G Ninja -S . -B user -Uterrella_DIR
}
quietly find_package 1.0 REQUIRED COMPONENTS core vulkan io
grep -qx "terrella_DIR:PATH=$lib/cmake/terrella" user/CMakeCache.txt || fail "another Terrella was found"
refused "version: $version" find_package 0.1 REQUIRED
refused "version: $version" find_package "${version%%.*}.999" REQUIRED
refused "no component 'physics'" find_package REQUIRED COMPONENTS physics
