#!/bin/bash
# examples/textstats against wc and od, and on GPUs, emulated and real, against the CPU.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

export LC_ALL=C JITPRIM_CACHE_DIR=$work/cache JITPRIM_DEVICE=cpu
textstats=$top_builddir/examples/textstats
chunk_bytes=$((16 << 20))
cd "$work" || exit

# random_bytes COUNT [CODE...]: seeded, from the codes given or from all.
random_bytes() {
    awk -v count="$1" -v list="${*:2}" 'BEGIN {
        srand(count); kinds = split(list, codes)
        for (i = 0; i < count; i++) printf "%c", kinds ? codes[1 + int(rand() * kinds)] + 0 : int(rand() * 256)
    }'
}

repeat() {
    head -c "$1" /dev/zero | tr '\0' "$2"
}

mkdir small large
: >small/empty
cp "$top_srcdir/include/jitprim.h" small/source
printf '\xef\xbb\xbfname\tvalue\r\nfirst one\t1\r\n\r\n' >"small/BOM and CRLF"
printf 'short\nno final newline' >small/unfinished
printf 'na\xc3\xafve caf\xc3\xa9 \xe2\x80\x94 \xe6\x97\xa5\xe6\x9c\xac\n' >small/UTF-8
printf '\xff\xfeh\0i\0 \0x\0\r\0\n\0' >small/UTF-16
printf 'a\tbcdefghi\t\tj\vk\fthe next page\rover\n' >small/controls
random_bytes 50021 >small/binary
# shellcheck disable=SC2046 # one code an argument
random_bytes 70001 9 9 11 0 200 32 32 $(seq 33 126) >"small/one line with tabs"
random_bytes 30011 9 9 10 12 13 32 0 97 97 97 97 97 97 98 98 98 99 >"small/short lines"
# A word and the longest line cross the first chunk's end, with a tab after it.
{ repeat $((chunk_bytes - 29)) '\n' && repeat 100 w && printf '\tend\n'; } >"large/across chunks"
repeat $((2 * chunk_bytes)) x >"large/two whole chunks"

# With unprintable bytes left out, all versions of wc count the same words.
expected_counts() {
    echo "lines: $(wc -l <"$1")"
    echo "words: $(tr -cd '[:print:][:space:]' <"$1" | wc -w)"
    echo "bytes: $(wc -c <"$1")"
    echo "longest line: $(wc -L <"$1")"
}

expected_bytes() {
    od -An -v -tu1 -w1 "$1" | sort -n | uniq -c | sort -k1,1nr -k2,2n | head -n 5 |
        awk '{ printf ($2 >= 32 && $2 < 127 ? "byte '\''%c'\'': %d\n" : "byte 0x%02x: %d\n"), $2, $1 }'
}

# results COMMAND...: what it prints about the file.
results() {
    "$@" >output && grep -vE '^(device|kernels):' output | tr -s ' '
}

# agrees FILE FREQUENT_BYTES [ARGUMENT]
agrees() {
    results "$textstats" "${3:-$1}" >actual && diff <(expected_counts "$1" && printf '%s' "${2:+$2$'\n'}") actual
}

says() {
    "${@:2}" >output && grep -E "$1" output
}

fails_saying() {
    ! "${@:2}" >output 2>errors && [[ ! -s output ]] && grep -F "$1" errors
}

# same_on DEVICE FILE [WRAPPER...]: that device is chosen unasked, and agrees with the CPU.
same_on() {
    results "$textstats" "$2" >expected && JITPRIM_DEVICE='' results "${@:3}" "$textstats" "$2" >actual &&
        grep -E "^device: +$1" output && diff expected actual
}

counts_past_32_bits() {
    local size=$((2 ** 32 + 5))
    repeat "$size" x | JITPRIM_DEVICE='' results "$textstats" - >actual &&
        printf '%s\n' "lines: 0" "words: 1" {bytes,"longest line","byte 'x'"}": $size" | diff - actual
}

ok "a first start compiles" says '^kernels: +[1-9][0-9]* compiled, 0 from' "$textstats" small/source
ok "a second start compiles nothing" says '^kernels: +0 compiled, [1-9]' "$textstats" small/binary
ok "it names the device" says '^device: +cpu' "$textstats" small/empty

for file in small/*; do
    ok "agrees with wc: ${file#*/}" agrees "$file" "$(expected_bytes "$file")"
done
ok "agrees with wc: across chunks" agrees "large/across chunks" \
    "$(printf '%s\n' "byte 0x0a: $((chunk_bytes - 28))" "byte 'w': 100" "byte 0x09: 1" "byte 'd': 1" "byte 'e': 1")"
ok "agrees with wc: two whole chunks" agrees "large/two whole chunks" "byte 'x': $((2 * chunk_bytes))"
ok "reads standard input" agrees small/binary "$(expected_bytes small/binary)" - < <(cat small/binary)
ok "reads a pipe by name" agrees small/source "$(expected_bytes small/source)" <(cat small/source)

ok "a missing file is named" fails_saying "no such: No such file" "$textstats" "no such"
ok "a directory is named" fails_saying "small: Is a directory" "$textstats" small
ok "no file gets advice" fails_saying "give one file" "$textstats"
ok "an unknown device is named" fails_saying "abacus" env JITPRIM_DEVICE=abacus "$textstats" small/source

if have gfx90a/system; then
    for file in small/{empty,source,binary,"one line with tabs"}; do
        ok "emulated gfx90a agrees with the CPU: ${file#*/}" same_on "hip.*gfx90a" "$file" on gfx90a/system
    done
fi
if JITPRIM_DEVICE='' "$textstats" small/empty 2>&1 | grep -qE '^device: +cpu|no permission to open'; then
    skip "on a GPU" "there is none that this user may open"
else
    for file in small/* large/*; do
        ok "the GPU agrees with the CPU: ${file#*/}" same_on "(hip|cuda)" "$file"
    done
    ok "the GPU counts past 4 GiB" counts_past_32_bits
fi
done_testing
