#!/usr/bin/env bash
# Prints what a handout's example shows on the simulator, and fails if that is not what it claims.
# Usage: run-example.sh WARPSIM SOURCE PROGRAM
#
# Comments in SOURCE: `// expect: KIND` names its first finding; with no such line it must have
# none. `// options: --counts` gives warpsim options.
set -euo pipefail
warpsim=$1 source=$2 program=$3

comment() {
    tr -d '\r' <"$source" | sed -n "s|^// $1: *||p"
}

read -ra options <<<"$(comment options)"
expected=$(comment expect)

# Line buffering keeps the program's output and the findings in the order that a terminal shows.
status=0
output=$("$warpsim" "${options[@]}" --lines-from "$program" --run stdbuf -oL "$program" 2>&1) ||
    status=$?
found=$(sed -nE '/: (error|warning): .*\[([a-z-]+)\]$/{s//\n\2/;s/.*\n//p;q}' <<<"$output")

if [[ $found != "$expected" ]] || [[ -z $expected && $status != 0 ]]; then
    printf '%s\n%s: error: expected %s, but got %s and exit status %d\n' "$output" "$source" \
        "${expected:-no finding}" "${found:-no finding}" "$status" >&2
    exit 1
fi
echo "\$ build/bin/warpsim ${options[*]}${options[*]:+ }$source"
echo "$output"
