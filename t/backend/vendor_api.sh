#!/bin/bash
# lib/backend/vendor_api.h against each of the vendors' real headers that is here.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

ours=$top_srcdir/lib/backend/vendor_api.h
prefixes=(/usr /opt/rocm /usr/local/cuda "${ROCM_PATH:-}" "${JITPRIM_TEST_ROCM6:-}" "${CUDA_PATH:-}")

# agrees LIBRARY PREFIX HEADER OUR_HEADER
agrees() {
    "${CXX:-c++}" -std=c++17 -fsyntax-only -w -I"$2/include" -D__HIP_PLATFORM_AMD__ -D__HIP_DISABLE_CPP_FUNCTIONS__ \
        -DCHECK_"$1" -DHEADER="\"$2/include/$3\"" -DOUR_HEADER="\"$4\"" "$top_srcdir/t/backend/vendor_api.cpp"
}

notices() {
    sed "$4" "$ours" >"$work/wrong.h"
    agrees "$1" "$2" "$3" "$work/wrong.h" 2>&1 | grep differs
}

# check LIBRARY WHEN_ABSENT MISTAKE HEADER...: the mistake is a sed command that spoils our declarations.
check() {
    local library=$1 when_absent=$2 mistake=$3 prefix header found=()
    shift 3
    for prefix in "${prefixes[@]}"; do
        for header; do
            [[ $prefix && -e $prefix/include/$header ]] || continue
            ok "our declarations agree with $prefix/include/$header" agrees "$library" "$prefix" "$header" "$ours"
            found=("$prefix" "$header")
        done
    done
    if ((${#found[@]})); then
        ok "a mistake against $library's header would show" notices "$library" "${found[@]}" "$mistake"
    else
        "$when_absent" "$library" "$1 was not found"
    fi
}

check HIP missing 's/(void \*\*, size_t)/(void **, unsigned)/' hip/hip_runtime_api.h
check HIPRTC missing 's/(void \*, size_t \*)/(void *, int *)/' hip/hiprtc.h
check COMGR missing 's/EXECUTABLE, 8/EXECUTABLE, 9/' amd_comgr.h amd_comgr/amd_comgr.h
check CUDA skip 's/MAJOR, 75/MAJOR, 74/' cuda.h
check NVRTC skip 's/(void \*, char \*)/(void *, char **)/' nvrtc.h
done_testing
