#!/bin/bash
# Once installed, `man` has a page for every function of the header, and for the command.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/manual/common.sh
. "${top_srcdir:?}/t/manual/common.sh"

if ! [[ -e ${top_builddir:?}/man/jitprim.1 || -e $top_srcdir/man/jitprim.1 ]] || [[ $(man --version 2>&1) != "man "* ]]; then
    missing "the man pages" "they take lowdown and man"
    done_testing
fi

export MANPATH=$work/man MANWIDTH=80 LC_ALL=C.UTF-8
read -ra cc <<<"${CC:-cc}"
make=(env -u MAKEFLAGS make -s -C "$top_builddir" DESTDIR="$work" mandir=/man)
mapfile -t functions < <("${cc[@]}" -E -P "$header" | grep -oP '\bjp_\w+(?=\()' | sort -u)

render() {
    local page
    for page in "$MANPATH"/*/jitprim*; do
        man --warnings=w -l "$page" >"$work/${page##*/}.txt"
    done 2>&1
}

synopsis() {
    sed -n '/^SYNOPSIS/,/^DESCRIPTION/{/^[A-Z]/!p}' "$@"
}

undocumented() {
    local i found
    ((${#functions[@]} > 50)) && mapfile -t found < <(man -w "${functions[@]}") || return
    ((${#found[@]} == ${#functions[@]})) || return
    for i in "${!functions[@]}"; do
        synopsis "$work/${found[i]##*/}.txt" | grep -q "[ *]${functions[i]}(" || echo "${functions[i]}"
    done
}

on_two_pages() {
    synopsis "$work"/*.3.txt | grep -oP '\bjp_\w+(?=\()' | sort | uniq -d
}

# C refuses a prototype that differs from the header's.
synopses_compile() {
    synopsis "$work"/*.3.txt | sed '/^ *typedef.*{$/,/}/d; /^ *typedef/d' |
        "${cc[@]}" -Werror -fsyntax-only -I"${header%/*}" -xc -
}

undescribed_commands_and_options() {
    local command=$top_builddir/tools/jitprim name option
    for name in $("$command" --help | awk '/^  [a-z]/ { print $1 }'); do
        grep -q "jitprim $name" "$work"/*.txt || echo "$name"
        for option in $("$command" "$name" --help | grep -oE -e '--[a-z-]+'); do
            grep -qe "$option" "$work"/*.txt || echo "$name $option"
        done
    done
}

uninstalls() {
    "${make[@]}" uninstall && is "" find "$MANPATH" ! -type d
}

ok "they install" "${make[@]}" install
ok "they format without a warning" is "" render
ok "no Markdown is left in them" is "" sed -n '/```\|^ *|\|\.md[)#]\|\*\*[a-z-]*\*\*/p' "$work"/*.txt
ok "man finds every function, on a page that declares it" is "" undocumented
ok "none is on two pages" is "" on_two_pages
ok "the prototypes are the header's" synopses_compile
ok "whatis can read them" grep -F '"jp_sort - sorting and merging"' <(lexgrog "$MANPATH/man3/jp_sort.3")
ok "man jitprim is the command's" is "$MANPATH/man1/jitprim.1" man -w jitprim
ok "every command and option is described" is "" undescribed_commands_and_options
ok "uninstall removes them all" uninstalls
done_testing
