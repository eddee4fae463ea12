#!/usr/bin/env bash
# Names each thing that is missing, and its remedy. Fails only if the labs themselves cannot run.
# Usage: doctor.sh COMMAND...   The command tries the sandbox, which takes the grader's program.
set -euo pipefail
source common/setup/needs.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

say() { printf '%-8s %s\n' "$1" "$2"; }
complain() { say "$1" "$2" && say '' "remedy: $3" && return 1; }

# check_goal GOAL DESCRIPTION REMEDY
check_goal() {
    missing_for "$1" | sed -E "s/(\S+) (\S+) (.*)/missing  \2, for $2 (\3): package \1/" | grep . ||
        { say ok "the packages for $2" && return; }
    say '' "remedy: $3" && return 1
}

check_nvcc() {
    said=$(nvcc_problem)
    [[ -z $said ]] || complain missing "$said" "${NVCC:+unset NVCC, then }make setup" || return
    has_command g++ && nvcc=$(common/make/toolkit.sh nvcc) || return
    said=$("$nvcc" common/setup/find_gpu.cu -o "$scratch/find_gpu" 2>&1) ||
        complain broken "nvcc cannot build a small program: $(head -n 3 <<<"$said")" \
            "set NVCC to another toolkit's nvcc; docs/setup.md says where to get one" || return
    say ok "nvcc $(common/make/toolkit.sh version) $nvcc"
    if said=$("$scratch/find_gpu" 2>&1); then say ok "$said"; else say note "$said"; fi
}

status=0
check_goal labs "the labs and the grader" "make setup" || status=1
check_nvcc || status=1
((status != 0)) || "$@" || complain broken "the grader does not work here" \
    'see the lines above, and "The sandbox" in docs/setup.md' || status=1
for goal in docs handouts test lint bench; do
    check_goal "$goal" "\`make $goal\`" "make setup $goal (the labs do not need this)" || true
done
((status == 0)) && echo "Ready. Start with: make lab1"
