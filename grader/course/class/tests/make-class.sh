#!/usr/bin/env bash
# Makes up a class for lab 3. Usage: make-class.sh FOLDER STUDENTS
# Every file differs, and answers every exercise. One in four has a race, and one in four is slow.
set -euo pipefail

readonly edits=('' '0,/__syncthreads();/s///' 's/BLOCK = 256/BLOCK = 128/' 's/<<<32, BLOCK/<<<1, BLOCK/')
for ((i = 0; i < $2; i++)); do
    mkdir -p "$1/student$i"
    {
        sed "${edits[i % 4]}" solutions/03-atomic-sum/answers/plain.cu
        echo "__device__ int student_$i = $((RANDOM));"
    } >"$1/student$i/lab3.cu"
done
