#!/bin/bash
# The CPU's threads, in mock cgroups.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

unset JITPRIM_CPU_THREADS
export JITPRIM_DEVICE=cpu
cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)

# in_groups LINES COMMAND...: with those lines in /proc/self/cgroup, and $work/groups as /sys/fs/cgroup.
in_groups() {
    printf '%b\n' "$1" >"$work/membership"
    # shellcheck disable=SC2016 # for the inner shell
    unshare --map-root-user --mount bash -c \
        'mount --bind "$0/groups" /sys/fs/cgroup && mount --bind "$0/membership" "/proc/$$/cgroup" && exec "$@"' \
        "$work" "${@:2}"
}
threads() { in_groups "$1" "${top_builddir:?}/tools/jitprim" info --json | jq -r '.default_device | capture("(?<n>[0-9]+) thread").n'; }
write() { mkdir -p "$work/groups/${1%/*}" && echo "$2" >"$work/groups/$1"; }

write job/step/cpu.max "max 100000"
if ((cores < 2)) || ! in_groups 0::/ true 2>/dev/null; then
    skip "quotas" "they need two cores and a user namespace"
    done_testing
fi
ok "with no quota, every core has a thread" is "$cores" threads 0::/job/step
write job/cpu.max "50000 100000"
ok "a parent's quota holds" is 1 threads 0::/job/step
JITPRIM_CPU_THREADS=3 ok "unless the variable is set" is 3 threads 0::/job/step
ok "another group's does not" is "$cores" threads 0::/other
write job/cpu.max "150000 100000"
ok "a quota is rounded up" is 2 threads 0::/job/step
write job/cpu.max "$(((cores + 3) * 1000)) 1000"
ok "and adds no cores" is "$cores" threads 0::/job/step

write cpu/cpu.cfs_period_us 100000
write cpu/cpu.cfs_quota_us -1
version_1='5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n0::/'
ok "version 1, with no quota" is "$cores" threads "$version_1"
write cpu/cpu.cfs_quota_us 100000
ok "and with one, in a container that sees only its own group" is 1 threads "$version_1"
done_testing
