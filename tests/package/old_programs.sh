#!/usr/bin/env bash
# A program that was built with an earlier release's headers prints what it did with that release.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

for program in "$source"/tests/package/releases/*/program.c; do
  release=$(dirname "$program")
  quietly cc -std=c11 -Wall -Wextra -Wconversion -Werror "$program" -o program -L "$build" -lterrella{-vulkan,-io,} -lm
  LD_LIBRARY_PATH=$build ./program >printed || fail "the program of ${release##*/} stops"
  diff "$release/expected.txt" printed || fail "the program of ${release##*/} prints something else"
done
