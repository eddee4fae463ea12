#!/usr/bin/env bash
# Brings a folder up to a later release. Usage: update.sh RELEASE.tar.gz FOLDER
# It needs no build, so that it works in a copy that does not compile.
#
# All writing is done first, in .update/. Then one rename puts a GNUmakefile in place, and from
# there on files are only renamed or removed. make reads a GNUmakefile before a Makefile, so after a
# kill the next make command finishes the update. `.release` lists what was shipped, with hashes.
set -Eeuo pipefail

fail() { echo "$*" >&2 && exit 2; }
is_answer() { [[ $1 =~ ^\./labs/[^/]+/lab[0-9]+\.cu$ ]]; }
is_there() { [[ -e $1 || -L $1 ]]; }
is_under_way() { cmp -s GNUmakefile .update/under-way; }

# A full disk leaves whole blocks of a copy, or none. Such a file holds nobody's work.
is_cut_short() {
    local size
    [[ -f $1 && ! -L $1 && -f .update/new/$1 ]] && size=$(stat -c %s "$1") &&
        ((size % 4096 == 0)) && cmp -s -n "$size" "$1" ".update/new/$1"
}

# read_hashes ARRAY FILE
read_hashes() {
    local -n into=$1
    local hash path
    # shellcheck disable=SC2034 # It names the caller's array.
    while read -r hash path; do into["$path"]=$hash; done <"$2"
}

keep_if_edited() {
    if ! is_there "$1" || [[ ${present[$1]:-} == "${shipped[$1]:-?}" ]] || is_cut_short "$1"; then
        return
    fi
    mv -T --backup=numbered "$1" "$1.yours"
    echo "Your own version of ${1#./} is now ${1#./}.yours"
}

# Each step may be repeated, since a file leaves .update/new/ as it takes its place.
finish() {
    local -A shipped=() wanted=() present=()
    local path
    trap 'fail "The update is not finished. Remove the cause above, and run make again."' ERR
    read_hashes shipped .update/before
    read_hashes wanted .update/after
    read_hashes present <(sha256sum "${!shipped[@]}" "${!wanted[@]}" 2>/dev/null || true)
    for path in "${!shipped[@]}"; do
        if [[ ${wanted[$path]:-} ]] || ! is_there "$path"; then continue; fi
        keep_if_edited "$path"
        rm -f "$path"
        rmdir -p "${path%/*}" 2>/dev/null || true
    done
    for path in "${!wanted[@]}"; do
        [[ -e .update/new/$path && ${present[$path]:-} != "${wanted[$path]}" ]] || continue
        if is_answer "$path" && is_there "$path" && ! is_cut_short "$path"; then continue; fi
        keep_if_edited "$path"
        [[ -d ${path%/*} ]] || mkdir -p "${path%/*}"
        mv -fT ".update/new/$path" "$path"
        ! is_answer "$path" || echo "New: ${path#./}"
    done
    [[ ! -e .update/new/.release ]] || mv -fT .update/new/.release .release
    rm GNUmakefile
    rm -rf .update
}

# Reads the archive from stdin, and this script from descriptor 8.
prepare() {
    local path
    trap 'rm -rf .update; fail "$1 is not a whole release, or the disk is full. Nothing was changed."' ERR
    rm -rf .update
    mkdir -p .update/new
    # With new times, so that make builds again what has changed.
    tar -xzf - -C .update/new --strip-components=1 --no-same-owner --touch
    (cd .update/new && sha256sum --quiet --strict --check .release) || false
    cp .update/new/.release .update/after
    if [[ -e .release ]]; then cp .release .update/before; else : >.update/before; fi
    while read -r _ path; do
        ! is_answer "$path" || [[ -e .update/new/$path ]] || {
            rm -rf .update
            fail "This release lacks ${path#./}, which the last one had. Nothing was changed."
        }
    done <.update/before
    cat <&8 >.update/update.sh
    printf '%s\n' '# An update was interrupted. This finishes it, and then make starts again.' \
        'GNUmakefile: FORCE ; @bash .update/update.sh --finish .' 'FORCE:' |
        tee .update/under-way >.update/GNUmakefile
    mv -T .update/GNUmakefile GNUmakefile
}

[[ -n $1 ]] || fail "Say which file, as in: make update FROM=release.tar.gz"
[[ $1 == --finish || -f $1 ]] || fail "There is no file $1."
[[ ! -d $2/solutions ]] || fail "$2 has solutions/, so it is not a students' copy."
[[ $1 == --finish ]] || exec <"$1" 8<"$0"
mkdir -p -- "$2" && cd -- "$2" && exec 9<. || exit
flock 9 || true # Some network disks have no locks.
if is_under_way; then finish; fi
if [[ $1 != --finish ]]; then
    ! is_there GNUmakefile || fail "The update needs the name GNUmakefile. Rename yours first."
    prepare "$1"
    finish
fi
echo "$PWD is up to date. No work in a labN.cu has changed."
