# shellcheck shell=bash
# Shared by the scripts: moves to the project's root and installs missing packages.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

# install_packages LIST...: makes sure that the Debian packages named in these files are there.
install_packages() {
    local wanted missing=() package
    read -r -d '' -a wanted < <(grep -hv '^#' "$@") || true

    if ! grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
        echo "This is not Debian 12, so nothing is installed for you. You need your system's equivalents of:" >&2
        echo "${wanted[*]}" | fold -s -w 100 >&2
        return
    fi
    for package in "${wanted[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with apt: ${missing[*]}" >&2
    "${as_root[@]}" scripts/lib/apt-install.sh "${missing[@]}" >&2
}

# The benchmark's Node peers, and the tools that check their scripts.
install_node_modules() {
    [[ bench/node_modules -nt bench/package.json ]] && return
    npm install --prefix bench --engine-strict --no-package-lock --no-audit --no-fund >&2
    touch bench/node_modules
}

# build PRESET [TARGET...]
build() {
    local preset=$1
    shift
    cmake --preset "$preset" --log-level=WARNING >&2
    cmake --build --preset "$preset" --parallel "$(nproc)" ${1:+--target "$@"} >&2
}

# run_tests PRESET. Most tests wait for their servers more than they compute.
run_tests() { ctest --preset "$1" --parallel $((2 * $(nproc))); }

# conda_bin NAME PACKAGE...: prints the bin folder of these conda-forge packages, installing them first if need be.
conda_bin() {
    # Not under the home folder: as root, servers run as a user who could not enter that.
    local prefix=/var/tmp/tuskscope-$EUID/$1
    shift
    if [[ ! -d $prefix/bin ]]; then
        command -v micromamba >/dev/null || { echo "Installing $* needs micromamba on the PATH." >&2 && return 1; }
        echo "Installing from conda-forge into $prefix: $*" >&2
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2 || return
    fi
    [[ -O ${prefix%/*} ]] || { echo "${prefix%/*} belongs to another user." >&2 && return 1; }
    echo "$prefix/bin"
}
