#!/usr/bin/env bash
# Builds the Python package from a git URL, installs its wheel in a new environment, and runs its tests.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

snapshot_to terrella.git
quietly /usr/bin/python3 -m venv environment
# Laid out as the checkout is, it finds its objects in the cache that stages.sh keeps.
TMPDIR=$work CCACHE_BASEDIR=$work CMAKE_C_COMPILER_LAUNCHER=ccache SKBUILD_BUILD_DIR=build \
  SKBUILD_CMAKE_DEFINE=TERRELLA_WERROR=ON quietly environment/bin/pip wheel --no-deps "git+file://$work/terrella.git"
[[ -f terrella-$version-py3-none-linux_$(uname -m).whl ]] || fail "the wheel is not for every Python: $(ls)"
quietly environment/bin/pip install --no-compile terrella-*.whl
[[ $(environment/bin/terrella --version) == "terrella $version" ]] || fail "the command is not installed"

packages=$(environment/bin/python -c 'import site; print(site.getsitepackages()[0])')
if ldd "$packages"/terrella/lib/* | grep '=>' | grep -Ev "$packages/terrella/lib|lib(c|m|z|gcc_s|stdc\+\+)\.so"; then
  fail "the wheel needs these libraries"
fi

# pytest and the programs that read what we write come after the environment's own packages.
"$source/build/python/bin/python" -c 'import site; print(site.getsitepackages()[0])' >"$packages/checks.pth"
environment/bin/python -B -m pytest --quiet --basetemp "$work/tests" "$source/tests/python"
