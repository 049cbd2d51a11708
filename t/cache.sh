#!/bin/bash
# The disk cache: hits, keys, and trouble of every kind, none of which may fail a call or change its result.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

unset JITPRIM_COMPILE JITPRIM_LOG JITPRIM_CXXFLAGS XDG_CACHE_HOME
export JITPRIM_DEVICE=cpu JITPRIM_CACHE_DIR
sum=$top_builddir/t/cached_sum
compiled='6, 1 compiled, 0 from disk'
hit='6, 0 compiled, 1 from disk'

# Most checks are not about the compiler, so after its first run this one repeats its answer.
cat >"$work/c++" <<END
#!/bin/bash
until [[ \$1 == -o ]]; do sources+=("\$1") && shift; done
[[ -e "$work/module" ]] || "${JITPRIM_CXX:-c++}" "\${sources[@]}" -o "$work/module" "\${@:3}" || exit
cp "$work/module" "\$2"
END
chmod +x "$work/c++"
export JITPRIM_CXX=$work/c++

empty_cache() { JITPRIM_CACHE_DIR=$(mktemp -d "$(realpath "$work")/XXXXXX")/cache; }
entries() { find "$JITPRIM_CACHE_DIR" -name '*.jpk'; }
count() { "$@" | wc -l; }
says() { "${@:2}" 2>&1 | tee /dev/stderr | grep -E "$1"; }
compiles_then_hits() { is "$compiled" "$@" && is "$hit" "$@"; }

empty_cache
ok "the second run comes from disk" compiles_then_hits "$sum"
ok "one entry is all that is left" is "$(entries)" find "$JITPRIM_CACHE_DIR" -type f
ok "the cache is private" is "" find "$JITPRIM_CACHE_DIR" -perm /077
ok "the log shows a hit and its time" says '^jitprim: .*reduce.*hit.* ms' env JITPRIM_LOG=1 "$sum"
ok "the log shows a miss" says '^jitprim: .*miss' env JITPRIM_LOG=1 JITPRIM_CXXFLAGS=-DLOG "$sum"
ok "a hit needs no compiling" is "$hit" env JITPRIM_COMPILE=never "$sum"
ok "a miss does" says '^JP_ERROR_NOT_CACHED' env JITPRIM_COMPILE=never JITPRIM_CXXFLAGS=-DNEVER "$sum"
cp -r "$JITPRIM_CACHE_DIR" "$work/a copy; \$(false) é"
ok "a copy of the cache hits" is "$hit" env JITPRIM_CACHE_DIR="$work/a copy; \$(false) é" "$sum"
chmod o+w "$JITPRIM_CACHE_DIR"
ok "a cache that others can write to is not loaded from" is "$compiled" "$sum"

# As where the cache was filled on a machine with a newer C library.
mends_an_entry_that_does_not_load() {
    empty_cache
    mv "$work/module" "$work/good-module" && echo "no shared object" >"$work/module"
    says '^JP_ERROR_DEVICE' "$sum"
    local failed=$?
    mv "$work/good-module" "$work/module"
    ((failed == 0)) && is '6, 1 compiled, 1 from disk' "$sum" && is "$hit" "$sum"
}
ok "a whole entry that does not load is compiled again" mends_an_entry_that_does_not_load

# ---- Keys

# Patches one letter of a template's text in a copy of the library, or of the program if that holds it.
with_a_changed_template() {
    local word library=$top_builddir/.libs/libjitprim.so.0 program=$top_builddir/t/.libs/cached_sum
    word=$(grep -m1 -o '^// [A-Z][a-z ]\{20\}' "$top_srcdir/lib/src_templates/device/reduce.h")
    [[ -e $library ]] || library=$sum program=$work/cached_sum
    LC_ALL=C sed "s|$word|${word%?}X|" "$library" >"$work/${library##*/}"
    chmod +x "$work/${library##*/}"
    LD_LIBRARY_PATH=$work "$program"
}

empty_cache
"$sum" >/dev/null
ok "another option is a miss" compiles_then_hits env JITPRIM_CXXFLAGS=-DA "$sum"
ok "one byte of it is a miss" is "$compiled" env JITPRIM_CXXFLAGS=-DB "$sum"
ok "one byte of a template is a miss" compiles_then_hits with_a_changed_template
mkdir "$work/elsewhere" && cp "$work/c++" "$work/elsewhere"
ok "the same compiler elsewhere is a hit" is "$hit" env JITPRIM_CXX="$work/elsewhere/c++" "$sum"
sed -i 's/^cp /cp\t/' "$work/elsewhere/c++"
ok "one byte of the compiler is a miss" is "$compiled" env JITPRIM_CXX="$work/elsewhere/c++" "$sum"

