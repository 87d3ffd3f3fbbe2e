#!/usr/bin/env bash
# Uses the DLLs and the command under Wine, and compares what they give with Linux's, from build/.
# shellcheck source=../package/common.sh
. "$(dirname "$0")/../package/common.sh"
linux=$source/build/terrella
mingw=x86_64-w64-mingw32

quietly cmake --install "$build" --prefix installed
export WINEPATH=$work/installed/bin
windows() { wine installed/bin/terrella.exe "$@"; }

# Each DLL exports what the library does on Linux, and needs only Terrella's and those of Windows.
for name in terrella terrella-vulkan terrella-io; do
  $mingw-objdump -p "installed/bin/$name.dll" >headers
  diff <(sed -n "s/^lib$name\.so\.[0-9]* //p" "$record/symbols.txt") \
    <(grep -oP '^\t\[ *\d+\] \K[A-Za-z_]\w*$' headers) || fail "$name.dll exports other names"
  if grep 'DLL Name' headers | grep -Eiv ' (kernel32|msvcrt|shell32|advapi32|terrella)\.dll'; then
    fail "$name.dll needs these"
  fi
done

# The tests of the generators hold the bits. This is the path that users take.
awk 'BEGIN { srand(1); for (k = 0; k < 2000; k++) print rand() * 180 - 90 "," rand() * 360 - 180 }' >places.csv
same() { cmp <("$linux" "$@") <(windows "$@") && [[ $("$linux" "$@" | wc -l) -gt 100 ]]; }
for preset in earthlike moonlike island earthlike2 moonlike2 marslike; do
  same height $preset --points places.csv || fail "the heights of $preset differ"
done
same instances earthlike --near 45.5,-96.3 --within 60 || fail "the scatter of earthlike differs"
same instances earthlike2 --near 40,21.4 --within 200 || fail "the scatter of earthlike2 differs"

# A program of one's own, built with the installed package.
cmake_build "$source/examples" examples --toolchain "$source/cmake/windows/mingw.cmake" \
  -Dterrella_DIR="$work/installed/lib/cmake/terrella"
wine examples/vehicle.exe | tr -d '\r' >track.csv
judge vehicle track.csv "$linux"
wine examples/picture.exe 64
"$linux" render --size 64x36 -o linux.png
judge planet picture.png
judge alike picture.png linux.png

mkdir "Höhe 山"
echo '{"version": 1, "preset": "island", "props": [{"model": "builtin:rock:0", "instances": "ü.csv"}]}' >"Höhe 山/ñ.json"
printf 'x,y,scale\n0,-900,200\n' >"Höhe 山/ü.csv"
windows render 'Höhe 山\ñ.json' --size 64x36 -o 'Höhe 山\图.png'
"$linux" render "Höhe 山/ñ.json" --size 64x36 -o linux.png
judge alike "Höhe 山/图.png" linux.png

printf 'ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n10\n' >grid.asc
refused "need libgdal.dll, which cannot be loaded" windows info grid.asc
