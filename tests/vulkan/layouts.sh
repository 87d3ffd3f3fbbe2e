#!/usr/bin/env bash
# Checks that C lays out every struct that it shares with GLSL as the compiled shaders do. The offsets
# and strides in their SPIR-V become static assertions, which the C compiler then judges.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The files of rules are left out, as their structs hold doubles in C and never reach a buffer.
mapfile -t shared < <(grep -rhoP '^STRUCT\(\K\w+' src --include='*.h' --exclude='*_rules.h')
mapfile -t headers < <(cd src && printf '%s\n' vulkan/shot/frame_types.h vulkan/*/*_types.h)

# Shaders read some of them word by word, so one more shader puts each in a buffer.
{
  printf '#version 460\n#include "vulkan/shot/common.glsl"\n'
  printf '#include "%s"\n' "${headers[@]}"
  for name in "${shared[@]}"; do
    echo "BUFFER(list_of_$name, $name, 16, readonly);"
  done
  echo 'void main() {'
  for name in "${shared[@]}"; do
    echo "$name one_$name = list_of_$name(frame.models.parts).at[0];"
  done
  echo '}'
} >"$work/every_struct.comp"

# Unoptimised, the SPIR-V keeps its names.
for shader in src/vulkan/*/*.{comp,vert,frag} "$work/every_struct.comp"; do
  [[ -e $shader ]] || continue
  stage=()
  [[ $shader != *.comp ]] || stage=(-DCOMPUTE)
  glslc "${stage[@]}" --target-env=vulkan1.2 -S -I src "$shader" -o - | tr -d '"' |
    awk -v shader="${shader##*/}" -v known=" ${shared[*]} trl_chunk_gpu " '
      function is_shared(id) { return index(known, " " name[id] " ") > 0 }
      function expect(value, wanted) {
        printf "_Static_assert(%s == %d, \"%s has %s at %d\");\n", value, wanted, shader, value, wanted
      }
      $1 == "OpName" { name[$2] = $3 }
      $1 == "OpMemberName" { member[$2, $3] = $4 }
      $1 == "OpMemberDecorate" && $4 == "Offset" && is_shared($2) {
        expect("offsetof(" name[$2] ", " member[$2, $3] ")", $5)
      }
      $1 == "OpDecorate" && $3 == "ArrayStride" { stride[$2] = $4 }
      $3 ~ /^OpType(Runtime)?Array$/ && ($1 in stride) {
        if (is_shared($4)) expect("sizeof(" name[$4] ")", stride[$1])
        if ($4 ~ /^%(uint|float)$/) expect("sizeof(" substr($4, 2) ")", stride[$1])
      }'
done >"$work/assertions.c"

for name in "${shared[@]}" trl_chunk_gpu; do
  grep -q "offsetof($name," "$work/assertions.c" || { echo "No shader lays out $name" >&2 && exit 1; }
done
cc -std=c11 -fsyntax-only -I src -I include "${headers[@]/#/-include}" "$work/assertions.c"
echo "$(wc -l <"$work/assertions.c") offsets and strides of ${#shared[@]} structs agree"
