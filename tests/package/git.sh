#!/usr/bin/env bash
# Builds the manual's FetchContent project with Clang, from a git URL, and draws the default planet.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

snapshot_to terrella.git

mkdir game
cp "$source/examples/picture.c" game/main.c
awk -v RS='```' '/^cmake\n.*FetchContent_Declare/ { print substr($0, 7) }' "$source/docs/install.md" >game/CMakeLists.txt
CC=clang cmake_build game built -DTERRELLA_URL="file://$work/terrella.git" -DTERRELLA_WERROR=ON
built/game 64
judge planet picture.png
