# shellcheck shell=bash
# Reading the manual's pages.

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

# shellcheck disable=SC2034
header=$top_srcdir/include/jitprim.h
# shellcheck disable=SC2034
mapfile -t pages < <(cd "$top_srcdir" && printf '%s\n' README.md docs/*.md {t,examples}/README*.md | grep -vF '*')

# save_blocks PAGE: writes each fenced block to PAGE-LINE.LANGUAGE in this directory, and prints those names.
save_blocks() {
    local stem=${1%.md}
    awk -v stem="${stem//\//-}" '
        /^```/ { file = file ? "" : stem "-" NR "." substr($0, 4); if (file) print file; next }
        file { print >file }' "$top_srcdir/$1"
}

# prose PAGE: without its code.
prose() {
    # shellcheck disable=SC2016 # Markdown's quotes
    sed '/^```/,/^```/d; s/`[^`]*`/code/g' "$top_srcdir/$1"
}
