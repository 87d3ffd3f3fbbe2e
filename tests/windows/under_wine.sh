#!/usr/bin/env bash
# Runs a command while Wine's server and services are up. Otherwise each test would start them, and
# they would hold its output open.
set -euo pipefail
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill' EXIT
wine wineboot --init >/dev/null 2>&1
"$@"
