#!/usr/bin/env bash
# Builds both editions' PDFs, and checks that only the instructor's hold solutions.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL MFLAGS

make handouts EDITION=student
make handouts EDITION=instructor
for handout in labs/*/lab*.cu; do
    name=$(basename "$handout" .cu).pdf
    leaked=$(pdftotext -layout "build/handouts/$name" - | grader/course/handout/tests/leaks.sh)
    shown=$(pdftotext -layout "build/handouts-instructor/$name" - | grader/course/handout/tests/leaks.sh)
    [[ -z $leaked ]] || { echo "FAILED: the students' $name has: $leaked" && exit 1; }
    [[ -n $shown ]] || { echo "FAILED: the instructor's $name has no solution" && exit 1; }
done
echo "The handouts' tests passed."
