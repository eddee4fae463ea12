#!/usr/bin/env bash
# Runs the linters. Usage: lint.sh COMPILER_FLAGS...   FILES=pattern picks some paths.
set -euo pipefail
export flags="$*" passed=${CACHE_FOLDER:-build/cache}/tidy root
root=$(common/make/toolkit.sh root)

# Folders named faulty/, and sample answers that must fail, hold wrong code on purpose. stored-run/ is data.
sources() {
    find .ci common docs grader labs solutions -type f -regextype posix-extended -regex "$1" \
        -not -path '*/faulty/*' -not -path '*/stored-run/*' | grep -E "${FILES:-.}" | sort |
        xargs -r grep -LE "^// expect: .*: fail${2:+|$2}" || true
}

# tidy FILE FLAG... A file that passed is skipped until it, a header or clang-tidy's setting changes.
tidy() {
    local key
    key=$({ echo "$@" && clang-tidy --version && cat .clang-tidy && clang -E -CC -dD "${@:2}" "$1"; } 2>&1 | sha256sum)
    [[ -e $passed/${key%% *} ]] && return
    # A skeleton's outputs are not written yet, so they all look as if they could be const.
    clang-tidy --quiet --checks="$([[ $1 == *.c ]] || echo -readability-non-const-parameter)" "$1" -- "${@:2}" \
        2> >(grep -v ' generated.*\.$' >&2) && touch "$passed/${key%% *}"
}

# tidy_cuda FOLDER FILE... CUDA's headers take nearly all the time, so the files are tried as one, each
# in a namespace. Only if that fails is each tried alone, which also gives the right line numbers.
tidy_cuda() {
    local file joined=build/lint/${1//\//_}.cu status=0 cuda more
    mapfile -t cuda <common/make/clang-cuda/flags.txt
    read -ra more <<<"${flags/-std=c11/} --cuda-path=$root -I$1 -Ilabs/$(cut -d/ -f2 <<<"$1")"
    for file in "${@:2}"; do
        grep '^#include' "$file"
        echo "namespace ${file//[^a-z0-9]/_} {" && cat "$file" && echo "}"
    done >"$joined"
    tidy "$joined" "${cuda[@]}" "${more[@]}" &>"$joined.log" && return
    for file in "${@:2}"; do tidy "$file" "${cuda[@]}" "${more[@]}" || status=1; done
    return $status
}
export -f tidy tidy_cuda
mkdir -p "$passed" build/lint

echo "clang-format, shellcheck and clang-tidy"
sources '.*\.(c|h|cu|cuh)' | xargs -r clang-format --dry-run --Werror
sources '.*\.sh|\.ci/run|.*/run_autograder' | xargs -r shellcheck -x
{
    # clang 14 cannot parse the toolkit's C++ libraries. A lab's files go with the folder of its lab.h.
    sources '.*\.cu' '^#include (<(cub/|thrust/|cuda/|cooperative_groups)|"bench/library_)' |
        sed -E 's,^(labs|solutions)/([0-9][^/]*)/(answers/|examples/)?[^/]*$,labs/\2 &,; t; s,^(.*)/answers/.*,\1 &,; t; s,^(.*)/.*,\1 &,' |
        awk '{ group[$1] = group[$1] " " $2 } END { for (each in group) print "tidy_cuda " each group[each] }'
    sources '.*\.c' | sed "s|.*|tidy & $flags|"
} | xargs -r -d '\n' -n 1 -P "$(nproc)" bash -c
