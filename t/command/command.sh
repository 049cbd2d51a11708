#!/bin/bash
# The jitprim command, but for `warm`, which is in t/command/record.sh.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/command/stand_ins.sh
. "${top_srcdir:?}/t/command/stand_ins.sh"

cd "$work" || exit
new_cache

# ---- Usage

ok "--help lists the commands" gives 0 '^  inspect ' "$jitprim" --help
for command in info warm tune cache inspect; do
    ok "$command has --help" gives 0 "^usage: jitprim $command " "$jitprim" "$command" --help
    ok "$command refuses an unknown option" gives 2 "see jitprim $command --help" "$jitprim" "$command" --nonsense
done
ok "--version" gives 0 '^jitprim [0-9]+\.[0-9]+\.[0-9]+$' "$jitprim" --version
ok "no command" gives 2 '^usage:' "$jitprim"
ok "an unknown command" gives 2 "no command 'frob'" "$jitprim" frob
ok "an unknown action" gives 2 "stats, verify, prune or clear" "$jitprim" cache claer
ok "an option of another action" gives 2 "--size is for prune" "$jitprim" cache clear --size 1M
ok "a bad size" gives 2 "--size is 'lots'" "$jitprim" cache prune --size lots
JITPRIM_CACHE_SIZE=lots ok "a bad setting" gives 2 "JITPRIM_CACHE_SIZE is 'lots'" "$jitprim" info
to_a_full_disk() { "$@" >/dev/full; }
ok "output that is lost" gives 1 "cannot write the output" to_a_full_disk "$jitprim" cache stats

# ---- info

export JITPRIM_DEVICE=cpu # the default may be a card that is closed to this user
ok "info finds the CPU, its compiler, the worker and the cache" reports '
    (.devices[] | select(.device == "cpu") | .usable and .wave_size == 32) and (.compilers.cpu.identity | length == 16) and
    (.compilers.worker.file | endswith("/tools/jitprim-worker")) and .cache.directory == env.JITPRIM_CACHE_DIR and
    .cache.problem == null' info
pretending ok "it says why a GPU is missing" reports '.devices[0] | (.usable | not) and (.detail | test("HIP runtime does not load"))' info
JITPRIM_CXX=absent ok "and why a compiler is" gives 0 "problem: JITPRIM_CXX is 'absent'.*install" "$jitprim" info
JITPRIM_DEVICE=cuda:99 ok "it fails if the default device does not open" gives 1 "default device does not open" "$jitprim" info
JITPRIM_DEVICE=gpu ok "and a name that is none is a bad setting" gives 2 "unknown device 'gpu'" "$jitprim" info
mkdir -m 777 open
JITPRIM_CACHE_DIR=open ok "it says why a cache is not used" gives 0 "other users can write" "$jitprim" info
JITPRIM_CACHE_DIR=$sample/cache ok "or cannot be made" gives 0 "cannot be written to" "$jitprim" info
JITPRIM_CACHE_PATH=open:absent ok "or that a read-only one is missing" \
    reports '[.cache.read_only[].problem] == [null, "No such file or directory"]' info
JITPRIM_CACHE_DIR=$'caf\xE9' ok "a path that is no UTF-8 still gives JSON" reports '.cache.directory | endswith("caf?")' info
unset JITPRIM_DEVICE
if have gfx90a,gfx1030/system; then
    ok "it lists every GPU" gives 0 '^  hip:1 +yes +gfx1030 +32 ' on gfx90a,gfx1030/system "$jitprim" info
fi

# ---- cache

