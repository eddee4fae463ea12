#!/usr/bin/env bash
# Stops, and says what to install, if this machine lacks what a goal needs.
# Usage: require.sh GOAL [PROBE]   With a probe, only the needs of that kind count.
set -euo pipefail
source common/setup/needs.sh

missing=$(only_probe=${2:-} missing_for "$1" | cut -d ' ' -f 1 | xargs)
[[ -z $missing ]] || { printf '%s\n' "This needs these Debian or Ubuntu packages: $missing" \
    "Install them with: make setup ${1#labs}" >&2 && exit 1; }
