#!/usr/bin/env bash
# Makes the .deb and unpacks it; then uses its command, man page and examples.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

quietly cpack --config "$build/CPackConfig.cmake"
deb=$(echo terrella_"$version"_*.deb)
dpkg-deb --extract "$deb" root
use_prefix root/usr
[[ $(terrella --version) == "terrella $version" ]] || fail "--version is not $version"

# It keeps to Debian's policy, but that its maintainer has no address.
quietly lintian --fail-on error,warning --suppress-tags malformed-contact,bogus-mail-host-in-debian-changelog "$deb"
for file in CHANGELOG.md docs/scene.schema.json; do
  cmp "$source/$file" "$prefix/share/doc/terrella/$file"
done
[[ $(pkg-config --variable=libdir terrella) -ef $lib && $(pkg-config --variable=includedir terrella) -ef $prefix/include ]] ||
  fail "pkg-config has the wrong folders"

# Apt can meet the dependencies, and they cover every library that a binary links or names to dlopen.
quietly apt-get install --simulate --reinstall "./$deb"
depends=$(dpkg-deb --field "$deb" Depends | sed 's/([^)]*)//g' | tr -s ',| ' '\n')
named=$(strings "$prefix/bin/terrella" "$lib"/*.so | grep -oE 'lib[A-Za-z0-9_+-]+\.so\.[0-9][0-9a-z]*' | grep -v libterrella | sort -u)
for name in vulkan gdal assimp glfw; do
  grep -q "^lib$name\." <<<"$named" || fail "no binary names lib$name, so this test is blind"
done
for library in $named; do
  # It comes with NVIDIA's driver, and is opened only on that.
  [[ $library != libcuda.* ]] || continue
  owners=$(dpkg-query --search "*/$library" | cut -d: -f1)
  grep -qxF "$owners" <<<"$depends" || fail "the .deb does not depend on $owners, for $library"
done
grep -qx vulkan-icd <<<"$depends" || fail "the .deb depends on no Vulkan driver"

# The man page is well formed, and has every word of the help.
page=$prefix/share/man/man1/terrella.1.gz
mandoc -T lint -W warning "$page"
words() { tr -s ' \n' '\n' | sort -u; }
mandoc -T ascii -O width=999 "$page" | sed 's/.\x08//g' | words >man-words
commands=$(terrella --help | grep -oP '^  \K[a-z]+(?= )')
grep -qx render <<<"$commands" || fail "--help lists no commands"
for command in $commands; do
  terrella "$command" --help >help
  [[ $(sed -n '/^Example/,$p' help) == *"terrella $command"* ]] || fail "$command --help has no example"
  missing=$(sed 's/^Usage://' help | words | comm -23 - man-words)
  [[ -z $missing ]] || fail "the man page lacks these words of $command --help: $missing"
done

terrella render --size 64x36 -o planet.png
judge planet planet.png

examples=$prefix/share/doc/terrella/examples
cmake_build "$examples" examples
(($(wc -l <"$examples/picture.c") < 40)) || fail "picture.c has grown to 40 lines"
examples/picture 64
judge alike picture.png planet.png

examples/vehicle >track.csv
judge vehicle track.csv terrella

# The crater is 1500 m of cone less 600 m of pit.
examples/own_source | grep -F "floor is at 900.0 m"
judge volcano volcano.png

VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
  VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT quietly examples/host
if grep Validation "$work/log"; then fail "the validation layer objects to the host example"; fi
judge ball host.png

# The autopilot lands on a plain, and cannot outclimb a mountain. At night it sees the runway's lights.
printf 'ncols 1\nnrows 5\nxllcorner 0\nyllcorner 0\ncellsize 5000\n3000\n100\n100\n100\n100\n' >airfield.asc
echo '{"version": 1, "elevation": ["airfield.asc"], "scatter": null, "relief": null, "shadows": false}' >airfield.json
examples/flight airfield.json --runway 2500,4000,0 --frames 12000 | grep '^Landed'
examples/flight airfield.json --runway 2500,18500,0 --frames 12000 | grep '^Crashed into terrain'
examples/flight airfield.json --runway 2500,4000,0 --frames 9000 --time 2026-01-18T22:00Z \
  --size 128x72 --quality fastest --output flight.png | grep '^Flying'
judge runway flight.png

printf 'ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 500\n10 20\n30 42.5\n' >grid.asc
heights() { LD_LIBRARY_PATH=$lib /usr/bin/python3 "$examples/heights.py" "$@"; }
[[ $(heights grid.asc 250,750 750,250 | xargs) == "10.0000 42.5000" ]] || fail "heights.py misreads a grid"
refused absent.tif heights absent.tif 0,0
