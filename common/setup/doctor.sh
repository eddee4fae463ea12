#!/usr/bin/env bash
# Names each thing that is missing, and its remedy. Fails only if the labs themselves cannot run.
# Usage: doctor.sh COMMAND...   The command tries the compiler in the sandbox.
set -euo pipefail
source common/setup/needs.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0

say() {
    printf '%-8s %s\n' "$1" "$2"
}

# check_goal GOAL DESCRIPTION REMEDY
check_goal() {
    local missing package argument purpose
    missing=$(missing_for "$1")
    [[ -n $missing ]] || { say ok "the packages for $2" && return; }
    while read -r package argument purpose; do
        say missing "$argument, for $2 ($purpose): package $package"
    done <<<"$missing"
    say '' "remedy: $3"
    return 1
}

check_nvcc() {
    local problem
    problem=$(nvcc_problem)
    if [[ -n $problem ]]; then
        say missing "$problem"
        say '' "remedy: ${NVCC:+unset NVCC, then }make setup"
        return 1
    fi
    has_command g++ || return 1
    if ! "$(common/make/toolkit.sh nvcc)" -arch=compute_75 common/setup/find_gpu.cu \
        -o "$scratch/find_gpu" 2>"$scratch/errors"; then
        say broken "nvcc cannot build a small program: $(head -n 3 "$scratch/errors")"
        say '' "remedy: set NVCC to another toolkit's nvcc; docs/setup.md says where to get one"
        return 1
    fi
    say ok "nvcc $(common/make/toolkit.sh version) $(common/make/toolkit.sh nvcc)"
}

check_gpu() {
    local found
    if found=$("$scratch/find_gpu" 2>&1); then say ok "$found"; else say note "$found"; fi
}

check_sandbox() {
    has_command bwrap || return 0
    if bwrap --unshare-all --ro-bind / / --proc /proc true 2>"$scratch/errors"; then
        say ok "bubblewrap can make a sandbox"
    else
        say note "bubblewrap cannot make a sandbox: $(head -n 1 "$scratch/errors")"
        say '' "remedy, before you grade other people's code: see \"The sandbox\" in docs/setup.md"
    fi
}

check_confined_compiler() {
    if "$@" >"$scratch/said" 2>&1; then
        say ok "the grader can compile ($(tail -n 1 "$scratch/said"))"
        return
    fi
    say broken "nvcc works, but the grader cannot compile with it:"
    sed -n '1,6s/^/           /p' "$scratch/said"
    say '' "remedy: see \"Compilers in the sandbox\" in docs/setup.md"
    return 1
}

# Criterion finds its tests through /proc, and talks to them through the other two.
check_mounts() {
    local folder found=0
    [[ -e /proc/self/exe ]] || { say missing "/proc, which the grader needs: mount it" && found=1; }
    for folder in /tmp /dev/shm; do
        [[ -w $folder ]] || { say missing "a writable $folder, which the grader needs" && found=1; }
    done
    return "$found"
}

check_goal labs "the labs and the grader" "make setup" || status=1
if check_nvcc; then check_gpu; else status=1; fi
check_mounts || status=1
check_sandbox
((status != 0)) || check_confined_compiler "$@" || status=1
for goal in docs handouts test lint bench; do
    check_goal "$goal" "\`make $goal\`" "make setup $goal (the labs do not need this)" || true
done
((status != 0)) || echo "Ready. Start with: make lab1"
exit "$status"
