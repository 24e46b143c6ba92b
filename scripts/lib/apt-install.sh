#!/usr/bin/env bash
# apt-install.sh PACKAGE...: installs packages that are missing, as root, and leaves no server of the tests running.
set -euo pipefail

# Debian would start these now and at every boot, two of them on every address. The tests start their own.
declare -A service_of=([openssh-server]=ssh [pgbouncer]=pgbouncer [prometheus]=prometheus)
services=()
for package; do
    [[ -v service_of[$package] ]] && services+=("${service_of[$package]}")
done

policy=/usr/sbin/policy-rc.d
clean_up() {
    [[ -v made_policy ]] && rm "$policy"
    for service in "${services[@]}"; do
        [[ ! -e /etc/init.d/$service ]] || update-rc.d "$service" disable
    done
}
trap clean_up EXIT
if ((${#services[@]})) && [[ ! -e $policy ]]; then
    made_policy=1
    printf '#!/bin/sh\nexit 101\n' >"$policy"
    chmod +x "$policy"
fi

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
