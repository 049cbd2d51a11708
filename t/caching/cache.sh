#!/bin/bash
# The disk cache as one process sees it: hits, keys, damage, eviction, and where it looks.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/caching/common.sh
. "${top_srcdir:?}/t/caching/common.sh"

odd="a 'copy'; \"\$(false)\" é"
snapshot() { find "$1" -printf '%p %T@ %s\n' | sort; }

ok "the second run comes from disk" compiles_then_hits "$sum"
ok "nothing is left over" is "" leftovers
ok "the cache is private" is "" find "$JITPRIM_CACHE_DIR" -perm /077
ok "it is tagged" is "Signature: 8a477f597d28d172789f06886806bc55" head -c 43 "$JITPRIM_CACHE_DIR/CACHEDIR.TAG"
ok "the log shows a hit and its time" says '^jitprim: .*reduce.*hit.* ms' env JITPRIM_LOG=1 "$sum"
ok "the log shows a miss" says '^jitprim: .*miss' env JITPRIM_LOG=1 JITPRIM_CXXFLAGS=-DLOG "$sum"
ok "a hit needs no compiling" is "$hit" env JITPRIM_COMPILE=never "$sum"
ok "a miss does" says '^JP_ERROR_NOT_CACHED' env JITPRIM_COMPILE=never JITPRIM_CXXFLAGS=-DNEVER "$sum"
cp -r "$JITPRIM_CACHE_DIR" "$work/$odd"
ok "a copy of the cache hits" is "$hit" env JITPRIM_CACHE_DIR="$work/$odd" "$sum"
ok "a cache can be made at an odd path" compiles_then_hits env JITPRIM_CACHE_DIR="$work/$odd/%s/$odd" "$sum"
ok "one too long is only a miss" is "$compiled" env JITPRIM_CACHE_DIR="$work/$(printf '%05000d' 0)" "$sum"

# As where the cache was filled on a machine with a newer C library.
store_an_entry_that_does_not_load() {
    echo "no shared object" >"$STAND_IN/answer"
    says '^JP_ERROR_DEVICE' "$@"
    local failed=$?
    rm "$STAND_IN/answer"
    return "$failed"
}
empty_cache
ok "code that does not load is an error" store_an_entry_that_does_not_load "$sum"
ok "with no compiling, its entry is named" says '^JP_ERROR_NOT_CACHED.*does not load' env JITPRIM_COMPILE=never "$sum"
ok "otherwise it is compiled again" compiles_then_hits "$sum"

# ---- Who may write to it

chmod o+w "$JITPRIM_CACHE_DIR"
before=$(snapshot "$JITPRIM_CACHE_DIR")
ok "a cache that others can write to is not loaded from" is "$compiled" "$sum"
ok "nor written to" is "$before" snapshot "$JITPRIM_CACHE_DIR"
ok "and a miss says why" says 'NOT_CACHED.*other users can write' env JITPRIM_COMPILE=never "$sum"
chmod o-w "$JITPRIM_CACHE_DIR"
chmod o+w "$(entries)"
ok "an entry that others can write to is replaced" compiles_then_hits "$sum"
if ((EUID == 0)) && chown 12345 "$(entries)"; then
    ok "so is one that another user owns" compiles_then_hits "$sum"
    chown -R 12345 "$JITPRIM_CACHE_DIR"
    ok "another user's cache is not loaded from" is "$compiled" "$sum"
    ok "unless it is on the path" is "$hit" env JITPRIM_CACHE_DIR=off JITPRIM_CACHE_PATH="$JITPRIM_CACHE_DIR" "$sum"
else
    skip "other users' caches" "only root can give files away"
fi

# ---- Keys

