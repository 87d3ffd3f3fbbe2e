#!/usr/bin/env bash
# Breaks each rule of layers.sh in a copy of the sources, to see that it is noticed.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# lint_with FILE LINE [FILE LINE...] prints what the lint says once each line is added to its file.
lint_with() {
  rm -rf "${work:?}"/*
  cp -r "$root"/{src,cli,include} "$work"
  while (($#)); do
    mkdir -p "$(dirname "$work/$1")"
    echo "$2" >>"$work/$1"
    shift 2
  done
  "$root/tests/lint/layers.sh" "$work" 2>&1
}

# refuses WORDS FILE LINE...
refuses() {
  local said
  if said=$(lint_with "${@:2}") || [[ $said != *"$1"* ]]; then
    echo "For ${*:2} the lint did not fail with '$1': $said" >&2
    exit 1
  fi
}

refuses 'uses src/vulkan/raster' src/vulkan/ground/ground.c '#include "vulkan/raster/raster.h"'
refuses 'uses src/vulkan/water' src/vulkan/air/air.glsl 'float h = frame.water.wave_height;'
refuses 'uses src/vulkan:' src/vulkan/picture/picture.c '#include "vulkan/renderer.h"'
refuses 'uses src/world' src/terrain/cut.c '#include "world/world.h"'
refuses 'uses src/surface' src/io/common/files.c '#include "surface/body.h"'
refuses 'uses cli/bench' cli/common/flags.c '#include "bench/scenes.h"'
refuses 'uses src/vulkan/picture' src/vulkan/fog/fog.c '#include "vulkan/picture/picture.h"'
refuses 'loop' src/vulkan/fog/fog.c '#include "vulkan/air/air.h"' src/vulkan/air/air.c '#include "vulkan/fog/fog.h"'
refuses "header's folder" src/vulkan/air/air.c '#include "../renderer.h"'
refuses 'drawing.h' src/vulkan/frame.c '#include "world/world.h"'
refuses 'its arguments' src/vulkan/air/air.h 'void air_peek(trl_renderer *r);'
refuses 'the barriers' src/vulkan/frame.c 'commands_barrier(commands);'
refuses 'system.h' cli/main.c '#include <pthread.h>'
refuses '100 columns' src/vulkan/air/sky.comp "//$(printf '%099d' 0)"

# A new part may lie between the others.
lint_with src/vulkan/fog/fog.glsl '#include "vulkan/air/air.glsl"' \
  src/vulkan/light/shadows.glsl '#include "vulkan/fog/fog.glsl"'
