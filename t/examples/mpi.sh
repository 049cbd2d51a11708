#!/bin/bash
# examples/sample_sort on 4 ranks of this machine. It checks its own result.
# shellcheck disable=SC2317,SC2016 # functions run through `ok`, and awk has its own $

# shellcheck source=t/harness/examples.sh
. "${top_srcdir:?}/t/harness/examples.sh"

need libopenmpi-dev mpicc --showme:version
need openmpi-bin says "Open MPI|OpenRTE" mpirun --version
install_jitprim

# Shared memory and the loopback only, with more ranks than cores, and as root in a container.
mpirun=(timeout 300 mpirun --host localhost --oversubscribe --allow-run-as-root --mca plm_rsh_agent false
    --mca pml ob1 --mca btl "self,vader" --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1)

# sorts RANKS COMMAND...: leaves a line for each rank, in order, in the file `ranks`.
sorts() {
    "${@:2}" | sort >ranks
    local status=${PIPESTATUS[0]}
    cat ranks
    ((status == 0)) && is "$1 $(($1 * 5000))" awk '/items in order/ { sum += $3 } END { print NR, sum }' ranks
}

# holds CONDITION: an awk expression over the ranks' totals.
holds() {
    cat ranks
    awk '{ compiled += $7; kernels = $7 + $10; most = $3 > most ? $3 : most } END { exit !(NR && ('"$1"')) }' ranks
}

ok "sample_sort builds" builds sample_sort.c "${strict[@]}"
ok "4 ranks sort on a cold cache" sorts 4 "${mpirun[@]}" -n 4 copies/sample_sort
ok "each kernel is compiled once, not once a rank" holds "kernels >= 2 && compiled == kernels"
ok "though half the keys are equal, no rank has 10% over its share" holds "most <= 5500"
ok "3 ranks sort on the same cache" sorts 3 "${mpirun[@]}" -n 3 copies/sample_sort
ok "and compile nothing" holds "kernels >= 2 && compiled == 0"
ok "so does one rank" sorts 1 "${mpirun[@]}" -n 1 copies/sample_sort
ok "a rank's unknown device ends the job, and is named" \
    fails_saying "abacus" "${mpirun[@]}" -n 2 copies/sample_sort cpu abacus

if have gfx90a,gfx90a/system; then
    ok "4 ranks sort on two emulated GPUs" sorts 4 on gfx90a,gfx90a/system "${mpirun[@]}" -n 4 copies/sample_sort hip:0 hip:1
    ok "which they take in turn" is "hip:0 hip:1 hip:0 hip:1 " awk '{ printf "%s ", $15 }' ranks
    ok "and which share their kernels" holds "kernels >= 2 && compiled == kernels"
fi
done_testing
