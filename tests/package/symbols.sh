#!/usr/bin/env bash
# Lists what each library exports, under its soname.
#
#   symbols.sh BUILD
set -euo pipefail
for library in "$1"/libterrella{,-vulkan,-io}.so; do
  soname=$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')
  nm --dynamic --defined-only --just-symbols "$library" | LC_ALL=C sort | sed "s/^/$soname /"
done
