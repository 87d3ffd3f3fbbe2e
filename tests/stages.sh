#!/usr/bin/env bash
# The checks of ./dev test. Each configuration is built once, and each slow test runs once.
#
#   tests/stages.sh [STAGE...]
#
#   release   GCC: the packages, the manual, the quick tests, and those of what shaders compute
#   address   Clang, with AddressSanitizer and UBSan: every other test program, the quick
#             ones again, and the fuzzers
#   thread    Clang, with ThreadSanitizer: the tests of the workers
#   newer     GCC, with unsigned char: every test program, on conda-forge's newest libraries and
#             software driver. It runs only when it is named
#   windows   MinGW: the core's tests under Wine, and the command beside Linux's. It runs only when it is named
#   lint      clang-format, clang-tidy, shellcheck, ruff, mypy, and the direction of includes
set -euo pipefail
cd "$(dirname "$0")/.."
cores=$(nproc)

# The software driver takes seconds to compile the shaders, so tests share the result.
export MESA_SHADER_CACHE_DIR=$PWD/build/shader-cache
# So does glslc.
export SPIRV_CACHE=$PWD/build/spirv-cache PATH=$PWD/tests/cached:$PATH
# The wheel is compiled from the same sources with the same flags as the release stage.
export CCACHE_DIR=$PWD/build/ccache CCACHE_BASEDIR=$PWD

configure() {
  cmake -S . -B "$1" -G Ninja --log-level=WARNING -DTERRELLA_TESTS=ON -DTERRELLA_WERROR=ON \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"
}
quick_linker=(-DCMAKE_{EXE,SHARED}_LINKER_FLAGS=-fuse-ld=lld)
configure_address() {
  configure build/address -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O2 \
    -DTERRELLA_SANITIZE=address -DTERRELLA_FUZZ=ON "${quick_linker[@]}"
}
make_targets() { ninja -C "$1" --quiet -k 0 -j "$cores" "${@:2}"; }
run_tests() { ctest --test-dir "$1" --output-on-failure --no-tests=error --timeout 600 -j "$cores" "${@:2}"; }

release() {
  configure build -DCMAKE_C_COMPILER_LAUNCHER=ccache
  make_targets build
  run_tests build --label-exclude slow
}

address() {
  configure_address
  make_targets build/address
  run_tests build/address --label-exclude shaders
}

thread() {
  configure build/thread -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 \
    -DTERRELLA_SANITIZE=thread "${quick_linker[@]}"
  make_targets build/thread worker-tests
  run_tests build/thread --label-regex workers
}

# configure_conda NAME PACKAGE... installs them from conda-forge, unless that has been done, and sets up
# build/NAME and this shell to use them.
configure_conda() {
  local prefix=${TERRELLA_NEWER:-$PWD/build/conda}/$1
  if [[ $(cat "$prefix/asked-for" 2>/dev/null) != "${*:2}" ]]; then
    command -v micromamba >/dev/null || { echo "The stage newer needs micromamba on the PATH" >&2 && exit 1; }
    micromamba create --yes --prefix "$prefix" --override-channels -c conda-forge "${@:2}" >/dev/null
    echo "${*:2}" >"$prefix/asked-for"
  fi
  export GDAL_DATA=$prefix/share/gdal GDAL_DRIVER_PATH=$prefix/lib/gdalplugins PROJ_DATA=$prefix/share/proj
  export VK_DRIVER_FILES=$prefix/share/vulkan/icd.d VK_LAYER_PATH=$prefix/share/vulkan/explicit_layer.d
  # An old-style RPATH also serves what is loaded later, and leaves the tools that tests run alone.
  configure "build/$1" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_{C,CXX}_FLAGS=-funsigned-char \
    -DCMAKE_{EXE,SHARED}_LINKER_FLAGS="-L$prefix/lib -Wl,--disable-new-dtags,-rpath,$prefix/lib"
}
newest=('assimp>=6' 'meshoptimizer>=1' draco openexr zlib 'mesa-lavapipe>=26' 'vulkan-validation-layers>=1.4' libvulkan-loader)
configure_newer() { configure_conda newer 'libgdal-core>=3.12' libgdal-{netcdf,hdf4,hdf5,jp2openjpeg} "${newest[@]}"; }
# GDAL's plugins can lag behind it, and some users lack them, so the newest is also tried alone.
configure_bare_gdal() { configure_conda bare-gdal 'libgdal-core>=3.13' "${newest[@]}"; }

