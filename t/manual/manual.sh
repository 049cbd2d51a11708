#!/bin/bash
# The manual's code compiles and runs, its links lead somewhere, and its lists are complete.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/manual/common.sh
. "${top_srcdir:?}/t/manual/common.sh"

export JITPRIM_DEVICE=cpu JITPRIM_CACHE_DIR=${top_builddir:?}/t/cache
unset JITPRIM_COMPILE
read -ra cc <<<"${CC:-cc}"
cc+=(-std=gnu11 -Wall -Werror -Wno-unused-variable -I"$top_srcdir/include" -I"$top_srcdir")
cd "$work" || exit

# build PROGRAM SOURCE...: not by libtool, which splits paths at spaces.
build() {
    "${cc[@]}" -o "$@" -L"$top_builddir/.libs" -Xlinker -rpath="$top_builddir/.libs" -ljitprim -ldl -pthread
}

# A whole program says what it prints in a comment.
prints_what_it_says() {
    build program "$1" && is "$(sed -n 's|.*/\* prints \(.*\) \*/|\1|p' "$1")" ./program
}

# A block for manual/fragments.c, which has the names that it may use.
as_block() {
    echo "FRAGMENT(\"$1\") {"
    case $1 in
    *.c) cat "$1" ;;
    *.c++) echo "launch_cplusplus(JP_SOURCE($(<"$1")));" ;;
    esac
    echo "}"
}

warms() {
    tr -d '\n' <"$1" | "$top_builddir/tools/jitprim" warm -
}

fragments=()
for page in "${pages[@]}"; do
    case $page in
    docs/python.md | docs/fortran.md | python/*) continue ;; # their languages' tests run these
    esac
    while read -r block; do
        case $block in
        t-README*.c) ok "$block compiles" "${cc[@]}" -D_GNU_SOURCE -fsyntax-only "$block" ;;
        *.c | *.c++)
            if grep -q '^int main' "$block"; then
                ok "$block prints what it says" prints_what_it_says "$block"
            else
                as_block "$block" >>fragments.h
                fragments+=("$block")
            fi
            ;;
        docs-command*.json) ok "$block warms" warms "$block" ;;
        docs-installing*.cmake) ;; # t/install/install.sh builds with it
        *.sh | *.text | *.) ;;
        *) ok "$block is code that a test runs" false ;;
        esac
    done < <(save_blocks "$page")
done
ok "the fragments compile" build fragments -DFRAGMENTS="\"$work/fragments.h\"" "$top_srcdir/t/manual/fragments.c"
for block in "${fragments[@]}"; do
    ok "$block runs" ./fragments "$block"
done

# The anchors that GitHub gives to a page's headings.
anchors() {
    sed -n 's/^##* //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' | awk '{ print $0 (seen[$0]++ ? "-" seen[$0] - 1 : "") }'
}

broken_links() {
    local page link file
    for page in "${pages[@]}"; do
        while read -r link; do
            file=$top_srcdir/$page
            [[ $link == '#'* ]] || file=${file%/*}/${link%%#*}
            [[ -e $file ]] && { [[ $link != *'#'* ]] || anchors "$file" | grep -qxF "${link#*#}"; } || echo "$page: $link"
        done < <(prose "$page" | grep -oP '\]\(\K(?!https?:)[^)]+')
    done
}

# absent_from PAGE...: which of the words on standard input none of them has.
absent_from() {
    local words
    words=$(sort -u) && [[ $words ]] || return
    comm -23 <(echo "$words") <(env -C "$top_srcdir" grep -ohE '[[:alnum:]_./]*[[:alnum:]]' "$@" | sort -u)
}

variables() {
    grep -rhoP --include='*.c' '(jpi_environment\(|name_place\(&\w+, )"\KJITPRIM_\w+' "$top_srcdir"/{lib,cache,tools}
}

ok "every link leads to a file and a heading" is "" broken_links
ok "the README links every page" is "" absent_from README.md < <(printf '%s\n' "${pages[@]}" | grep ^docs/)
ok "every variable is described" is "" absent_from "${pages[@]}" < <(variables)
ok "every status is described" is "" absent_from docs/guide.md < <(grep -oE 'JP_ERROR_\w+' "$header")
ok "every algorithm is beside rocPRIM's" is "" absent_from docs/rocprim.md < <(
    sed -n '/---- Algorithms/,/^\/\* ---- /s/^jp_status \(\w*\)(jp_context \*ctx, \(const \)\?jp_view.*/\1/p' "$header")
done_testing
