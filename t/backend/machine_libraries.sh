#!/bin/bash
# Finding ROCm's libraries wherever they are installed, and keeping comgr's cache off.
# shellcheck disable=SC2317,SC2016 # functions run through `ok`, and $ORIGIN is for the loader

# shellcheck source=t/backend/machines/mocks.sh
. "${top_srcdir:?}/t/backend/machines/mocks.sh"
need_namespaces

# takes RUNTIME HIPRTC COMGR [VARIABLE=VALUE...]
takes() { shows ".compilers.hip | [.runtime, .file, .comgr] == [\"$1\", \"$2\", \"$3\"]" "${@:4}"; }
# takes_all_from DIRECTORY VERSION COMGR [VARIABLE=VALUE...]
takes_all_from() { takes "$1"/lib{amdhip64,hiprtc}".so.$2" "$1/libamd_comgr.so.$3" "${@:4}"; }
# lacks LIBRARY FOUND [VARIABLE=VALUE...]
lacks() { shows ".compilers.hip.problem | contains(\"the $1 that goes with $2 is not\")" "${@:3}"; }

# ---- One directory

new_machine
ok "a machine with no ROCm says so" shows '.compilers.hip | .runtime == null and (.problem | test("hipRTC is missing"))'
rocm opt/rocm/core-7.9/lib 7.1.0 3
rocm opt/rocm/core-7.14/lib 7.14.0 3
ok "TheRock's newest core is taken" takes_all_from /opt/rocm/core-7.14/lib 7 3
rocm opt/rocm/core-12.0/lib 12.0.1 10
mkdir -p opt/rocm/core-13.0/lib
ok "with any soname, and not one that was removed" takes_all_from /opt/rocm/core-12.0/lib 12 10
ok "its runtime is loaded" shows '.devices[0].detail | test("finds no GPU")'
ln -s core-7.9 opt/rocm/core
ok "the link to a core decides" takes_all_from /opt/rocm/core/lib 7 3
ok "ROCM_PATH may name a core" takes_all_from /opt/rocm/core-7.14/lib 7 3 ROCM_PATH=/opt/rocm/core-7.14
ok "a runtime that is loaded comes first" takes_all_from /opt/rocm/core-12.0/lib 12 10 \
    LD_PRELOAD=/opt/rocm/core-12.0/lib/libamdhip64.so.12 ROCM_PATH=/opt/rocm/core-7.14
mv opt/rocm "opt/a [b] c"
ok "ROCM_PATH may hold cores" takes_all_from "/opt/a [b] c/core/lib" 7 3 ROCM_PATH="/opt/a [b] c"

new_machine
rocm opt/site/lib 6.3.1 2
rocm opt/site/lib 9.0.0 4
rocm opt/site/lib 10.1.0 5
ok "the highest soname on the loader's path" takes_all_from /opt/site/lib 10 5 LD_LIBRARY_PATH=/opt/site/lib
update_cache() { ldconfig -r "$root" -f /dev/null /opt/site/lib; }
update_cache
ok "or in its cache" takes_all_from /opt/site/lib 10 5
ok "a program's older runtime gets its own hipRTC and comgr" takes_all_from /opt/site/lib 6 2 \
    LD_PRELOAD=/opt/site/lib/libamdhip64.so.6
rm opt/site/lib/libamd_comgr.so.5
ln -s libamd_comgr.so.4 opt/site/lib/libamd_comgr.so
ok "another release's comgr is refused" lacks libamd_comgr /opt/site/lib/libhiprtc.so.10
rm opt/site/lib/libhiprtc.so.10*
ok "so is its hipRTC" lacks hipRTC /opt/site/lib/libamdhip64.so.10
rm opt/site/lib/libamdhip64.so*
update_cache
ok "a compiler needs no runtime" shows '.compilers.hip | .runtime == null and .comgr == "/opt/site/lib/libamd_comgr.so.4"'

new_machine
library opt/wheel/libamdhip64.so runtime -Wl,-soname,libamdhip64.so.6
hiprtc opt/wheel/libhiprtc.so 3 -Wl,-soname,libhiprtc.so.6
library opt/wheel/libamd_comgr.so comgr -Wl,-soname,libamd_comgr.so.3
rocm opt/rocm/lib 7.2.0 3
ok "a wheel's libraries have bare names" takes /opt/wheel/lib{amdhip64,hiprtc,amd_comgr}.so LD_PRELOAD=/opt/wheel/libamdhip64.so
truncate -s 600 opt/rocm/lib/libhiprtc.so.7.2.0
rm opt/rocm/lib/libamd_comgr.so.3
ok "a library that was cut short is only an error" lacks libamd_comgr /opt/rocm/lib/libhiprtc.so.7