# The packages, the manual and the window are Debian's, and are left out.
newer() {
  configure_newer
  make_targets build/newer
  run_tests build/newer --exclude-regex '^(package-|manual$|cli-view$)'
  configure_bare_gdal
  make_targets build/bare-gdal
  run_tests build/bare-gdal --tests-regex '^(io-|cli-)' --exclude-regex '^cli-view$'
}

windows() {
  configure build
  make_targets build terrella-cli
  cmake/windows/libraries.sh meshoptimizer vulkan cmocka png jpeg jansson deflate csv erfa draco optional
  cmake --preset windows -B build/windows-tests --log-level=WARNING -DTERRELLA_{IO,TESTS,WERROR}=ON
  make_targets build/windows-tests
  export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
  export WINEPATH=$PWD/build/windows-libraries/bin # for cmocka.dll
  xvfb-run -a tests/windows/under_wine.sh ctest --test-dir build/windows-tests --output-on-failure \
    --no-tests=error --timeout 600 -j "$cores"
}

lint() {
  local folders=(include src cli python tests examples bench/drivers/*.c)
  ./dev format --dry-run --Werror
  PATH=build/python/bin:$PATH ruff check --quiet --no-cache
  PATH=build/python/bin:$PATH ruff format --quiet --no-cache --check python tests/python tests/cli/schema_test.py examples/python bench/*.py docs/gallery/*.py
  PATH=build/python/bin:$PATH mypy --no-error-summary
  tests/lint/layers.sh
  tests/lint/layers_refuses.sh
  grep -rlZ --exclude-dir=node_modules '^#!/usr/bin/env bash' dev .ci cmake bench docs tests | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
  # The analyser tries unvisited code first, and spends most of its default 225,000 steps a function
  # going over it again. It gets one file a run, as it misjudges va_list in any after the first.
  find "${folders[@]}" \( -name '*.c' -o -name '*.cpp' \) -not -path '*/windows/*' -print0 |
    xargs -0 -P "$cores" -n 1 clang-tidy -p build/address --quiet \
      --extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=50000} 2> >(grep -Ev 'warnings? generated' >&2)
  # What only Windows compiles is read with MinGW's headers.
  printf '%s\0' src/base/windows/*.c tests/windows/*.c |
    xargs -0 -P "$cores" -I FILE clang-tidy --quiet FILE -- --target=x86_64-w64-mingw32 -std=c11 -D_GNU_SOURCE \
      -Wall -Wextra -Wconversion -Werror -I{include,src,tests} -idirafter /usr/include \
      2> >(grep -Ev 'warnings? generated' >&2)
}

if [[ ${1:-} == --only ]]; then
  TIMEFORMAT="== $2: %0R s, and of processor time %0U + %0S s"
  time "$2"
  exit
fi

(($#)) || set -- lint release address thread
failed=()
for stage in "$@"; do
  [[ $stage =~ ^(lint|release|address|thread|newer|windows)$ ]] || { echo "There is no stage $stage" >&2 && exit 2; }
done

# The lint runs behind the rest, in whatever time they leave a core idle.
if [[ " $* " == *" lint "* ]]; then
  configure_address
  # Ninja's own list of what must be generated, the examples' shaders too.
  ninja -C build/address -t targets rule CUSTOM_COMMAND | grep -oP '^[^/].*\.(inc|h)$' |
    xargs ninja -C build/address --quiet
  nice -n 19 "$0" --only lint >build/lint.log 2>&1 &
  linter=$!
fi
for stage in "$@"; do
  [[ $stage == lint ]] || "$0" --only "$stage" || failed+=("$stage")
done
if [[ ${linter:-} ]]; then
  wait "$linter" || failed+=(lint)
  cat build/lint.log
fi
((${#failed[@]} == 0)) || { echo "FAILED: ${failed[*]}" >&2 && exit 1; }
echo "Passed $* in $SECONDS s"
