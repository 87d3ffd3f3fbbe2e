#!/usr/bin/env bash
# Builds libraries for Windows from Debian's source packages, as archives in build/windows-libraries.
# Each is built once.
#
#   libraries.sh NAME...    each is one of the build_ functions below
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
prefix=$(realpath -m "$here/../../build/windows-libraries")
mingw=x86_64-w64-mingw32
mkdir -p "$prefix"/{include,lib/pkgconfig,built,sources/lists/partial}
cd "$prefix/sources"

# Apt gets lists of its own, from the machine's own mirrors, so that nothing in /etc changes.
apt_here() {
  apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User=root "$@"
}

# Unpacks a source package, and enters it.
enter_source() {
  if [[ ! -s sources.list ]]; then
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
      'Origin: Debian' 'Identifier: Packages' | sort -u >sources.list
  fi
  apt_here update
  rm -rf "$1"-*/
  apt_here source "$1"
  cd "$1"-*/
}

with_cmake() {
  cmake -S . -B for-windows -G Ninja --toolchain "$here/mingw.cmake" --install-prefix "$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF "$@"
  cmake --build for-windows --target install
}

# with_compiler NAME ARGUMENT... makes libNAME.a of some C files.
with_compiler() {
  $mingw-gcc -O2 -c "${@:2}"
  $mingw-ar rcs "$prefix/lib/lib$1.a" ./*.o
}

# describe MODULE LIBRARY [FLAG] writes a file for pkg-config.
describe() {
  printf 'Name: %s\nDescription: %s\nVersion: 1\nCflags: -I%s %s\nLibs: -L%s -l%s\n' \
    "$1" "$1" "$prefix/include" "${3:-}" "$prefix/lib" "$2" >"$prefix/lib/pkgconfig/$1.pc"
}

build_meshoptimizer() {
  enter_source meshoptimizer
  with_cmake
}
# These headers are the same on every system.
build_vulkan() { ln -sfn /usr/include/{vulkan,vk_video} "$prefix/include"; }

# The rest are for terrella-io, the command and the tests.
build_cmocka() {
  enter_source cmocka
  with_cmake -DWITH_EXAMPLES=OFF -DPICKY_DEVELOPER=OFF -DCMAKE_SHARED_LINKER_FLAGS=-static
  describe cmocka cmocka
}
build_png() {
  enter_source libpng1.6
  with_cmake -DPNG_SHARED=OFF -DPNG_EXECUTABLES=OFF -DPNG_TESTS=OFF
  cp /usr/$mingw/lib/libz.a "$prefix/lib" # so that it is taken before the DLL
  describe libpng "png16 -lz"
}
build_jpeg() {
  enter_source libjpeg-turbo
  with_cmake -DENABLE_SHARED=OFF -DWITH_{SIMD,TURBOJPEG}=OFF
}
build_jansson() {
  enter_source jansson
  with_cmake -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
}
build_draco() {
  enter_source draco
  with_cmake -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG
}
build_deflate() {
  enter_source libdeflate
  with_compiler deflate -I. lib/*.c lib/x86/*.c
  cp libdeflate.h "$prefix/include"
  describe libdeflate deflate
}
build_csv() {
  enter_source libcsv
  with_compiler csv libcsv.c
  cp csv.h "$prefix/include"
}
build_erfa() {
  enter_source erfa
  rm src/{t_erfa_c*,erfaversion}.c
  with_compiler erfa src/*.c
  cp src/erfa{,m,extra}.h "$prefix/include"
  describe erfa erfa
}

# Terrella opens these at their first use, so their headers and their DLLs' names are all that it takes
# to build it. What needs one then fails with an error that names it.
build_optional() {
  local include=$prefix/include
  ln -sfn /usr/include/{gdal,assimp,OpenEXR,Imath,GLFW,stb,geos,geos_c.h,sqlite3.h} "$include"
  ln -sfn /usr/include/*-linux-gnu/curl "$include"
  while read -r module library flags; do
    printf 'LIBRARY lib%s.dll\nEXPORTS\nunused\n' "$library" >"$library.def"
    $mingw-dlltool --input-def "$library.def" --output-lib "$prefix/lib/lib$library.dll.a"
    describe "$module" "$library" "$flags"
  done <<LIST
gdal gdal -I$include/gdal
assimp assimp
OpenEXR OpenEXRCore -I$include/OpenEXR -I$include/Imath
geos geos_c
libcurl curl
sqlite3 sqlite3
glfw3 glfw3
LIST
}

if [[ $1 == --only ]]; then
  "build_$2"
  exit
fi
for name in "$@"; do
  [[ ! -e $prefix/built/$name ]] || continue
  echo "Building $name for Windows"
  "$here/libraries.sh" --only "$name" >"$name.log" 2>&1 || { tail -n 30 "$name.log" >&2 && exit 1; }
  touch "$prefix/built/$name"
done
