#!/usr/bin/env bash
# Tests of `make labN` and `make grade` that need a card. Usage: on-card.sh FIND_CARD
set -euo pipefail

"$1" || { echo "Skipped: the grader's card tests need a GPU." && exit 0; }
unset MAKEFLAGS MAKELEVEL MFLAGS
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect PATTERN MAKE_ARGUMENT...
expect() {
    local pattern=$1
    shift
    make BACKEND=gpu REPORT="$work" "$@" >"$work/log" 2>&1 && grep -Eq "$pattern" "$work/log" && return
    cat "$work/log"
    echo "FAILED: make $* should print: $pattern"
    exit 1
}

# Writes lab3-plain.cu with the launch of sum_fast replaced.
variant() {
    sed "s|fast_kernel<<<32, BLOCK>>>(x, n, out);|$1|" solutions/03-atomic-sum/answers/plain.cu >"$work/lab3.cu"
}

expect 'total +([0-9]+)/\1' grade FROM=solutions
if grep -E '"status": "(fail|review)"' "$work/results.json"; then
    echo "FAILED: a solution is wrong at full size" && exit 1
fi
expect 'on the GPU' lab3 FROM=solutions/03-atomic-sum/answers/plain.cu

# Right at every size that the simulator tries, and wrong at full size.
variant 'fast_kernel<<<32, BLOCK>>>(x, min(n, (size_t)1 << 24), out);'
expect 'sum_fast +[0-9]+ +fail' grade LAB=3 FROM="$work/lab3.cu"

# Work left on a side stream is timed: one warp needs far longer than the reference.
variant 'cudaStream_t side; cudaStreamCreateWithFlags(\&side, cudaStreamNonBlocking); cudaDeviceSynchronize(); fast_kernel<<<n < 1 << 24 ? 32 : 1, BLOCK, 0, side>>>(x, n, out);'
mkdir "$work/rubrics"
printf '%s correct 20\n' sum_wrong sum_atomic sum_tree sum_fast >"$work/rubrics/lab3.txt"
echo 'sum_fast gpu-speed 20 10%' >>"$work/rubrics/lab3.txt"
expect 'gpu-speed: fail' grade LAB=3 FROM="$work/lab3.cu" RUBRICS="$work/rubrics"
expect 'gpu-speed: pass' grade LAB=3 FROM=solutions RUBRICS="$work/rubrics"
echo "The grader's card tests passed."
