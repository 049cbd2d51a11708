#!/bin/bash
# examples/particles.f90, which checks its own result, on the installed module and on its installed source.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/harness/examples.sh
. "${top_srcdir:?}/t/harness/examples.sh"

install_jitprim
module_source=$(find "$work/root" -name jitprim.f90)
ok "the module's source is installed" cmp "$top_builddir/fortran/jitprim.f90" "$module_source"
need gfortran command -v gfortran
right="each is in its cell"

builds_from_source() {
    local flags
    read -ra flags < <(pkg-config --libs jitprim) &&
        gfortran -fcheck=all -o from_source "$module_source" copies/particles.f90 "${flags[@]}"
}

if pkg-config --list-all | grep -q '^jitprim-fortran .*compiled by .*gfortran'; then
    ok "particles builds on the compiled module" builds particles.f90 -std=f2018 "${strict[@]}"
    ok "and is right on the CPU" says "on cpu.*: $right" copies/particles
else
    missing "the compiled module" "configure did not choose gfortran"
fi
ok "particles builds on the module's source" builds_from_source
if refusal=$(JITPRIM_DEVICE='' "${top_builddir:?}/examples/textstats" /dev/null 2>&1 | grep 'no permission to open'); then
    skip "and is right on the best device" "$refusal"
else
    ok "and is right on the best device" says "$right" env JITPRIM_DEVICE= ./from_source
fi
ok "an unknown device is named" fails_saying abacus env JITPRIM_DEVICE=abacus ./from_source
have gfx90a/system && ok "it is right on an emulated gfx90a" \
    says "gfx90a.*: $right" on gfx90a/system env JITPRIM_DEVICE=hip ./from_source
done_testing
