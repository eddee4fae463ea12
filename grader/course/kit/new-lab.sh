#!/usr/bin/env bash
# `make new-lab NAME=x [LIKE=3]`: a lab with the next number, from the template beside this script or
# from an existing lab. It only adds files.
set -euo pipefail
shopt -s nullglob

fail() {
    echo "$*" >&2
    exit 2
}

[[ ${NAME:-} =~ ^[a-z][a-z0-9_-]{0,39}$ ]] ||
    fail "Give a name of up to 40 small letters, digits and hyphens, as in: make new-lab NAME=saxpy"
for taken in labs/[0-9][0-9]-"$NAME"; do fail "$taken is there already."; done

last=$(find labs solutions -maxdepth 1 -name '[0-9][0-9]-*' -printf '%f\n' | sort | tail -n 1)
number=$((10#${last%%-*} + 1))
((number < 100)) || fail "A lab's number has two digits."
folder=$(printf '%02d-%s' "$number" "$NAME")
lab=labs/$folder solution=solutions/$folder

# renumber OLD_NUMBER OLD_FOLDER [SED_OPTION...]
renumber() {
    find "$lab" "$solution" -type f -print0 | xargs -0 sed -i -E \
        -e "s/$2/@FOLDER@/g; s/\b(lab ?|Lab |LAB=?|EXERCISE\(|number = )$1(\b|_H)/\1$number\2/g" \
        "${@:3}" -e "s/@FOLDER@/$folder/g"
}

# Whether neither C, CUDA nor the harness has a use for the name already.
is_free() {
    gcc -x c -fsyntax-only -Icommon -isystem "$(common/make/toolkit.sh include)" -include math.h \
        -include stdlib.h -include harness/compare.h -include harness/arrays.h - <<<"char ${1}[2];" &&
        "$(common/make/toolkit.sh nvcc)" -x cu -ptx - -o /dev/null <<<"char ${1}[2];"
} 2>/dev/null

from_template() {
    local function=${NAME//-/_} kit=grader/course/kit
    is_free "$function" ||
        fail "The lab's function would be called $function, which is taken. Choose another name."
    mkdir "$lab" "$solution"
    cp -r $kit/{lab.h,harness.c,spec.c,rubric.txt,handout.md,hints.txt,faulty,figures} "$lab"
    cp $kit/skeleton.cu "$lab/lab$number.cu"
    cp $kit/solution.cu "$solution/lab$number.cu"
    cp $kit/notes.md "$solution"
    renumber 99 99-saxpy -e "s/saxpy/$function/g"
}

from_lab() {
    local old=$1 files=(labs/*/lab"$1".cu) model
    [[ $old =~ ^[0-9]+$ && ${#files[@]} == 1 ]] || fail "LIKE=$old is not the number of a lab."
    model=$(basename "$(dirname "${files[0]}")")
    cp -r "labs/$model" "$lab"
    mkdir "$solution"
    mv "$lab/lab$old.cu" "$lab/lab$number.cu"
    cp "solutions/$model/lab$old.cu" "$solution/lab$number.cu"
    cp "solutions/$model/notes.md" "$solution"
    renumber "$old" "$model"
}

if [[ -n ${LIKE:-} ]]; then from_lab "$LIKE"; else from_template; fi
printf 'Made lab %d:\n' "$number"
printf '  %s\n' "$lab/" "$solution/"
echo "docs/new-lab.md says what to change. Check it with: make check-lab LAB=$number"
