# shellcheck shell=bash
# Sourced by each package test. It leaves the test in an empty folder outside the checkout.
#
#   TEST.sh BUILD
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export XDG_CACHE_HOME=$work/cache
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
# The API and the symbols of this version.
# shellcheck disable=SC2034 # tests use it
record=$source/tests/package/releases/${version%.*}

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

quietly() { "$@" >"$work/log" 2>&1 || fail "$* said: $(<"$work/log")"; }

# refused WORDS COMMAND...: it must fail, and say these words.
refused() {
  if "${@:2}" >"$work/log" 2>&1; then fail "${*:2} did not fail"; fi
  grep -qF -- "$1" "$work/log" || fail "${*:2} did not say '$1' but: $(<"$work/log")"
}

# cmake_build SOURCE FOLDER [FLAG...]
cmake_build() {
  quietly cmake -G Ninja -S "$1" -B "$2" "${@:3}"
  quietly cmake --build "$2" --parallel 2
}

# Makes a repository of the files as they are now, committed or not.
snapshot_to() {
  local git=(git -C "$source" --git-dir="$work/$1" --work-tree=. -c user.name=test -c user.email=test)
  git init -q --bare --initial-branch main "$1"
  "${git[@]}" add --all
  "${git[@]}" commit -qm Snapshot
}

# Makes the installation at this prefix the one that programs and compilers find.
use_prefix() {
  prefix=$work/$1
  # shellcheck disable=SC2034 # tests use it
  lib=$(dirname "$(find "$prefix" -name libterrella.so)")
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_PATH
  PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name terrella.pc)")
}

judge() { /usr/bin/python3 "$source/tests/package/judge.py" "$@"; }