# ---- A prefix for each

new_machine
rocm opt/other/lib 6.2.0 2
library opt/comgr/lib/libamd_comgr.so.2.8 comgr
parts=(/opt/hip/lib/libamdhip64.so.6 /opt/hiprtc/lib/libhiprtc.so.6 /opt/comgr/lib/libamd_comgr.so.2)
long_path=$(printf '/opt/absent-%s/lib:' {1..400})
for tags in enable disable; do
    library opt/hip/lib/libamdhip64.so.6.3.1 runtime -Wl,--$tags-new-dtags,-rpath,"$long_path/opt/hiprtc/lib"
    hiprtc opt/hiprtc/lib/libhiprtc.so.6.3.1 2 -Wl,--$tags-new-dtags,-rpath,/opt/comgr/lib
    ok "run paths join the prefixes, with --$tags-new-dtags" takes "${parts[@]}" ROCM_PATH=/opt/hip LD_LIBRARY_PATH=/opt/other/lib
done
hiprtc opt/hiprtc/lib/libhiprtc.so.6.3.1 2
ok "the system's comgr is no substitute" lacks libamd_comgr "${parts[1]}" ROCM_PATH=/opt/hip
library opt/hip/lib/libamdhip64.so.6.3.1 runtime -Wl,-rpath,'$ORIGIN/../../hiprtc/lib:${ORIGIN}/../../comgr/lib'
mkdir -p opt/a/view/lib
ln -s "${parts[0]}" opt/a/view/lib
ok "the runtime's run path serves for both, from where its file really is" \
    takes /opt/a/view/lib/libamdhip64.so.6 /opt/hip/lib/../../{hiprtc/lib/libhiprtc.so.6,comgr/lib/libamd_comgr.so.2} ROCM_PATH=/opt/a/view
library opt/hip/lib/libamdhip64.so.6.3.1 runtime
ok "modules join them by LD_LIBRARY_PATH" takes "${parts[@]}" LD_LIBRARY_PATH=/opt/hip/lib:/opt/hiprtc/lib::/opt/comgr/lib
ok "where another minor release is refused" lacks hipRTC "${parts[0]}" LD_LIBRARY_PATH=/opt/hip/lib:/opt/other/lib

if have gfx90a/rocm6; then
    real=$JITPRIM_TEST_ROCM6/lib
    library "$root/real/lib/libamdhip64.so.6" runtime -Wl,-rpath,"$real"
    ROCM_PATH=$root/real JITPRIM_DEVICE=compile:gfx942 ok "a real compiler under another prefix compiles" \
        gives 0 ' 1 compiled' "$top_builddir/t/caching/cached_sum"
fi

# ---- comgr's cache

new_machine
rocm opt/rocm/lib 7.2.0 3
compile() { inside JITPRIM_DEVICE=compile:gfx942 "$@" "$top_builddir/t/caching/cached_sum"; }
ok "comgr's cache is off" gives 0 'AMD_COMGR_CACHE is 0' compile
ok "also where the caller has it on" gives 0 'AMD_COMGR_CACHE is 0' compile AMD_COMGR_CACHE=1
ok "info says so" shows '.compilers.hip.comgr_cache == "off"'
ok "the caller's own environment is left alone" gives 3 'AMD_COMGR_CACHE is unset' compile JITPRIM_COMPILE=inprocess
ok "info says that too" shows '.compilers.hip.comgr_cache | test("AMD_COMGR_CACHE")' JITPRIM_COMPILE=inprocess

# comgr_stores yes|no [VARIABLE=VALUE...]
comgr_stores() {
    local home stored=no
    home=$(mktemp -d "$work/XXXXXX")
    gives 0 '^6, 1 compiled' on gfx942/rocm7 env HOME="$home" XDG_CACHE_HOME="$home" "${@:2}" "$top_builddir/t/caching/cached_sum" || return
    [[ -z $(find "$home" -type f) ]] || stored=yes
    is "$1" echo "$stored"
}
if have gfx942/rocm7; then
    ok "the real comgr 3 stores nothing" comgr_stores no
    ok "as it would if left to itself" comgr_stores yes JITPRIM_COMPILE=inprocess
fi
done_testing
