#!/bin/bash
# fortran/jitprim.f90 against jitprim.h, and then t/bindings/fortran.f90, which calls what the module wraps.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/harness/examples.sh
. "${top_srcdir:?}/t/harness/examples.sh"

need gfortran command -v gfortran
header=$top_srcdir/include/jitprim.h module=$top_builddir/fortran/jitprim.f90
read -ra cc <<<"${CC:-cc}"

# declarations FILE: its C, one declaration or struct a line.
declarations() {
    grep -v '^#include' "$1" | "${cc[@]}" -E -P -xc - | tr -s '\n ' ' ' | sed -E ':a; s/(\{[^}]*);/\1|/; ta' |
        tr ';' '\n' | sed 's/^ //'
}

# Both languages' declarations become the same text where they pass the same things under the same names.
layouts() {
    grep -E '^typedef struct .*\{|jp_\w+ ?\(' | sed -E '
        s/\(void\)/()/; s/ \(/(/g; s/\b(const|struct|typedef) //g; s/\} \w+$/}/
        s/\w+ ?\*? ?\(\*(\w+)\)\([^)]*\)/pointer \1/g; s/\w+ (\w+)\[2\]/pointer \1/g; s/\w+ ?\*+/pointer /g
        s/\b(size_t|u?int64_t|ptrdiff_t)\b/long/g; s/\b(unsigned|u?int32_t|jp_status|jp_counter|jp_set_kind)\b/int/g; s/_Bool/bool/g
        :a; s/([{|] )(\w+) ([^,|]+), /\1\2 \3| \2 /; ta' | sort
}

# agrees_with HEADER
agrees_with() {
    declarations "$1" | layouts >from_c && grep -q 'jp_sort(pointer ctx' from_c &&
        gfortran -fsyntax-only -fc-prototypes "$module" >prototypes.h &&
        declarations prototypes.h | grep -vE '^typedef struct jp_(context|type) ' |
        sed -E 's/\bjp_(context|type) /void */g; s/\bc_type\b/jp_type/g' | layouts | diff from_c -
}

# Every function, struct and constant. The built-in types' variables go by their macros' names.
offers_all_of() {
    {
        echo "program names"
        {
            declarations "$1" | grep -oE '\bjp_\w+\(|\bJP_\w+|^typedef struct jp_\w+' | grep -oE '(jp|JP)_\w+'
            sed -nE 's/^#define (JP_\w+) \(&.*/\1/p' "$1" | sed 's/JP_POINTER/JP_TYPE_POINTER/'
        } | sed 's/^/use jitprim, only: /'
        echo "end program"
    } >names.f90 && gfortran -fsyntax-only names.f90
}

# The compilers' own word on each struct's size, and each enumerator's value.
same_numbers_as() {
    local name structs enumerators
    structs=$(declarations "$1" | sed -nE 's/^typedef struct (jp_\w+) \{.*/\1/p' | grep -vx jp_type)
    enumerators=$(declarations "$1" | grep '^typedef enum' | grep -oE 'JP_\w+')
    {
        echo "program numbers; use iso_c_binding; use jitprim; implicit none"
        for name in $structs; do
            echo "block; type($name) :: x"
            echo "print '(a, i0, a)', '_Static_assert(sizeof($name) == ', c_sizeof(x), ', \"$name\");'; end block"
        done
        for name in $enumerators; do
            echo "print '(a, i0, a)', '_Static_assert($name == ', $name, ', \"\");'"
        done
        echo "end program"
    } >numbers.f90 && gfortran -ffree-line-length-none -o numbers numbers.f90 && ./numbers >numbers.c &&
        grep -q jp_view numbers.c && "${cc[@]}" -fsyntax-only -include "$1" numbers.c
}

# notices CHECK MISTAKE TEXT: the mistake is a sed command that changes the header.
notices() {
    sed "$2" "$header" >changed.h && ! "$1" changed.h >complaint 2>&1 && grep -F "$3" complaint
}

ok "the module is standard Fortran" gfortran -std=f2018 "${strict[@]}" -c "$module"
ok "its interfaces and structs are the header's" agrees_with "$header"
ok "it offers every name in the header" offers_all_of "$header"
ok "its sizes and enumerators are the header's" same_numbers_as "$header"
added='/^jp_view jp_none/a jp_status jp_shuffle(jp_context *ctx);'
ok "a new function would show" notices agrees_with "$added" jp_shuffle
ok "and be missed by name" notices offers_all_of "$added" jp_shuffle
ok "swapped parameters would show" notices agrees_with 's/size_t n, size_t nth/size_t nth, size_t n/' jp_nth_element
ok "a larger struct would show" notices same_numbers_as 's/private_\[12\]/private_[13]/' jp_op

ok "the calls build" gfortran -std=f2018 "${strict[@]}" -fopenmp -o calls "$top_srcdir/t/bindings/fortran.f90" jitprim.o \
    "$(find "$top_builddir/.libs" -name libjitprim.so -o -name libjitprim.a | sort | tail -n 1)" -ldl
subtests calls env LD_LIBRARY_PATH="$top_builddir/.libs" JITPRIM_WORKER="$top_builddir/tools/jitprim-worker" ./calls
done_testing
