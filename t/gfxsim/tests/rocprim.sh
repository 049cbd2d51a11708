#!/bin/bash
# rocPRIM, built by hipcc, gives right results on the emulator.
# shellcheck disable=SC2317
# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

targets=(gfx90a gfx1030)
# Within one block, across many, and enough for the sort to change its method.
sizes=(1 1000 70001 1100000)

gives_right_results() {
    ! grep -x "$1 .* wrong" "$work/results" && (($(grep -cx "$1 .* right" "$work/results") == ${#sizes[@]}))
}

run_on() {
    on "$1" "$work/rocprim" "${sizes[@]}" >"$work/results"
}

if ! hipcc=$(command -v hipcc) || [[ ! -d ${hipcc%/*}/../include/rocprim ]]; then
    missing rocPRIM "it needs hipcc and rocPRIM's headers"
elif in_matrix rocPRIM && have gfx90a/system; then
    # hipcc passes its arguments through a shell.
    cp "$top_srcdir/t/gfxsim/tests/rocprim.hip" "$work"
    ok "hipcc builds rocPRIM" env -C "$work" hipcc -O3 -std=c++17 "${targets[@]/#/--offload-arch=}" rocprim.hip -o rocprim
    for target in "${targets[@]}"; do
        ok "$target: rocPRIM runs to its end" run_on "$target/system"
        for algorithm in reduce scan select radix_sort; do
            ok "$target: rocPRIM's $algorithm is right" gives_right_results "$algorithm"
        done
    done
fi
done_testing
