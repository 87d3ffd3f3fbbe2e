#!/usr/bin/env bash
# Checks the direction of includes, and the other rules that keep the folders apart.
# docs/architecture.md gives the reasons.
#
#   layers.sh [ROOT]
set -euo pipefail
cd "${1:-$(dirname "$0")/../..}"

# A folder may include only itself and those before it in its line. A new part of the renderer need
# not be listed: it lies after shot and before picture, wherever its includes make no circle.
core="src/base src/layers src/rivers src/surface src/terrain src/props src/rays src/sky src/world src/lidar"
parts="gpu shot lens models ground props raster air horizon light water picture"
orders=("$core src/vulkan/${parts// / src/vulkan/} src/vulkan"
  "src/base $(echo src/io/{common,gdal,pictures,rasters,tiles,sources,vectors,models,tables,sky,scenes,datasets})"
  "src/base src/base/posix" "src/base src/base/windows"
  "src/base cli/common cli/commands cli/viewer cli/bench cli")
for folder in src/vulkan/*/; do
  folder=${folder%/}
  [[ " ${orders[0]} " == *" $folder "* ]] || orders+=("$core src/vulkan/gpu src/vulkan/shot $folder src/vulkan/picture src/vulkan")
done

status=0
# Prints each line of its input with a reason, and fails if there is one.
refuse() { ! sed "s|\$|: $1|" | grep .; }

# A line for each use of one folder by another: the file, its folder and the other. A shader's use of
# a part's constants counts too.
uses() {
  grep -rHoP '^#include "\K[^"]+/(?=[^/"]+")' src cli |
    grep -v '^src/vulkan/shot/frame_types.h:' |
    sed -E 's|^(src/.*):|\1 src/|; s|^(cli/.*):base/|\1 src/base/|; s|^(cli/.*):|\1 cli/|'
  grep -rHoP '\bframe\.\K\w+(?=\.)' src/vulkan --include='*.glsl' --include='*.comp' \
    --include='*.vert' --include='*.frag' | sed 's|:| src/vulkan/|'
}
edges=$(uses | sed -E 's|/$||; s|^(\S+)/([^/ ]+) |\1/\2 \1 |' | sort -u)

awk -v orders="$(printf '%s\n' "${orders[@]}")" -v listed="${orders[0]}" '
  BEGIN {
    lines = split(orders, line, "\n")
    for (k = 1; k <= lines; k++) {
      count = split(line[k], folder, " ")
      for (user = 1; user <= count; user++)
        for (used = 1; used <= user; used++) allowed[folder[user], folder[used]] = 1
    }
  }
  function is_new(name) { return name ~ /^src\/vulkan\// && !index(listed " ", " " name " ") }
  function is_middle(name) { return name ~ /^src\/vulkan\// && name !~ /\/(gpu|shot|picture)$/ }
  ($2, $3) in allowed { next }
  is_middle($2) && is_middle($3) && (is_new($2) || is_new($3)) { next }
  { print $1 " uses " $3 }' <<<"$edges" | refuse "its folder may not" || status=1
cut -d' ' -f2,3 <<<"$edges" | tsort >/dev/null || status=1

{ grep -rn '#include "\(\.\.\?/\|[^/"]*"\)' src cli || true; } |
  refuse "name the header's folder, from src or cli" || status=1
{ grep -rnP '#include "world/(?!drawing\.h")' src/vulkan || true; } |
  refuse "the renderer sees the world through drawing.h" || status=1
{ grep -rn trl_renderer src/vulkan/*/ || true; } |
  refuse "a part is told what it needs through its arguments" || status=1
{ grep -rnwE 'commands_barrier|CmdPipelineBarrier' src/vulkan --exclude-dir=gpu || true; } |
  refuse "the recorder places the barriers" || status=1
system_headers='pthread|dlfcn|sched|semaphore|unistd|fcntl|dirent|poll|signal|windows|io|(sys|linux)/\w+'
{ grep -rnE "#include <($system_headers)\.h>|\b(clock_gettime|mkstemp|fopen|XDG_CACHE_HOME|_WIN32)\b|/proc/" \
  src cli --exclude-dir={posix,windows} --exclude={system,status}.h || true; } |
  refuse "that belongs behind base/system.h" || status=1
# clang-format leaves a line that it cannot break.
{ LC_ALL=C.UTF-8 grep -rnE '^.{101}' src cli include || true; } | cut -d: -f1,2 |
  refuse "the line is over 100 columns" || status=1
exit "$status"
