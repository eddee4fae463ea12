#!/usr/bin/env bash
# Times `make grade-class` beside nvcc alone on the same files and cores.
# Usage: bench.sh NVCC_FLAG...    STUDENTS="300 3000" gives the sizes of class.
set -euo pipefail

NVCC=$(common/make/toolkit.sh nvcc)
export NVCC
unset MAKEFLAGS MAKELEVEL MFLAGS ROSTER

# A copy of the checkout, whose cache goes when it does.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -a Makefile labs solutions common grader docs "$copy"
cd "$copy"
make grade LAB=3 FROM=solutions >/dev/null
make grader

echo "A class of lab 3 on $(nproc) cores (goal: twice nvcc's time)"
printf '%8s %8s %8s %6s %14s %10s\n' students 'nvcc s' 'ours s' ratio 'largest MB' 'regrade s'
for students in ${STUDENTS:-300}; do
    grader/course/class/tests/make-class.sh "in$students" "$students"
    grade=(make grade-class LAB=3 FROM="in$students" REPORT="out$students")
    find "in$students" -name lab3.cu | /usr/bin/time -f %e -o peer \
        xargs -P "$(nproc)" -I{} "$NVCC" "$@" -Ilabs/03-atomic-sum -c {} -o /dev/null
    /usr/bin/time -f '%e %M' -o ours "${grade[@]}" >log 2>&1
    /usr/bin/time -f %e -o again "${grade[@]}" >log 2>&1
    [[ $(grep -c ,graded, "out$students/grades.csv") == "$students" ]] || { cat log && exit 1; }
    paste peer ours again | awk -v n="$students" \
        '{ printf "%8d %8.1f %8.1f %6.2f %14d %10.1f\n", n, $1, $2, $2 / $1, $3 / 1024, $4 }'
done
