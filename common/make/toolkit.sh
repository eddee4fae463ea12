#!/usr/bin/env bash
# Locates the CUDA Toolkit. Usage: toolkit.sh nvcc | host | root | include | lib | version | record FOLDER
# It takes the first of: $NVCC, the copy that `make setup` installed, the PATH, the usual folder.
#
# A compiler on the PATH may be a link, a cache such as ccache, or a script that starts the real one
# from elsewhere. The sandbox shows only a compiler's own folders, so this names the real one.
set -euo pipefail

fail() { echo "$*" >&2 && exit 1; }

# NVCC_CCBIN is nvcc's own setting for a host compiler, or for the folder of one.
host=${NVCC_CCBIN:-gcc}
[[ ! -d $host ]] || host+=/g++
started=$("$host" -v 2>&1 | sed -n 's/^COLLECT_GCC=//p') || true
host=$(command -v "${started:-$host}" || echo "$host")
[[ $1 != host ]] || { echo "$host" && exit; }

if [[ -n ${NVCC:-} ]]; then
    found=$(command -v "$NVCC") || fail "NVCC=$NVCC is not a program."
else
    found=$(command -v .toolkit/bin/nvcc nvcc "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc") ||
        fail "nvcc was not found. Run \`make setup\` to install it; no GPU is needed."
fi
found=${found%%$'\n'*} && nvcc=$(readlink -f "$found")
# nvcc keeps its profile beside it. Anything else is asked which nvcc it starts.
if [[ ! -e ${nvcc%/*}/nvcc.profile ]]; then
    home=$("$found" --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ _HERE_=//p') || true
    [[ -z $home || ! -x $home/nvcc ]] || nvcc=$(readlink -f "$home/nvcc")
fi
root=${nvcc%/*/*}

# Prints the first folder, of those that toolkits use for $1, that holds the file $2.
folder_with() {
    local folder folders=("$root/$1" "$root/${1}64" "$root"/targets/*/"$1")
    # Debian's own package keeps the compiler apart, and the rest among the system's files.
    [[ $root != /usr/lib/* ]] || folders+=("/usr/$1" "/usr/$1/$(uname -m)-linux-gnu")
    for folder in "${folders[@]}"; do [[ -e $folder/$2 ]] && echo "$folder" && return; done
    fail "The toolkit in $root has no $2. Run \`make doctor\`."
}
include() { folder_with include cuda_runtime_api.h; }
lib() { folder_with lib libcudart_static.a; }
version() { "$nvcc" --version | sed -n 's/.*, V//p'; }

# Writes $2 to the file $1, unless that holds it already.
keep() { [[ -f $1 && $(<"$1") == "$2" ]] || { echo "$2" >"$1.$$.draft~" && mv "$1.$$.draft~" "$1"; }; }

# The host compiler has a file of its own, since a change of it calls for no new build.
record() {
    include=$(include) && keep "$1/host-compiler.txt" "host $host" && keep "$1/toolkit.txt" \
        "$(printf '%s\n' "version $(version)" "nvcc $nvcc" "root $root" "include $include" "lib $(lib)")"
}

case $1 in nvcc | root) echo "${!1}" ;; *) "$@" ;; esac
