# shellcheck shell=bash
# Mock machines: directories that stand for /dev, /opt and /sys/class in a mount namespace of the command's own.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/command/stand_ins.sh
. "${top_srcdir:?}/t/command/stand_ins.sh"

unset ROCM_PATH LD_LIBRARY_PATH AMD_COMGR_CACHE {ROCR,HIP,CUDA}_VISIBLE_DEVICES
PATH+=:/sbin:/usr/sbin
JITPRIM_CACHE_DIR=off
read -ra cc <<<"${CC:-cc}"
for mock in runtime one_nvidia_gpu comgr device_rules; do
    "${cc[@]}" -fPIC -I"$top_srcdir" -c "$top_srcdir/t/backend/machines/$mock.c" -o "$work/$mock.o"
done
mapfile -t real_libraries < <(ldconfig -p | sed -nE 's/.*lib(amdhip64|hiprtc|cuda)\.so.* => //p' | xargs -r realpath | sort -u)
install -m 0 /dev/null "$work/unreadable"

# Makes a machine with no card and no runtime, and goes to its root.
new_machine() {
    root=$(mktemp -d "$work/XXXXXX") && cd "$root" || exit
    mkdir -p dev/dri opt class etc
    touch dev/null
    cp /etc/ld.so.cache etc
}

mount_machine() {
    local root=$1 library
    mount --bind /dev/null "$root/dev/null" && mount --rbind "$root/dev" /dev && mount --bind "$root/opt" /opt &&
        mount --bind "$root/class" /sys/class && mount --bind "$root/etc/ld.so.cache" /etc/ld.so.cache || return
    while read -r library; do
        [[ ! -e $library ]] || mount --bind "$root/../unreadable" "$library" || return
    done <<<"$2"
    exec unshare --map-user=1 --map-group=1 env "${@:3}"
}
export -f mount_machine

# inside [VARIABLE=VALUE...] COMMAND...: as an ordinary user, who owns the machine's files.
inside() {
    unshare --map-root-user --mount bash -c 'mount_machine "$@"' - "$root" "$(printf '%s\n' "${real_libraries[@]}")" "$@"
}

# shows CONDITION [VARIABLE=VALUE...]: whether jq finds the condition true of `jitprim info`.
shows() {
    inside "${@:2}" "$jitprim" info --json >"$work/report"
    cat "$work/report"
    [[ $(jq "$1" "$work/report") == true ]]
}

# library FILE MOCK [LINKER_ARGUMENT...]: with the link that bears its soname.
library() {
    local name=${1##*/}
    [[ $name =~ ^.*\.so(\.[0-9]+)? ]]
    mkdir -p "${1%/*}"
    "${cc[@]}" -shared -o "$1" -Wl,-soname,"${BASH_REMATCH[0]}" "$work/$2.o" "${@:3}"
    [[ $name == "${BASH_REMATCH[0]}" ]] || ln -sf "$name" "${1%/*}/${BASH_REMATCH[0]}"
}

# hiprtc FILE COMGR [LINKER_ARGUMENT...]: like the real one, it holds comgr's soname only as a string.
hiprtc() {
    library "$1" runtime "${@:3}"
    printf 'libamd_comgr.so.%s\0' "$2" >>"$1"
}

# rocm DIRECTORY VERSION COMGR
rocm() {
    library "$1/libamdhip64.so.$2" runtime
    hiprtc "$1/libhiprtc.so.$2" "$3"
    library "$1/libamd_comgr.so.$3" comgr
}

need_namespaces() {
    local refusal
    new_machine
    refusal=$(inside ls "$jitprim" 2>&1) && return
    skip "mock machines" "they need a user namespace, and a build outside /opt: ${refusal//$'\n'/ }"
    done_testing
}