# Patches one letter of a template's text in a copy of the library, or of the program if that holds it.
with_a_changed_template() {
    local word library=$top_builddir/.libs/libjitprim.so.0 program=$top_builddir/t/caching/.libs/cached_sum
    word=$(grep -m1 -o '^// [A-Z][a-z ]\{20\}' "$top_srcdir/lib/src_templates/cpu/reduce.h")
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
other=$work/elsewhere/c++
mkdir "$work/elsewhere" && cp "$JITPRIM_CXX" "$other"
ok "the same compiler elsewhere is a hit" is "$hit" env JITPRIM_CXX="$other" "$sum"
sed -i 's/^echo /echo\t/' "$other"
ok "one byte of the compiler is a miss" is "$compiled" env JITPRIM_CXX="$other" "$sum"
ok "and both compilers' entries stay" is "$hit" "$sum"

# ---- With no compiler

uncompiled() { JITPRIM_CXX=$work/none "$@"; }
passes_over_one_that_does_not_load() {
    empty_cache
    store_an_entry_that_does_not_load env JITPRIM_CXX="$1" "$sum" && JITPRIM_CXX=$2 is "$compiled" "$sum" &&
        is "$hit" uncompiled "$sum"
}
ok "with no compiler, any compiler's entry serves" is "$hit" uncompiled "$sum"
ok "but not one made with other options" \
    says '^JP_ERROR_COMPILE.*install g\+\+' uncompiled env JITPRIM_CXXFLAGS=-DC "$sum"
ok "one that does not load is passed over" passes_over_one_that_does_not_load "$other" "$JITPRIM_CXX"
ok "whichever comes first" passes_over_one_that_does_not_load "$JITPRIM_CXX" "$other"

# ---- Read-only caches

empty_cache
"$sum" >/dev/null
site=$work/site/$odd
mkdir "$work/site" && cp -r "$JITPRIM_CACHE_DIR" "$site"
cp -r "$site" "$work/site/damaged" && truncate -s 100 "$(entries "$work/site/damaged")"
before=$(snapshot "$work/site")
empty_cache
ok "a cache on the path serves" is "$hit" env JITPRIM_CACHE_PATH="$site" "$sum"
ok "and is not copied" test ! -e "$JITPRIM_CACHE_DIR"
ok "with no writable cache too" is "$hit" env JITPRIM_CACHE_DIR=off JITPRIM_CACHE_PATH="$site" "$sum"
ok "and with no compiler" is "$hit" uncompiled env JITPRIM_CACHE_PATH="$site" "$sum"
ok "after empty, missing and damaged ones" \
    is "$hit" env JITPRIM_CACHE_PATH=":$work/none::$work/site/damaged:$other:$site:" "$sum"
ok "a miss goes to the writable cache" compiles_then_hits env JITPRIM_CACHE_PATH="$work/site/damaged" "$sum"
ok "caches on the path never change" is "$before" snapshot "$work/site"

# ---- AMD's targets

# The emulated runtime stays, and the compiler that with-gfx puts beside it goes.
without_hiprtc() {
    # shellcheck disable=SC2016 # for the inner shell to expand
    on "$1" bash -c 'here=${LD_PRELOAD##*:}; rm "${here%/*}"/libhiprtc*.so* && exec "$@"' - "${@:2}"
}

empty_cache
if answer=$(JITPRIM_DEVICE=compile:gfx906 "$sum") && [[ $answer == *"was not found"* ]]; then
    missing "keys for AMD targets" "$answer"
else
    for target in gfx908 gfx90a:xnack+ gfx90a:xnack-; do
        JITPRIM_DEVICE=compile:$target "$sum" >/dev/null
    done
    ok "four targets have four keys" is 4 count entries
    ok "a hit does not load the compiler" \
        is "0, 0 compiled, 1 from disk" env JITPRIM_COMPILE=inprocess JITPRIM_DEVICE=compile:gfx906 "$sum"
    ok "a miss does" says '1 compiled.*compiler loaded' env JITPRIM_COMPILE=inprocess JITPRIM_DEVICE=compile:gfx90a "$sum"
    have gfx90a/system && ok "what was compiled with no GPU runs on one" \
        says "^$hit" on gfx90a/system env JITPRIM_DEVICE=hip JITPRIM_COMPILE=never "$sum"
fi

card=gfx90a/rocm6 # which reports itself as gfx90a:sramecc+:xnack-
if have "$card"; then
    empty_cache
    ROCM_PATH=$JITPRIM_TEST_ROCM6 JITPRIM_DEVICE=compile:gfx90a "$sum" >/dev/null
    image=$work/image/$odd
    mkdir "$work/image" && cp -r "$JITPRIM_CACHE_DIR" "$image"
    find "$image" -exec touch -d 1980-01-01 {} + && chmod -R a-w "$image"
    empty_cache
    ok "without hipRTC, an empty cache gives an error that names it" \
        says '^JP_ERROR_COMPILE.*hipRTC' without_hiprtc "$card" env JITPRIM_DEVICE=hip "$sum"
    for variable in JITPRIM_CACHE_PATH JITPRIM_CACHE_DIR; do
        ok "and a read-only copy of a cache for plain gfx90a serves as $variable" \
            says "^$hit" without_hiprtc "$card" env JITPRIM_DEVICE=hip "$variable=$image" "$sum"
    done
    chmod -R u+w "$image"
    ROCM_PATH=$JITPRIM_TEST_ROCM6 JITPRIM_DEVICE=compile:gfx90a:sramecc+:xnack- "$sum" >/dev/null
    ok "an entry for the full target comes before a plain one in an earlier cache" \
        says "disk hit \($JITPRIM_CACHE_DIR\)" on "$card" env JITPRIM_DEVICE=hip JITPRIM_LOG=1 \
        JITPRIM_CACHE_DIR="$image" JITPRIM_CACHE_PATH="$JITPRIM_CACHE_DIR" "$sum"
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
ok "a huge one is mended, unread" mended_after truncate -s 100G "$entry"
for place in 0 100 $((size / 2)) $((size - 1)); do
    ok "an entry with a flipped bit is mended" mended_after flip_a_bit "$entry" "$place"
done
JITPRIM_CXXFLAGS=-DOTHER "$sum" >/dev/null
ok "another key's entry is not believed" mended_after cp "$(entries | grep -vF "$entry")" "$entry"
ok "a pipe in an entry's place hangs nobody" mended_after make_a_pipe "$entry"

# ---- The cap

# use ANSWER NAME...: runs with room for five entries.
use() {
    local name
    for name in "${@:2}"; do
        JITPRIM_CACHE_SIZE=$((size * 11 / 2)) JITPRIM_CXXFLAGS=-D$name is "$1" "$sum" || return
    done
}
age_entries() {
    local entry
    entries | while read -r entry; do touch -r "$entry" -d '1 minute ago' "$entry"; done
}
empty_cache
for name in A B C D E; do
    ok "entry $name is stored" use "$compiled" $name
    age_entries
done
ok "the oldest is used again" use "$hit" A
ok "a sixth passes the cap" use "$compiled" F
ok "and the two least recently used go" use "$hit" A D E F
ok "but no others" is 4 count entries
ok "an entry larger than the cap is not kept" \
    says 'larger than JITPRIM_CACHE_SIZE' env JITPRIM_LOG=1 JITPRIM_CACHE_SIZE=1K "$sum"
ok "and evicts nothing" is 4 count entries

# ---- Settings

for setting in JITPRIM_CACHE_SIZE={lots,0,-1,1.5G,1Gx,G,16777216T,18446744073709551616} JITPRIM_COMPILE=always \
    JITPRIM_LOG=yes JITPRIM_LOADED_MODULES={0,many,1K} JITPRIM_COMPILE_TIMEOUT={soon,0,-1,1.5} \
    JITPRIM_COMPILE_JOBS={0,all}; do
    ok "$setting is named" says "^JP_ERROR_ARGUMENT.*${setting%=*} is '${setting#*=}'" env "$setting" "$sum"
done
for size in 100000000 65536k 512M 512MB 2GiB 1T; do
    ok "JITPRIM_CACHE_SIZE can be $size" compiles_then_hits env JITPRIM_CACHE_SIZE=$size JITPRIM_CXXFLAGS=-DS$size "$sum"
done

# ---- Where it is

unset JITPRIM_CACHE_DIR
mkdir "$work/home" && cd "$work/home" || exit
ok "the cache can be off" is "$compiled" env HOME="$work/home" JITPRIM_CACHE_DIR=off "$sum"
ok "HOME can be unset" is "$compiled" env -u HOME "$sum"
ok "HOME can be no directory" is "$compiled" env HOME="$other" "$sum"
ok "and those leave nothing" is "" ls -A
ok "by default it is in HOME" compiles_then_hits env HOME="$work/home" "$sum"
ok "or in XDG_CACHE_HOME" compiles_then_hits env HOME="$work/home" XDG_CACHE_HOME="$work/home/xdg" "$sum"
ok "under the name jitprim" is 2 count find .cache/jitprim xdg/jitprim -name '*.jpk'
ok "it can be among the user's files" compiles_then_hits env JITPRIM_CACHE_DIR=. "$sum"
ok "which its tag then leaves in backups" test ! -e CACHEDIR.TAG -a -s kernels-v1/CACHEDIR.TAG
done_testing
