#!/usr/bin/env bash
# The rest of `make check-lab`, once the examples and the harness have run.
# Usage: check-pages.sh STAGE_PROGRAM LAB_FOLDER
set -uo pipefail
folder=$2 number=$((10#${2%%-*})) status=0

site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT

# check CLAIM COMMAND...
check() {
    local verdict=ok
    "${@:2}" || { verdict=FAILED && status=1; }
    printf '%-6s lab %d: %s\n' "$verdict" "$number" "$1"
}

# shellcheck disable=SC2317 # check() calls it.
harness_agrees() {
    local printed=$OUTPUTS/solutions/$folder/harness.txt
    grep -q '^Next: .make grade. tries' "$printed" || ! cat "$printed"
}

# shellcheck disable=SC2317
has_hints() {
    ! awk '$2 == "correct" && !/^#/ { print "[" $1 "]" }' "labs/$folder/rubric.txt" |
        grep -vxFf <(tr -d '\r' <"labs/$folder/hints.txt")
}

# shellcheck disable=SC2317
pages_build() {
    EDITION=instructor "$1" docs "$site" >/dev/null
}

check "the harness finds the solution right" harness_agrees
check "each exercise has hints" has_hints
check "the handout and the notes build" pages_build "$1"
exit $status
