#!/bin/bash
# The default device, where a card is absent, hidden, or closed to the user.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/backend/machines/mocks.sh
. "${top_srcdir:?}/t/backend/machines/mocks.sh"
need_namespaces

library "$work/device_rules.so" device_rules
rules=LD_PRELOAD=$work/device_rules.so
driver=LD_LIBRARY_PATH=/opt/nvidia
group=$(getent group 1 | cut -d : -f 1)

# The user owns the nodes, so it is the owner's bits that refuse.
close_to_user() { chmod 060 "$@"; }

# add_amd_node NUMBER RENDER_MINOR
add_amd_node() {
    mkdir -p "class/kfd/kfd/topology/nodes/$1"
    printf '%s\n' "simd_count $(($2 ? 440 : 0))" "drm_render_minor $2" "hive_id 0" >"class/kfd/kfd/topology/nodes/$1/properties"
    (($2 == 0)) || touch "dev/dri/renderD$2"
}

# The driver lets the file be opened, and fails the read.
deny_amd_node() { rm "class/kfd/kfd/topology/nodes/$1/properties" && mkdir "$_"; }

# gets_cpu DEVICE REASON [VARIABLE=VALUE...]
gets_cpu() {
    shows "(.default_device | startswith(\"cpu\")) and (.devices[] | select(.device == \"$1:0\") | .detail | test(\"$2\"))" "${@:3}"
}

# is_refused DEVICE WORDS [VARIABLE=VALUE...]: by a program, and by info.
is_refused() {
    gives 0 "^JP_ERROR_DEVICE: .*no permission to open $2.*JITPRIM_DEVICE=cpu" inside "${@:3}" "$top_builddir/t/caching/cached_sum" &&
        shows ".default_device == null and (.devices[] | select(.device == \"$1:0\") | .detail | test(\"$2\"))" "${@:3}"
}

# ---- AMD

new_machine
rocm opt/rocm/lib 7.2.0 3
ok "AMD: no card" gets_cpu hip "finds no GPU"
add_amd_node 0 0
touch dev/kfd dev/dri/renderD128
close_to_user dev/kfd dev/dri/renderD128
ok "only the driver, and another vendor's render node" gets_cpu hip "finds no GPU"
add_amd_node 1 129
add_amd_node 2 130
close_to_user dev/dri/*
ok "a user outside the group is refused" is_refused hip "/dev/kfd; ask to join the group $group,"
ok "and gets the CPU by asking" shows '.default_device | startswith("cpu")' JITPRIM_DEVICE=cpu
ok "naming the card is refused too" is_refused hip /dev/kfd JITPRIM_DEVICE=hip
JITPRIM_TEST_DEVICES=hip ok "the tests skip the card, and say why" \
    gives 0 "^ok 1 - hip # SKIP .*no permission to open /dev/kfd" inside "$top_builddir/t/call/context.t"
for setting in ROCR_VISIBLE_DEVICES= HIP_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=2 CUDA_VISIBLE_DEVICES=NoDevFiles; do
    ok "$setting hides the cards" gets_cpu hip "${setting%=*} is '${setting#*=}'" "$setting"
done
ok "a variable that grants a card does not" is_refused hip /dev/kfd ROCR_VISIBLE_DEVICES=GPU-5e1 HIP_VISIBLE_DEVICES=1,0 CUDA_VISIBLE_DEVICES=
library opt/nvidia/libcuda.so.1 runtime "$work/one_nvidia_gpu.o"
ok "a usable NVIDIA card is taken instead" shows '.default_device == "cuda:0 (Mock 0, sm_90)"' "$driver"
mv opt/rocm opt/away
ok "with no runtime, the card does not count" gets_cpu hip "libamdhip64, was not found"
mv opt/away opt/rocm
deny_amd_node 2
chmod 660 dev/kfd
ok "a closed render node is refused, though device rules hide the other" is_refused hip /dev/dri/renderD129
chmod 660 dev/dri/renderD129
ok "an open card that the runtime does not take" gets_cpu hip "finds no GPU"
ok "device rules on its node hide it" gets_cpu hip "scheduler" "$rules" DENIED_NODE=/dev/dri/renderD129
close_to_user dev/kfd
rm dev/dri/renderD129
ok "so does a container that leaves the node out" gets_cpu hip "container"
touch dev/dri/renderD129
close_to_user dev/dri/renderD129
deny_amd_node 1
ok "device rules win over modes" gets_cpu hip "scheduler"

# ---- NVIDIA

new_machine
library opt/nvidia/libcuda.so.1 runtime
touch dev/nvidiactl
close_to_user dev/nvidiactl
ok "NVIDIA: no card" gets_cpu cuda "finds no GPU" "$driver"
touch dev/nvidia0 dev/nvidia-uvm
ok "with no driver, the card does not count" gets_cpu cuda "does not load"
ok "device rules hide it" gets_cpu cuda "scheduler" "$driver" "$rules" DENIED_NODE=/dev/nvidia0
ok "so does CUDA_VISIBLE_DEVICES" gets_cpu cuda "CUDA_VISIBLE_DEVICES is ''" "$driver" CUDA_VISIBLE_DEVICES=
for node in nvidiactl nvidia0 nvidia-uvm; do
    chmod 660 dev/nvidia*
    chmod 0 "dev/$node"
    ok "a closed /dev/$node is refused" is_refused cuda "/dev/$node; ask an administrator" "$driver"
done
done_testing
