#!/usr/bin/env bash
# The headers and the exported symbols keep to every release's record. ./dev api renews this version's.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
here=$source/tests/package

for header in "$source"/include/terrella/*.h; do
  # ISO C forbids a file with nothing in it but macros.
  printf '#include <terrella/%s>\nextern int something;\n' "${header##*/}" >alone
  for compiler in {gcc,clang}" -x c -std=c11" {g++,clang++}" -x c++ -std=c++17"; do
    $compiler -pedantic -Wall -Wextra -Wconversion -Werror -fsyntax-only -I "$source/include" alone ||
      fail "$header does not compile alone with $compiler"
  done
done

# As MSVC sees them: without GCC's macros, and after the words that windows.h takes.
printf '#include <terrella/%s>\n' "$source"/include/terrella/*.h | sed "s|$source/include/terrella/||" >all
echo 'trl_frame frame(void) { trl_frame made = TRL_INIT(trl_frame); return made; }' >>all
mkdir vulkan-only && ln -s /usr/include/{vulkan,vk_video} vulkan-only
for language in "c -std=c11" "c++ -std=c++14"; do
  # shellcheck disable=SC2086 # it is two words
  clang --target=x86_64-pc-windows-msvc -x $language -ffreestanding -pedantic -Wall -Wextra -Werror -fsyntax-only \
    -D{near,far,small,interface,IN,OUT,OPTIONAL,TEXT,ERROR,min,max,__attribute__}=@ -I "$source/include" -I vulkan-only all ||
    fail "the headers do not suit MSVC as $language"
done

"$here/symbols.sh" "$build" >exported
diff "$record/symbols.txt" exported || fail "the exported symbols are not those listed"
if grep -v ' trl_' exported; then fail "these symbols lack the prefix"; fi
diff <(grep -oP '^function \K\w+' "$record/api.txt" | sort) <(cut -d ' ' -f 2 exported | sort) ||
  fail "the functions that are declared are not those that are exported"

for release in "$here"/releases/*; do
  if grep -vxFf exported "$release/symbols.txt"; then fail "these symbols of ${release##*/} are gone"; fi
  "$here/api.py" check "$source/include" "$release/api.txt" || fail "the headers break with ${release##*/}"
done
cp "$record/api.txt" current.txt
"$here/api.py" write "$source/include" current.txt
diff "$record/api.txt" current.txt || fail "the headers have more than this version's record"

# The check itself lets growth pass, and nothing else.
check_after() {
  rm -rf include
  cp -r "$source/include" .
  sed -i "$1" include/terrella/*.h
  if diff -rq "$source/include" include >/dev/null; then fail "$1 changes nothing"; fi
  "$here/api.py" check include "$record/api.txt"
}
check_after 's/^} trl_world_desc;/double more; &/; s/^} trl_plan;/double more; &/; s/^} trl_relief;/, TRL_MORE &/'
refused "field trl_world_desc.seed was" check_after 's/ trl_relief relief;/double more; &/'
refused "trl_environment.more is new" check_after 's/bool shadows, ocean, atmosphere;/& bool more;/'
refused "struct trl_body was" check_after 's/^} trl_body;/double more; &/'
refused "enum TRL_ERROR_FILE was" check_after 's/TRL_ERROR_FILE = -3/TRL_ERROR_FILE = -30/'
refused "function trl_version was" check_after 's/trl_version(void)/trl_version(int)/'
refused "macro TRL_RAY_PROPS was" check_after 's/TRL_RAY_PROPS 1u/TRL_RAY_PROPS 2u/'
