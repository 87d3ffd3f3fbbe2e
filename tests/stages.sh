#!/usr/bin/env bash
# The checks of ./dev test. Each configuration is built once, and each slow test runs once.
#
#   tests/stages.sh [STAGE...]
#
#   release   GCC: the packages, the manual, and the quick tests
#   address   Clang, with AddressSanitizer and UBSan: every test program, and the fuzzers
#   thread    Clang, with ThreadSanitizer: the tests of the workers
#   newer     GCC, with unsigned char: every test program, on conda-forge's newest libraries and
#             software driver. It runs only when it is named
#   lint      clang-format, clang-tidy, shellcheck, and the direction of includes
set -euo pipefail
cd "$(dirname "$0")/.."
cores=$(nproc)

# The software driver takes seconds to compile the shaders, so tests share the result.
export MESA_SHADER_CACHE_DIR=$PWD/build/shader-cache

configure() {
  cmake -S . -B "$1" -G Ninja --log-level=WARNING -DTERRELLA_TESTS=ON -DTERRELLA_WERROR=ON \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"
}
configure_address() {
  configure build/address -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O2 \
    -DTERRELLA_SANITIZE=address -DTERRELLA_FUZZ=ON
}
make_targets() { ninja -C "$1" --quiet -k 0 -j "$cores" "${@:2}"; }
run_tests() { ctest --test-dir "$1" --output-on-failure --no-tests=error --timeout 600 -j "$cores" "${@:2}"; }

release() {
  configure build
  make_targets build
  run_tests build --label-exclude slow
}

address() {
  configure_address
  make_targets build/address
  run_tests build/address
}

thread() {
  configure build/thread -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 \
    -DTERRELLA_SANITIZE=thread
  make_targets build/thread worker-tests
  run_tests build/thread --label-regex workers
}

# environment FOLDER PACKAGE... installs them there from conda-forge, unless that has been done.
environment() {
  [[ $(cat "$1/asked-for" 2>/dev/null) != "${*:2}" ]] || return 0
  command -v micromamba >/dev/null || { echo "The stage newer needs micromamba on the PATH" >&2 && return 1; }
  micromamba create --yes --quiet --prefix "$1" --override-channels -c conda-forge "${@:2}"
  echo "${*:2}" >"$1/asked-for"
}

# The newest GDAL and the newest Mesa cannot be solved together, so each has an environment.
configure_newer() {
  local home=${TERRELLA_NEWER:-$PWD/build/conda}
  local libraries=$home/libraries driver=$home/driver
  environment "$libraries" 'libgdal-core>=3.13' libgdal-{netcdf,hdf4,hdf5,jp2openjpeg} 'assimp>=6' \
    'meshoptimizer>=1' draco openexr zlib
  environment "$driver" 'mesa-lavapipe>=26' 'vulkan-validation-layers>=1.4' libvulkan-loader
  export GDAL_DATA=$libraries/share/gdal GDAL_DRIVER_PATH=$libraries/lib/gdalplugins
  export PROJ_DATA=$libraries/share/proj
  export VK_DRIVER_FILES=$driver/share/vulkan/icd.d VK_LAYER_PATH=$driver/share/vulkan/explicit_layer.d
  # An old-style RPATH also serves what is loaded later, and leaves the tools that tests run alone.
  local link="-L$libraries/lib -Wl,--disable-new-dtags,-rpath,$libraries/lib:$driver/lib"
  configure build/newer -DCMAKE_PREFIX_PATH="$libraries" -DCMAKE_{C,CXX}_FLAGS=-funsigned-char \
    -DCMAKE_{EXE,SHARED}_LINKER_FLAGS="$link"
}

newer() {
  configure_newer
  make_targets build/newer
  # The packages and the manual are Debian's.
  run_tests build/newer --exclude-regex '^(package-|manual$|cli-view$)'
}

lint() {
  local folders=(include src cli tests examples)
  ./dev format --dry-run --Werror
  tests/lint/layers.sh
  tests/lint/layers_refuses.sh
  grep -rlZ '^#!/usr/bin/env bash' dev .ci bench docs tests | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
  # The analyser tries unvisited code first, and spends most of its default 225,000 steps a function
  # going over it again. It gets one file a run, as it misjudges va_list in any after the first.
  find "${folders[@]}" \( -name '*.c' -o -name '*.cpp' \) -print0 |
    xargs -0 -P "$cores" -n 1 clang-tidy -p build/address --quiet \
      --extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=50000} 2> >(grep -Ev 'warnings? generated' >&2)
}

if [[ ${1:-} == --only ]]; then
  TIMEFORMAT="== $2: %0R s, and of processor time %0U + %0S s"
  time "$2"
  exit
fi

(($#)) || set -- lint release address thread
failed=()
for stage in "$@"; do
  [[ $stage =~ ^(lint|release|address|thread|newer)$ ]] || { echo "There is no stage $stage" >&2 && exit 2; }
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