ok "a cache that is not there yet is empty" reports '.entries == 0 and .bytes == 0' cache stats
ok "but not one that is named" gives 1 "absent: No such file" "$jitprim" cache stats absent
head -n 4 "$sample" | pretending "$jitprim" warm -t gfx90a - >/dev/null
mapfile -t files < <(find "$JITPRIM_CACHE_DIR" -name '*.jpk')
foreign=("$JITPRIM_CACHE_DIR/notes.jpk" "${files[0]%/*}/notes.txt" "${files[0]%/*/*}/notes.txt")
ok "stats counts entries and bytes" reports ".entries == 4 and .bytes == $(cat "${files[@]}" | wc -c)" cache stats
ok "and gives units to a reader" gives 0 '^cap bytes: 1.0 GiB$' "$jitprim" cache stats
touch "${foreign[@]}"
ok "verify passes a whole cache" gives 0 '^faulty: 0$' "$jitprim" cache verify
truncate -s -1 "${files[3]}"
ok "and fails a damaged one" gives 1 "${files[3]##*/} +damaged +no" "$jitprim" cache verify
ok "inspect refuses that entry" gives 1 "damaged" "$jitprim" inspect "${files[3]}"
ok "--remove mends it" gives 0 'damaged +yes' "$jitprim" cache verify --remove
ok "prune leaves a cache within its cap" reports '.removed_entries == 0' cache prune
touch -d yesterday "${files[1]}"
ok "past it, prune takes one entry" reports '.removed_entries == 1' cache prune --size "$(cat "${files[0]}" "${files[2]}" | wc -c)"
ok "the least recently used" test ! -e "${files[1]}" -a -e "${files[0]}" -a -e "${files[2]}"
cp -r "$JITPRIM_CACHE_DIR" copy
ok "clear takes the rest" reports '.removed_entries == 2 and .remaining_bytes == 0' cache clear
ok "and no file of the user's" diff <(printf '%s\n' "${foreign[@]}" | sort) <(find "$JITPRIM_CACHE_DIR" -type f | sort)
ok "a directory may be named" reports '.entries == 2' cache stats copy

# ---- inspect

JITPRIM_CACHE_PATH=$work/copy ok "inspect lists read-only caches too" reports '.count == 2 and .entries[0].target == "gfx90a"' inspect
ok "an unknown entry" gives 1 "no entry's name begins with 'abc'" "$jitprim" inspect abc
JITPRIM_CACHE_DIR=copy ok "an ambiguous one" gives 1 "several entries" "$jitprim" inspect ""

# compile_sum DEVICE: sets $entry to the name in the log.
compile_sum() {
    new_cache
    entry=$(JITPRIM_DEVICE=$1 JITPRIM_LOG=1 "$top_builddir/t/caching/cached_sum" 2>&1 | sed -n 's/.*\[\(.*\)\]: compiled.*/\1/p')
}
saves_code() { "$jitprim" inspect --code "$entry" >code && nm code | grep jp_reduce__reduce_; }

compile_sum cpu
ok "an entry is found by the log's name for it" reports '.function == "jp_reduce" and any(.kernels[]; .name == "jp_reduce__reduce_pieces")' inspect "$entry"
ok "its source" gives 0 'jp_reduce__reduce_pieces' "$jitprim" inspect --source "${entry:0:5}"
ok "its code" saves_code
ok "only AMD's is disassembled" gives 1 "objdump" "$jitprim" inspect --disassembly "$entry"

# The kernel's descriptor says the same as the metadata, independently.
lds_of() {
    local address
    saves_code >/dev/null && address=$(nm code | sed -n "s/ . $1.kd\$//p") && od -An -tu4 -N4 -j $((16#$address)) code
}
inspects_amd() {
    have "$1" || return
    compile_sum "compile:${1%/*}"
    ok "$1: registers, LDS and spills" reports ".kernels[] | select(.name == \"jp_reduce__reduce_tiles\") | .vgprs > 4 and .sgprs > 4 and
        .lds_bytes > 0 and .lds_bytes == $(lds_of jp_reduce__reduce_tiles) and .vgpr_spills == 0 and .wave_size == $2" inspect "$entry"
    ok "$1: disassembly" reports '.disassembly | test("jp_reduce__reduce_tiles:\n") and test("s_endpgm") and (test("\\.long") | not)' \
        inspect --disassembly "$entry"
}
inspects_amd gfx90a:xnack-/system 64
ROCM_PATH=${JITPRIM_TEST_ROCM6:-} inspects_amd gfx1100/rocm6 32

# warm_sort: sets $entry to the one that holds a sort.
warm_sort() {
    new_cache
    jq -nc '{view: "array", type: "u8"} as $keys |
        {format: 1, function: "jp_sort", arguments: {keys: $keys, out_keys: $keys, less: {op: "less"}}, types: []}' |
        "$jitprim" warm -t gfx90a - >/dev/null
    entry=$JITPRIM_CACHE_DIR/$(entries)
}
unpacks() { "$jitprim" inspect --code "$entry" >code && ar x code && nm part1 | grep jp_sort__clear; }
if have gfx90a/system; then
    JITPRIM_COMPILE_JOBS=2 warm_sort
    ok "an entry's parts are listed together" reports '[.kernels[] | select(.name | test("__(onesweep|clear)$")) | .vgprs > 0] == [true, true]' inspect "$entry"
    ok "and disassembled together" reports '.disassembly | test("__onesweep:") and test("__clear:")' inspect --disassembly "$entry"
    ok "their code is an archive" unpacks
fi
done_testing
