#!/usr/bin/env bash
# Runs Doxygen, and for PDFs LaTeX. Usage: publish.sh docs|handouts STAGE_PROGRAM FOLDER
# What is in FOLDER is replaced only when the new version is whole.
set -euo pipefail
goal=$1 stage_program=$2 folder=$3

work=$(mktemp -d -t cuda-labs-docs-XXXXXX)
trap 'rm -rf "$work"' EXIT

# stage site|print NAME fills $work/NAME, and prints the numbers of the labs in it.
stage() {
    mkdir -p "$work/$2"/{figures,outputs}
    cp docs/site/theme/* "$work/$2"
    "$stage_program" stage-docs "$1" "$work/$2" || return
    (cd "$work/$2/figures" && find . -name '*.dot' -exec dot -Tsvg -O {} +)
}

# Warnings name a page's copy on the stage, which lies at the same path as its source.
run_doxygen() {
    (cd "$work/$2" && doxygen "$1.cfg" 2>&1) | sed "s|$work/$2/||g" >&2
}

make_site() {
    stage site site >/dev/null
    run_doxygen site site
    rm -rf "$folder/html"
    mv "$work/site/html" "$folder/html"
    echo "Open $folder/html/index.html"
}

run_latex() {
    local picture
    # The contract is copied from the headers' own pages, which a PDF then does without.
    sed -i '/File Documentation/d; /\\input{.*_8h}/d' refman.tex
    for picture in *.svg; do
        [[ ! -e $picture ]] || rsvg-convert --format pdf --output "${picture%svg}pdf" "$picture"
    done
    sed -i '/includegraphics/s/\.svg}/.pdf}/' ./*.tex
    # The second run has the first one's page count and column widths.
    for _ in 1 2; do
        pdflatex -interaction=batchmode -halt-on-error refman.tex >/dev/null || return
    done
}

make_pdf() {
    LAB=$1 stage print "lab$1" >/dev/null
    run_doxygen print "lab$1"
    if ! (cd "$work/lab$1/latex" && run_latex); then
        echo "LaTeX cannot typeset lab $1:" >&2
        grep -a -A 4 '^!' "$work/lab$1/latex/refman.log" >&2
        exit 1
    fi
    mv "$work/lab$1/latex/refman.pdf" "$folder/lab$1.pdf"
    echo "Wrote $folder/lab$1.pdf"
}

mkdir -p "$folder"
if [[ $goal == docs ]]; then
    make_site
else
    numbers=$(stage print all)
    for number in $numbers; do make_pdf "$number"; done
fi
