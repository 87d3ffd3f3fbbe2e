#!/usr/bin/env bash
# On a system that it does not know, ./dev says what to do. Its package tools are stand-ins here.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

mkdir tools
ln -s "$(command -v bash)" "$(command -v cat)" "$(command -v dirname)" "$(command -v env)" tools
stand_in() {
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"tools/$1"
  chmod +x "tools/$1"
}
deps() { env PATH="$PWD/tools" "$@" "$source/dev" deps; }

refused "has no apt" deps
refused "TERRELLA_NO_INSTALL=1" deps
deps TERRELLA_NO_INSTALL=1

# Like Ubuntu 22.04, which has no glslc.
stand_in sudo 'exec "$@"'
stand_in dpkg-query 'exit 1'
stand_in apt-get "echo \"\$*\" >>'$PWD/asked'"
# shellcheck disable=SC2016
stand_in apt-cache '[[ $2 != glslc ]] && echo "Package: $2"'
refused "no package named: glslc" deps
if grep install asked; then fail "it tried to install all the same"; fi

stand_in apt-cache 'echo Package'
deps
grep -q 'install .*glslc' asked || fail "it did not install what is missing"
