#!/usr/bin/env bash
# Drives terrella view in a real window, with real key and mouse events.
#
#   xvfb-run -a -s "-screen 0 1280x1024x24 -noreset" tests/cli/view.sh TERRELLA
set -euo pipefail
terrella=$1
work=$(mktemp -d)
cd "$work"
viewer=
trap '[[ -z $viewer ]] || kill "$viewer" 2>/dev/null; rm -rf "$work"' EXIT

fail() {
  echo "FAILED: $*" >&2
  cat out err >&2
  exit 1
}

await() {
  for _ in $(seq 900); do
    if "$@"; then return; fi
    sleep 0.1
  done
  fail "waited in vain for: $*"
}

has_lines() { (($(wc -l <out) >= $1)); }

# Two prints, so that a frame lies between the last event and the camera that is read.
read_camera() {
  for _ in 1 2; do
    local lines=$(($(wc -l <out) + 1))
    xdotool key c
    await has_lines $lines
  done
  IFS=' ,x' read -r _ lat lon alt _ heading pitch _ _ _ width height _ _ elevation < <(tail -n 1 out)
}

holds() {
  read_camera
  awk -v lat="$lat" -v lon="$lon" -v alt="$alt" -v heading="$heading" -v pitch="$pitch" -v width="$width" \
    -v height="$height" -v elevation="$elevation" "BEGIN { exit !($1) }"
}

expect() { holds "$1" || fail "$2"; }

screenshot() {
  xdotool key p
  await test -s "terrella-000$1.png"
}

scene() {
  echo "{\"version\": 1, \"radius\": 6371000, \"shadows\": false,
         \"edits\": [{\"flatten\": {\"at\": [10, 20], \"radius\": 90000, \"height\": $1}}]}" >scene.json
}

touch out
scene 500
if env -u DISPLAY -u WAYLAND_DISPLAY "$terrella" view scene.json 2>err; then fail "it ran with no display"; fi
grep -q "no display.*render" err || fail "with no display it does not point to render"

# The dynamic loader says what it loads. A file that is no library stands in for a missing GLFW.
loads_glfw() { env -u DISPLAY -u WAYLAND_DISPLAY LD_DEBUG=files "$terrella" "$@" 2>&1 </dev/null | grep -c 'file=libglfw' || true; }
(($(loads_glfw view scene.json) > 0 && $(loads_glfw height scene.json) == 0)) || fail "not only view loads GLFW"
touch libglfw.so.3
if LD_LIBRARY_PATH=$work "$terrella" view scene.json 2>err; then fail "it ran with no GLFW"; fi
grep -q "install libglfw3" err || fail "with no GLFW it does not say what to install"

"$terrella" view scene.json --above 10,20,1000 --look 0,-40 --sun 90,30 --size 200x120 --validate >out 2>err &
viewer=$!
await xdotool search --onlyvisible --name '^Terrella$' >window
window=$(head -n 1 window)
xdotool windowfocus --sync "$window" mousemove --window "$window" 100 60
expect 'lat == 10 && lon == 20 && alt == 1500 && pitch == -40 && elevation == 30' "it does not start where it was told to"

xdotool key w key Up
expect 'lat > 10 && lon == 20 && alt < 1500 && elevation > 34' "W does not fly ahead, or the sun does not rise"
xdotool mousedown 1 mousemove --window "$window" 60 60 mouseup 1
expect 'lon > 20.001' "dragging does not turn the globe"
xdotool mousedown 3 mousemove --window "$window" 110 60 mouseup 3
expect 'heading > 10 && heading < 30' "dragging with the right button does not turn the camera"
before=$alt
xdotool click --repeat 5 --delay 1 4
expect "alt < 500 + ($before - 500) * 0.4" "scrolling does not zoom"
xdotool click --repeat 60 --delay 1 4 key q
expect 'alt >= 500.4 && alt < 502' "the camera went under the ground"
xdotool key g key w
expect 'alt == 501.7' "walking is not at eye height"

screenshot 1
xdotool key l key x key f
screenshot 2
if cmp -s terrella-0001.png terrella-0002.png; then fail "the debugging views change nothing"; fi
xdotool key l key x key f

xdotool windowsize "$window" 1 1
await holds 'width == 1 && height == 1'
xdotool windowsize "$window" 240 100
await holds 'width == 240 && height == 100'

echo '{"version": 1, "radios": 5}' >scene.json
await grep -q 'did you mean "radius"' err
expect 'alt == 501.7' "a broken scene did not leave the last good one up"
scene 800
await holds 'alt == 801.7'

read -ra flags < <(tail -n 1 out)
"$terrella" render scene.json "${flags[@]}" -o again.png || fail "render does not take the printed flags"
xdotool key Escape
wait "$viewer" || fail "it did not quit cleanly, or the validation layer objected"
viewer=

# view_with FLAG... opens another viewer.
view_with() {
  "$terrella" view scene.json --size 200x120 "$@" >out 2>err &
  viewer=$!
  await xdotool search --onlyvisible --name '^Terrella$' >window
  window=$(head -n 1 window)
  xdotool windowfocus --sync "$window" mousemove --window "$window" 100 60
}
prints() {
  read_camera
  tail -n 1 out | grep -Eq -- "$1"
}
quit() {
  xdotool key Escape
  wait "$viewer" || fail "it did not quit cleanly"
  viewer=
}

view_with --above 10,20,1000 --intrinsics 60,60,109.5,59.5 --fisheye 0.01,0,0,0
xdotool windowsize "$window" 100 60
await prints '--intrinsics 30,30,54.5,29.5 --fisheye 0.01,0,0,0 --size 100x60'
quit

# 40 of its 200 pixels are 200 m, or 0.0018 degrees.
view_with --ortho 10,20,1000
xdotool mousedown 1 mousemove --window "$window" 60 60 mouseup 1
await prints '^--ortho (10\.0000|9\.9999)[0-9]*,20\.0018[0-9]*,1000 '
xdotool click 4
await prints ',800 --size'
quit

# From 1,000 m up and 45 degrees down, the middle of the picture is 0.009 degrees north.
view_with --above 10,20,1000 --look 0,-45
xdotool key r mousedown 2 mousemove --window "$window" 0 60 mouseup 2
expect 'heading > 329 && heading < 331 && alt > 1799 && alt < 1801 && lon > 20.0044 && lon < 20.0047' "it does not orbit"
xdotool key Home
await holds 'lat == 10 && lon == 20 && pitch == -45'
xdotool key r
await test -s terrella-0001.csv
"$terrella" fly scene.json --path terrella-0001.csv --poses flown.tum || fail "fly does not take the recorded path"
xdotool mousemove --window "$window" 100 60 click --repeat 2 --delay 30 1
await holds 'alt > 1130 && alt < 1136 && lat > 10.0059 && lat < 10.0061'
xdotool mousemove --window "$window" 190 60 click --repeat 3 --delay 1 4
expect 'lon > 20.001 && pitch < -44 && pitch > -46' "it does not zoom to the cursor"
xdotool click --repeat 90 --delay 1 5
expect 'alt > 1e7 && alt < 1e8 && pitch < -80' "zooming out loses the globe"
quit

# The default camera is south of the data.
printf 'ncols 2\nnrows 2\nxllcorner 20\nyllcorner 10\ncellsize 0.01\n900 900\n900 900\n' >site.asc
echo '{"version": 1, "shadows": false, "elevation": [{"file": "site.asc", "crs": "EPSG:4326"}]}' >scene.json
view_with
xdotool key g
expect 'lat > 10 && lat < 10.02 && alt == 901.7 && pitch == 0' "walking does not start on the data"
quit
