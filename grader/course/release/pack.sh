#!/usr/bin/env bash
# Builds a release for students, or a Gradescope autograder. Usage: pack.sh release|gradescope
# It runs in the grader's environment, and $TMPDIR is removed after it.
set -euo pipefail
shopt -s nullglob

readonly tree=$TMPDIR/pack/cuda-labs

fail() {
    echo "$*" >&2
    exit 2
}

# Only files of the kinds that the project has, so that no stray copy of an answer goes along.
shared_files() {
    printf '%s\n' Makefile .gitignore .gitlab-ci.yml
    find .devcontainer .github common docs grader -regextype posix-extended \
        \( -name tests -o -path common/testing -o -name bench \
        -o -name instructors.md -o -name class.md -o -name new-lab.md \
        -o -path grader/course/kit -o -path 'grader/course/release/*' -type d \) -prune \
        -o -type f -regex '.*\.(c|h|cuh|css|sh|mk|txt|md|svg|png|csv|dot|cfg|tex|json|yml)' -print \
        -o -type f -regex '(common/(harness|setup)|docs/site/.*)/[a-z_-]+\.cu' -print
}

# lab_files NUMBER FOLDER
lab_files() {
    printf '%s\n' "$2"/{lab.h,"lab$1.cu",harness.c,handout.md,hints.txt} "$2"/{examples,faulty}/*.cu \
        "$2"/figures/*.{svg,dot} "$2/spec.c"
}

# Takes 3, 03, lab3 or 03-atomic-sum.
number_of() {
    local number=${1#lab}
    number=${number%%-*}
    if [[ ! $number =~ ^[0-9]+$ ]] || ! compgen -G "labs/*/lab$((10#$number)).cu" >/dev/null; then
        fail "There is no lab $1 in labs/."
    fi
    echo $((10#$number))
}

rubric_of() {
    if [[ -n ${RUBRICS:-} ]]; then echo "$RUBRICS/lab$1.txt"; else echo "$(dirname labs/*/"lab$1.cu")/rubric.txt"; fi
}

# Vetting also stops a skeleton in which the instructor has tried an answer.
add_lab() {
    local folder
    folder=$(dirname labs/*/"lab$1.cu")
    env -u SEED -u FROM -u SHOW -u EXERCISES LAB="$1" RECORD_IN="$tree" "$BUILD/bin/grade" vet ||
        fail "Lab $1 is not fit to give out. Nothing was packed."
    lab_files "$1" "$folder" | xargs -d '\n' cp --parents -t "$tree"
    install -m 644 "$(rubric_of "$1")" "$tree/$folder/rubric.txt"
}

build_tree() {
    local name number
    mkdir -p "$tree"
    shared_files | xargs -d '\n' cp --parents -t "$tree"
    cp -r grader/course/release/students/. "$tree"
    for name; do
        number=$(number_of "$name")
        add_lab "$number"
    done
    sed -i "s/lab1\b/$(basename "$(find "$tree/labs" -name 'lab*.cu' | sort | head -n 1)" .cu)/g" \
        "$tree/README.md"
    (cd "$tree" && find . -type f -print0 | sort -z | xargs -0 sha256sum) >"$TMPDIR/manifest"
    mv "$TMPDIR/manifest" "$tree/.release"
}

pack_release() {
    local labs=(labs/[0-9]*/lab.h)
    labs=("${labs[@]#labs/}")
    [[ -z ${LABS:-} ]] || read -ra labs <<<"${LABS//,/ }"
    build_tree "${labs[@]}"
    tar -czf "$TMPDIR/release.tar.gz" -C "$TMPDIR/pack" --sort=name --owner=0 --group=0 cuda-labs
    mv "$TMPDIR/release.tar.gz" "$BUILD/release.tar.gz"
    echo "Wrote $BUILD/release.tar.gz"
    [[ -n ${TO:-} ]] || return 0
    [[ ! -d $TO/solutions ]] || fail "TO=$TO has solutions/, so it is not the students' repository."
    mkdir -p "$TO"
    grader/course/release/update.sh "$BUILD/release.tar.gz" "$TO"
}

pack_gradescope() {
    local number seed=${SEED:-1}
    [[ -n ${LAB:-} ]] || fail "Say which lab, as in: make gradescope LAB=3"
    [[ $seed =~ ^[0-9]{1,18}$ ]] || fail "SEED=$seed is not a whole number of up to 18 digits."
    number=$(number_of "$LAB")
    ! grep -qiE '^[^#]*gpu-speed' "$(rubric_of "$number")" ||
        fail "Lab $number's rubric has gpu-speed points, and Gradescope has no card to award them."
    build_tree "$number"
    cp grader/course/release/gradescope/{setup.sh,run_autograder} "$TMPDIR/pack"
    printf 'LAB=%s\nSEED=%s\n' "$number" "$seed" >"$TMPDIR/pack/settings"
    (cd "$TMPDIR/pack" && zip --quiet --recurse-paths ../gradescope.zip .)
    mv "$TMPDIR/gradescope.zip" "$BUILD/gradescope-lab$number.zip"
    echo "Wrote $BUILD/gradescope-lab$number.zip"
    [[ -n ${SEED:-} ]] || echo "It grades with the seed that students have. SEED= gives it a secret one."
}

[[ -d solutions ]] || fail "This is made from the instructor's checkout, which has solutions/."
"pack_$1"
