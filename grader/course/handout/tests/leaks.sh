#!/usr/bin/env bash
# Prints each line of a solution that is in the text on stdin, whatever its spacing or markup.
# Short lines prove nothing, and nor do those that skeletons, contracts or examples have too.
set -euo pipefail
export LC_ALL=C

solution_lines_in_text() {
    tr -cd 'A-Za-z0-9' |
        { grep -oFf <(cat solutions/*/lab*.cu | tr -cd 'A-Za-z0-9\n' | grep -E '.{24}') || true; } |
        sort -u
}

sed -E 's/<[a-z/][^<>]*>//g; s/&#?[a-z0-9]+;//g' | solution_lines_in_text |
    comm -23 - <(find labs docs common/harness \( -name '*.cu' -o -name '*.h' \) -exec cat {} + |
        solution_lines_in_text)
