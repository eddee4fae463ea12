#!/usr/bin/env bash
# Runs clang-tidy on one .cu file. Usage: tidy-cuda.sh FILE
set -euo pipefail
file=$1

# clang 14 cannot parse the toolkit's C++ libraries.
if grep -qE '^#include (<(cub/|thrust/|cuda/|cooperative_groups)|"bench/library_)' "$file"; then
    exit 0
fi

# A lab's file, named labN... or kept under a folder NN-name, includes that lab's contract.
contract=()
if [[ $file =~ /lab([0-9]+)[^/]*$ || $file =~ /0*([0-9]+)-[^/]*/ ]]; then
    for folder in labs/"$(printf %02d "${BASH_REMATCH[1]}")"-*; do contract+=(-I "$folder"); done
fi

mapfile -t flags <common/make/clang-cuda/flags.txt
flags+=(--cuda-path="$(common/make/toolkit.sh root)" -isystem "$(common/make/toolkit.sh include)")
# A skeleton's outputs are not written yet, so they all look as if they could be const.
exec clang-tidy --quiet --checks=-readability-non-const-parameter "$file" -- \
    "${flags[@]}" -I common "${contract[@]}"