empty_cache
if answer=$(JITPRIM_DEVICE=compile:gfx906 "$sum") && [[ $answer == *"was not found"* ]]; then
    missing "keys for AMD targets" "$answer"
else
    for target in gfx908 gfx90a:xnack+ gfx90a:xnack-; do
        JITPRIM_DEVICE=compile:$target "$sum" >/dev/null
    done
    ok "four targets have four keys" is 4 count entries
    ok "a hit does not load the compiler" is "0, 0 compiled, 1 from disk" env JITPRIM_DEVICE=compile:gfx906 "$sum"
    ok "a miss does" says '1 compiled.*compiler loaded' env JITPRIM_COMPILE=inprocess JITPRIM_DEVICE=compile:gfx90a "$sum"
    have gfx90a/system && ok "what was compiled with no GPU runs on one" \
        says "^$hit" on gfx90a/system env JITPRIM_DEVICE=hip JITPRIM_COMPILE=never "$sum"
fi

# ---- Damage

flip_a_bit() {
    local byte
    byte=$(od -An -tu1 -j"$2" -N1 "$1")
    printf '%b' "\\0$(printf %o $((byte ^ 4)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
mended_after() { "$@" && compiles_then_hits "$sum"; }
make_a_pipe() { rm "$1" && mkfifo "$1"; }

empty_cache
"$sum" >/dev/null
entry=$(entries)
size=$(stat -c %s "$entry")
ok "an emptied entry is mended" mended_after truncate -s 0 "$entry"
ok "a halved entry is mended" mended_after truncate -s $((size / 2)) "$entry"
ok "a lengthened entry is mended" mended_after truncate -s +1 "$entry"
for place in 0 $((size / 2)) $((size - 40)) $((size - 1)); do
    ok "an entry with a flipped bit is mended" mended_after flip_a_bit "$entry" "$place"
done
JITPRIM_CXXFLAGS=-DOTHER "$sum" >/dev/null
ok "another key's entry is not believed" mended_after cp "$(entries | grep -vF "$entry")" "$entry"
ok "a pipe in an entry's place hangs nobody" mended_after make_a_pipe "$entry"

# ---- Trouble with the file system

survives() {
    empty_cache
    is "$compiled, despite faults" "$sum" "$@" && is "" find "${JITPRIM_CACHE_DIR%/*}" -type f && compiles_then_hits "$sum"
}
leaves_nothing_when_killed() {
    empty_cache
    ! "$sum" "$@" && is "" entries && compiles_then_hits "$sum"
}

for fault in "mkdir EROFS" "mkostemp EROFS" "mkostemp ENOSPC" "write ENOSPC" "write ESTALE" "close ENOSPC" \
    "rename EBUSY" "rename ESTALE"; do
    ok "a call survives $fault" survives "${fault% *}" "${fault#* }"
done
ok "an entry that cannot be opened is a miss" is "$compiled, despite faults" "$sum" open ESTALE
ok "a read-only cache serves hits" says "^$hit" "$sum" mkostemp EROFS
for step in "mkostemp KILL1" "write KILL1" "write KILL2" "close KILL1" "rename KILL1"; do
    ok "a writer can die at $step" leaves_nothing_when_killed "${step% *}" "${step#* }"
done

all_at_once() {
    local i
    for i in {1..32}; do "$sum" >"$work/answer$i" & done
    wait
    is 32 count grep -hxF -e "$compiled" -e "$hit" "$work"/answer*
}
empty_cache
ok "32 processes share a cold cache" all_at_once
ok "they leave one file" is 1 count find "$JITPRIM_CACHE_DIR" -type f
ok "and it is whole" is "$hit" "$sum"

# ---- Where it is

unset JITPRIM_CACHE_DIR
mkdir "$work/home" && cd "$work/home" || exit
ok "the cache can be off" is "$compiled" env HOME="$work/home" JITPRIM_CACHE_DIR=off "$sum"
ok "HOME can be unset" is "$compiled" env -u HOME "$sum"
ok "HOME can be no directory" is "$compiled" env HOME="$work/module" "$sum"
ok "and those leave nothing" is "" ls -A
ok "by default it is in HOME" compiles_then_hits env HOME="$work/home" "$sum"
ok "or in XDG_CACHE_HOME" compiles_then_hits env HOME="$work/home" XDG_CACHE_HOME="$work/home/xdg" "$sum"
ok "under the name jitprim" is 2 count find .cache/jitprim xdg/jitprim -name '*.jpk'
done_testing
