#!/usr/bin/env bash
# Brings a folder up to a later release. Usage: update.sh RELEASE.tar.gz FOLDER
# A labN.cu that is there already is never touched. Any other file that has been edited is kept
# beside the new one. `.release` lists what each release shipped, with hashes.
set -euo pipefail

declare -A shipped

fail() {
    echo "$*" >&2
    exit 2
}

is_answer() {
    [[ $1 =~ ^\./labs/[^/]+/lab[0-9]+\.cu$ ]]
}

# Removes a file as it was shipped, and renames one that has been edited since.
put_aside() {
    if [[ $(sha256sum <"$1") == "${shipped[$1]:-}  -" ]]; then
        rm "$1"
    else
        mv --backup=numbered "$1" "$1.yours"
        echo "Your own version of ${1#./} is now ${1#./}.yours"
    fi
}

take_in() {
    local new=$1 path
    for path in "${!shipped[@]}"; do
        ! is_answer "$path" || [[ -e $new/$path ]] ||
            fail "This release lacks ${path#./}, which the last one had. Nothing was changed."
    done
    for path in "${!shipped[@]}"; do
        [[ -e $new/$path || ! -e $path ]] || put_aside "$path"
    done
    while read -r _ path; do
        if [[ -e $path ]]; then
            if is_answer "$path" || cmp -s "$new/$path" "$path"; then continue; fi
            put_aside "$path"
        fi
        mkdir -p "$(dirname "$path")"
        cp "$new/$path" "$path"
        ! is_answer "$path" || echo "New: ${path#./}"
    done <"$new/.release"
    cp "$new/.release" .release
}

main() {
    local hash path
    [[ -n $1 ]] || fail "Say which file, as in: make update FROM=release.tar.gz"
    [[ ! -d $2/solutions ]] || fail "This is the instructor's checkout, and not a release."
    unpacked=$(mktemp -d)
    trap 'rm -rf "$unpacked"' EXIT
    { tar -xf - --gzip -C "$unpacked" --strip-components=1 --no-same-owner <"$1" &&
        (cd "$unpacked" && sha256sum --quiet --check .release); } ||
        fail "$1 is not a whole release. Nothing was changed."
    cd "$2"
    [[ ! -e .release ]] || while read -r hash path; do shipped[$path]=$hash; done <.release
    take_in "$unpacked"
    echo "$PWD is up to date. No labN.cu that was there has changed."
}

main "$@"
