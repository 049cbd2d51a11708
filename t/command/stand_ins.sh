# shellcheck shell=bash
# For the tests of the jitprim command.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

unset JITPRIM_{COMPILE,LOG,RECORD,DEVICE,CACHE_PATH,CACHE_SIZE,WORKER}
export JITPRIM_CACHE_DIR
jitprim=${top_builddir:?}/tools/jitprim
# shellcheck disable=SC2034
sample=$top_srcdir/t/command/format1.jsonl

new_cache() { JITPRIM_CACHE_DIR=$(mktemp -d "$work/XXXXXX")/"a 'cache' \$(é)"; }
entries() { (cd "$JITPRIM_CACHE_DIR" && find . -name '*.jpk' | sort); }

# pretending COMMAND...: with compilers for every GPU that take no time.
mkdir -p "$work/vendor/lib"
touch "$work"/vendor/lib/{libamdhip64.so.5,libamd_comgr.so.2,libnvrtc.so.13}
pretending() {
    ROCM_PATH=$work/vendor CUDA_PATH=$work/vendor JITPRIM_WORKER=$top_builddir/t/command/stand_in_worker "$@"
}

# gives STATUS PATTERN COMMAND...: the pattern is for a line of either stream.
gives() {
    "${@:3}" >"$work/said" 2>&1
    local status=$?
    cat "$work/said"
    ((status == $1)) && grep -aqE -- "$2" "$work/said"
}

# reports CONDITION ARGUMENT...: whether jq finds the condition true of the command's report.
reports() {
    "$jitprim" "${@:2}" --json >"$work/report"
    cat "$work/report"
    [[ $(jq "$1" "$work/report") == true ]]
}
