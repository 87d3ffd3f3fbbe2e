#!/usr/bin/env bash
# Uses an installation, moved from where it was made, as an outsider would.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/prefix"
cd "$work"
lib=$(dirname "$(find prefix -name libterrella.so -print -quit)")
export PKG_CONFIG_PATH=$work/$lib/pkgconfig

echo '{"version": 1, "radius": 6371000, "shadows": false}' >bare.json
prefix/bin/terrella render bare.json --size 64x36 -o bare.png
test -s bare.png

read -ra flags <<<"$(pkg-config --cflags --libs terrella-vulkan terrella-io)"
cc -std=c11 -Wall -Wextra -Werror "$source/examples/own_source.c" "${flags[@]}" -lm -o own_source
LD_LIBRARY_PATH=$work/$lib ./own_source | grep -F "floor is at 900.0 m"
test -s volcano.png

# The headers are C++ too, the libraries export only their own names, and the core stands alone.
printf '#include <terrella/io.h>\n#include <terrella/vulkan.h>\ntrl_frame f = TRL_INIT(trl_frame);\n' |
  c++ -std=c++17 -Wall -Wextra -Werror -fsyntax-only -I prefix/include -x c++ -
if nm -D --defined-only -j "$lib"/*.so | grep -v '^trl_'; then exit 1; fi
if ldd "$lib/libterrella.so" | grep -E 'vulkan|gdal|assimp'; then exit 1; fi
