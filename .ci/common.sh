# What the scripts in this folder share. It starts them in the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# What is slow to make is kept here between runs: the tools, Zig's cache and the foreign Pythons.
mkdir -p "${TILING_TOOLS:=${TMPDIR:-/tmp}/tiling-platforms}"
kept=$(realpath "$TILING_TOOLS")
tools=$kept/venv/bin
export TILING_TOOLS=$kept TILING_CACHE=$scratch/cache TILING_WINDOWS_PYTHON=$kept/win-64
export ZIG_GLOBAL_CACHE_DIR=$kept/zig ZIG_LOCAL_CACHE_DIR=$kept/zig
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1 PIP_ROOT_USER_ACTION=ignore

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# Runs a command, and shows its output only if it fails.
quietly() {
    local log
    log=$(mktemp -p "$scratch")
    "$@" >"$log" 2>&1 || { cat "$log"; return 1; }
}

install_tools() {
    [ -x "$tools/pip" ] || python3 -m venv "$kept/venv"
    quietly "$tools/pip" install -r .ci/requirements.txt
}

install_from_debian() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$EUID" = 0 ] || as_root=(sudo "${as_root[@]}")
    quietly "${as_root[@]}" apt-get update
    quietly "${as_root[@]}" apt-get install -y --no-install-recommends "$@"
}

# Puts the Python of one of conda-forge's platforms in $kept/PLATFORM.
# It is 3.11 because later ones make system calls that Wine 8 lacks.
install_python() {
    [ -s "$kept/$1/conda-meta/history" ] ||
        quietly micromamba create -y -p "$kept/$1" -c conda-forge --platform "$1" python=3.11
}

# Copies the project's files as they stand, without what a build has left among them.
copy_project() {
    mkdir -p "$1"
    git ls-files -z | xargs -0 cp --parents -t "$1"
}

# For `pytest -k`: the tests that are marked as needing the C, or that set the engines against the
# plain solver. Dask, the manual, the browser and the longest counts would add only time.
tests_of_the_c="(compiled or agreement) and not (cluster or test_docs or browser or longest)"

# A line for each wheel: its platform tag, and Zig's name for that platform.
cross_targets() {
    sed -n '/^CROSS_TARGETS/,/^}/s/ *"\(.*\)": "\(.*\)",/\1 \2/p' setup.py | grep .
}
