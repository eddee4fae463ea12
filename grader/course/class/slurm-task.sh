#!/usr/bin/env bash
# One task of the array that `make grade-class SLURM=` submits. It starts in the checkout, with the
# submitter's environment, and finds its own scratch folder, isolation and card.
set -euo pipefail
unset ISOLATION_FOUND
export JOBS=${SLURM_CPUS_PER_TASK:-1}
[[ -d ${TMPDIR:-} && $TMPDIR != */cuda-labs-* ]] || unset TMPDIR
exec build/bin/grade slurm-task
