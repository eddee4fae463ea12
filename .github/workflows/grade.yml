# Grades every lab on each push. This is feedback: the grade of record is the instructor's own run.
name: grade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: grade-${{ github.ref }}
  cancel-in-progress: true

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4

      - name: Restore nvcc
        uses: actions/cache@v4
        with:
          path: .toolkit
          key: toolkit-${{ runner.arch }}-${{ hashFiles('common/setup/wheels/*') }}

      - name: Restore the grader
        id: grader
        uses: actions/cache@v4
        with:
          path: |
            build/bin
            build/lib
            build/obj
            build/*.txt
          key: grader-${{ runner.arch }}-${{ hashFiles('Makefile', 'common/**', 'grader/**', 'labs/*/*.c', 'labs/*/*.h') }}

      # A checkout is newer than anything from the cache, which make would build again.
      - name: Mark the grader as current
        if: steps.grader.outputs.cache-hit == 'true'
        run: touch build && find build -type f -exec touch -r build {} +

      - name: Set up
        run: make setup

      # Add MIN_SCORE=60 to fail the run below that percentage.
      - name: Grade
        run: make grade FOR=github

      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: build/report
