#!/usr/bin/env bash
# Times each row of h100.tsv on this machine's H100, and prints the new table.
# Usage, in the checkout's root: record.sh TIMER, where TIMER is built from time_on_card.c.
set -euo pipefail
timer=$1 here=${0%/*} work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# Prints the file that holds answer $2 of exercise $1, and the name of its function there.
place_of() {
    local lab
    lab=$(grep -l " $1(" labs/*/lab.h | head -n 1 | cut -d / -f 2)
    case $2 in
    reference) echo "$lab" solutions/"$lab"/lab*.cu "$1" ;;
    *.cu) echo "$lab" "solutions/$lab/answers/$2" "$1" ;;
    *) echo . "$work/ways.cu" "$1_$2" ;;
    esac
}

printf '#include "%s"\n' "$PWD/$here"/*.cu >"$work/ways.cu"
tail -n +2 "$here/h100.tsv" | while read -r exercise answer _; do
    read -r lab file function < <(place_of "$exercise" "$answer")
    echo "$exercise $answer $work/${file//\//-}.so $function $lab $file"
done >"$work/rows"

awk '{ print "-Ilabs/" $5, $6, "-o", $3 }' "$work/rows" | sort -u |
    xargs -P "$(nproc)" -L 1 "${NVCC:-nvcc}" -std=c++17 -O2 -arch=compute_90a -code=sm_90a -w \
        -shared -Xcompiler -fPIC

head -n 1 "$here/h100.tsv"
cut -d ' ' -f 1 "$work/rows" | uniq | while read -r exercise; do
    grep "^$exercise " "$work/rows" >"$work/some"
    awk '{ print $3 ":" $4 }' "$work/some" | xargs "$timer" "$exercise" >"$work/times"
    cut -d ' ' --output-delimiter $'\t' -f 1,2 "$work/some" | paste - "$work/times"
done
