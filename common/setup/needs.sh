# shellcheck shell=bash
# Finds out what this machine lacks. setup.sh and doctor.sh source it, from the checkout's root.
# It looks for the thing itself, not for its package, so a copy from anywhere else will do.

has_command() {
    command -v "$1" >/dev/null
}

has_header() {
    gcc -E -x c -include "$1" /dev/null &>/dev/null
}

has_file() {
    [[ -e $1 ]]
}

has_tex() {
    kpsewhich "$1" &>/dev/null
}

has_fuzzer() {
    echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
        clang -fsanitize=fuzzer,address -x c - -o /dev/null &>/dev/null
}

# missing_for GOAL... prints "PACKAGE ARGUMENT WHAT FOR" for each need of theirs that is not met.
missing_for() {
    local goals probe argument package purpose wanted
    wanted=",($(IFS='|' && echo "$*")),"
    while read -r goals probe argument package purpose; do
        [[ $goals != '#'* && ,$goals, =~ $wanted && $probe == "${only_probe:-$probe}" ]] || continue
        "has_$probe" "$argument" </dev/null || echo "$package $argument $purpose"
    done <common/setup/needs.txt
}

# Without the flags that the environment may add, since the sandbox passes none of them on.
compiles_an_empty_file() {
    env -u NVCC_PREPEND_FLAGS -u NVCC_APPEND_FLAGS "$1" -arch=compute_75 -ptx -x cu /dev/null \
        -o /dev/null &>/dev/null
}

# Prints why the nvcc that toolkit.sh finds is of no use, or nothing if it is sound.
nvcc_problem() {
    local nvcc version
    nvcc=$(common/make/toolkit.sh nvcc 2>/dev/null) || { echo "nvcc was not found" && return; }
    version=$("$nvcc" --version 2>/dev/null | sed -n 's/.*, V//p') || true
    if [[ $version != 13.* && $version != 12.[4-9]* ]]; then
        echo "$nvcc is version ${version:-unknown}, not 12.4 to 13.x"
    elif ! common/make/toolkit.sh include &>/dev/null; then
        echo "$nvcc has no CUDA headers beside it"
    elif has_command g++ && ! compiles_an_empty_file "$nvcc"; then
        echo "$nvcc does not accept this machine's g++ or C library"
    fi
}

# Prints which pinned toolkit to install. Our figures were measured with 13.0, but it refuses a gcc
# past 15, and its math header clashes with that of glibc 2.42 and later.
suited_toolkit() {
    local gcc glibc
    gcc=$("$(common/make/toolkit.sh host)" -dumpversion)
    glibc=$(getconf GNU_LIBC_VERSION | cut -d . -f 2)
    if ((${gcc%%.*} > 15 || glibc >= 42)); then echo 13.5; else echo 13.0; fi
}
