#!/usr/bin/env bash
# Starts a one-node Slurm of its own on loopback, grades a class as an array on it, and compares the
# grades with those of a plain run.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL MFLAGS ROSTER

# In a network of its own, loopback is all that there is, and no port can clash. Slurm looks up no
# address while 127.0.0.1 is the only one.
if [[ ${1:-} != confined ]]; then
    unshare --net true 2>/dev/null ||
        { echo "Skipped: this needs root, and a network namespace." && exit 0; }
    exec unshare --net bash -c "ip link set lo up && ip address add 127.0.0.2/8 dev lo && exec $0 confined"
fi

work=$(mktemp -d)
chmod 755 "$work"
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT

start() {
    "$@" >>"$work/daemons.log" 2>&1 &
    daemons+=($!)
}

await() {
    local deadline=$((SECONDS + 30))
    while ((SECONDS < deadline)); do
        "$@" && return
        sleep 0.2
    done
    cat "$work/daemons.log"
    echo "FAILED: Slurm did not start" && exit 1
}

node_is_idle() {
    [[ $(timeout 2 sinfo --noheader --format %t 2>/dev/null) == idle ]]
}

export SLURM_CONF=$work/slurm.conf
mkdir "$work"/{state,spool}
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=26817
SlurmdPort=26818
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
CONF

(umask 077 && head -c 128 /dev/urandom >"$work/munge.key")
start munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed"
await test -S "$work/munge.socket"
start slurmctld -D
start slurmd -D
await node_is_idle

grader/course/class/tests/make-class.sh "$work/in" 10
mkdir "$work/in/nothing handed in"
make grade-class LAB=3 SEED=5 FROM="$work/in" REPORT="$work/as array" SLURM=3
make grade-class LAB=3 SEED=5 FROM="$work/in" REPORT="$work/plain" >/dev/null
cmp "$work/as array/grades.csv" "$work/plain/grades.csv"
shares=$(sed -nE 's/^Graded ([0-9]+) of \1$/\1/p' "$work/as array"/slurm/task-*.log | xargs)
[[ $shares == '4 3 3' ]] || { echo "FAILED: the tasks graded $shares, not 4 3 3" && exit 1; }
echo "The Slurm test passed."
