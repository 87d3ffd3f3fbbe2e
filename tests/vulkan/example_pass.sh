#!/usr/bin/env bash
# Adds the example pass of docs/architecture.md to a copy of the sources, builds the renderer, and sees
# that it darkens the corners of a picture.
#
#   example_pass.sh BUILD
# shellcheck source=../package/common.sh
. "$(dirname "$0")/../package/common.sh"

mkdir copy
cp -r "$source"/{CMakeLists.txt,cmake,include,src,cli} copy
mkdir copy/src/vulkan/vignette

# A block that starts with a file's name is that file. The block of additions is applied line by line.
(cd copy/src/vulkan && awk '
  function save(  k) { for (k = 1; k <= count; k++) print text[k] >edited; close(edited) }
  /^```/ { if (edited) save(); made = edited = ""; next }
  /^\/\* vignette\// { made = $2; next }
  made { print >made; next }
  /^--- / {
    if (edited) save()
    edited = $2
    for (count = 0; (getline line <edited) > 0;) text[++count] = line
    close(edited)
    next
  }
  edited && /^  / {
    for (at = 1; at <= count && text[at] != substr($0, 3); at++) {}
    if (at > count) { print edited " has no line " $0 >"/dev/stderr"; exit 1 }
  }
  edited && /^\+ / { text[at] = text[at] "\n" substr($0, 3) }' "$source/docs/architecture.md")

changed=$(diff -rq "$source/src" copy/src | grep -c differ || true)
((changed <= 4)) || fail "it changes $changed other files"
quietly "$source/tests/lint/layers.sh" copy

# Only the renderer is built, and it then takes the place of the real one.
quietly cmake -G Ninja -S copy -B built -DTERRELLA_IO=OFF -DTERRELLA_WERROR=ON -DCMAKE_BUILD_TYPE=None
quietly cmake --build built --parallel 2
echo '{"version": 1, "shadows": false}' >plain.json
view=(render plain.json --at "0,0,100000" --look "0,-90" --size 32x32)
quietly "$build/terrella" "${view[@]}" -o without.png
quietly env LD_PRELOAD="$PWD/built/libterrella-vulkan.so" "$build/terrella" "${view[@]}" --validate -o with.png
[[ ! -s log ]] || fail "it said: $(<log)"

green() { gdallocationinfo -valonly -b 2 "$@"; }
(($(green with.png 0 0) < $(green without.png 0 0) * 3 / 4)) || fail "the corner is not darker"
(($(green with.png 16 16) >= $(green without.png 16 16) - 2)) || fail "the middle is darker"
