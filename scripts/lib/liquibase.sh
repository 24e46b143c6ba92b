#!/usr/bin/env bash
# Installs Liquibase from its makers' npm package into the user's cache, if it is not there, and prints its path.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/setup.sh"

version=4.28.1
folder=${XDG_CACHE_HOME:-$HOME/.cache}/tuskscope/liquibase-$version
program=$folder/node_modules/liquibase/dist/liquibase/liquibase

command -v java >/dev/null || install_packages <(echo default-jre-headless)
if [[ ! -x $program ]]; then
    echo "Installing Liquibase $version into $folder" >&2
    npm install --prefix "$folder" --ignore-scripts --no-package-lock --no-audit --no-fund "liquibase@$version" >&2
    chmod +x "$program"
fi
echo "$program"
