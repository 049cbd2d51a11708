# shellcheck shell=bash
# Running the test programs with the vendors' real compilers: on emulated AMD GPUs, or compiling only.

# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

# emulate MACHINE SHARE PROGRAM...: runs that share of each program's SPREAD tests, and all its others.
# A PROGRAM may go on with names of tests, after spaces.
emulate() {
    local machine=$1 share=$2 program words
    shift 2
    have "$machine" || return
    for program; do
        read -ra words <<<"$program"
        subtests "$machine, ${words[0]}" on "$machine" env JITPRIM_TEST_DEVICES=hip JITPRIM_TEST_SHARE="$share" \
            "${top_builddir:?}"/t/*/"${words[0]}.t" "${words[@]:1}"
    done
}

# emulate_family PROGRAM...: half of the SPREAD tests with waves of 64 and one ROCm, and half with waves of 32,
# another ROCm, and blocks that start last first. $JITPRIM_TEST_MACHINES may name two other machines.
emulate_family() {
    local first second
    in_matrix "$* on the emulator" || return
    read -r first second <<<"${JITPRIM_TEST_MACHINES:-gfx90a/system gfx1100/rocm6}"
    emulate "$first" 1/2 "$@"
    GFXSIM_ORDER=reverse emulate "${second:-$first}" 2/2 "$@"
}

# shorter_set MACHINE SHARE: the main algorithms, and a call of most kernel templates.
shorter_set() {
    have "$1" || return
    emulate "$1" "$2" reduce scan sort "arguments stays_inside" "snippets does_what_c_does" "context names_its"
    GFXSIM_ORDER=reverse emulate "$1" "$2" "look_back looks_back never_reads"
    GFXSIM_RESIDENT=400 emulate "$1" "$2" "look_back keeps_order"
}

# Between them they compile every kernel template. Batches and images have no rows in harness/algorithms/.
# shellcheck disable=SC2034
kernel_tests=(kernels by_key histogram multi_histogram batch_copy)

# A target with these shares its compiles with the emulated gfx90a or gfx942.
# shellcheck disable=SC2034
emulated_features=sramecc+:xnack-

# needs_no_stack N COMMAND...: it uses over N modules, and no kernel spills vectors or has private memory.
needs_no_stack() {
    local entry log
    log=$(JITPRIM_LOG=1 JITPRIM_CACHE_DIR=$top_builddir/t/cache "${@:2}" 2>&1) || { echo "$log" && return 1; }
    grep -oP '\[\K[0-9a-f]{16}(?=\])' <<<"$log" | sort -u | while read -r entry; do
        find "$top_builddir/t/cache" -path "*/$entry*.jpk" -exec "$top_builddir/tools/jitprim" inspect --json {} \;
    done | jq -se --argjson n "$1" \
        'length > $n and [.[].kernels[] | select(.vgpr_spills + .private_bytes != 0) | debug] == []'
}

# stays_in_registers TARGET STRUCT: with a type of t/jit/struct_kernels.c.
stays_in_registers() {
    in_matrix "kernels stay in registers on $1" || return
    JITPRIM_TEST_DEVICES=compile:$1 ok "kernels for u32 stay in registers on $1" \
        needs_no_stack 30 "$top_builddir/t/jit/kernels.t" compiles_for_u32
    JITPRIM_DEVICE=compile:$1 ok "so do those for the struct $2" \
        needs_no_stack 15 "$top_builddir/t/jit/struct_kernels" "$2"
    JITPRIM_DEVICE=compile:$1 ok "so do those for padded items, and ones that are not whole words" \
        needs_no_stack 5 "$top_builddir/t/jit/struct_kernels" uneven
}

# compile_for TARGETS PROGRAM...: the programs report a missing compiler themselves.
compile_for() {
    local devices=compile:${1//,/,compile:} program
    in_matrix "compiling for $1" || return
    shift
    for program; do
        subtests "$program" env JITPRIM_TEST_DEVICES="$devices" "${top_builddir:?}"/t/*/"$program.t"
    done
}
