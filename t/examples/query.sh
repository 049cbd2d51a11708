#!/bin/bash
# examples/query against sqlite3, on a real file and on seeded ones, and on files as people save them.
# shellcheck disable=SC2317,SC2016 # functions run through `ok`, and sed has its own $

# shellcheck source=t/harness/examples.sh
. "${top_srcdir:?}/t/harness/examples.sh"

need libcsv-dev cc -E -include csv.h -xc /dev/null
need sqlite3 command -v sqlite3
install_jitprim
ok "query builds" builds query/query.c "${strict[@]}"
query=copies/query/query

# sqlite_says FILE KEY TOTAL CONDITION TOP: in the example's format.
sqlite_says() {
    sqlite3 -init /dev/null -batch :memory: ".import --csv $1 t" "
        SELECT printf('\"%w\",%.15g', trim($2, ' ' || char(9)), $3) FROM t WHERE $4
        GROUP BY trim($2, ' ' || char(9)) ORDER BY $3 DESC, trim($2, ' ' || char(9)) LIMIT $5"
}

# agrees FILE KEY TOTAL CONDITION TOP OPTION...
agrees() {
    sqlite_says "$1" "[$2]" "${@:3:3}" >expected && [[ -s expected ]] &&
        "$query" --by "$2" --top "$5" "${@:6}" "$1" >actual && diff expected actual
}

# seeded ROWS KEYS: prices are in quarters, so that sums are exact in any order.
seeded() {
    awk -v rows="$1" -v keys="$2" -v seed="${JITPRIM_TEST_SEED:-0}" 'BEGIN {
        srand(seed + rows)
        kinds = split("shop %d|\"%d, High St\"|\"the \"\"%d\"\"\"|Köln %d|\"two\nlines %d\"|%d", spellings, "|")
        print "Shop,2nd note,Unit price ($),int"
        for (i = 0; i < rows; i++) {
            key = int(rand() * rand() * keys)
            printf "%s,%s,%s,%d\n", key == 1 ? "" : sprintf(spellings[1 + key % kinds], key), rand() < 0.5 ? "x" : "",
                i && rand() < 0.1 ? "" : int(rand() * 4000 - 1000) / 4, i ? rand() * 10 : 9
        }
    }'
}

price='CAST([Unit price ($)] AS REAL)' units='CAST([int] AS REAL)' priced="[Unit price (\$)] != ''"
sales=(--where '{int} >= 3' --value '{Unit price ($)} * {int}')
for shape in "1 1 10" "300 1 10" "1000 20 3" "20011 9000 100000"; do
    read -r rows keys top <<<"$shape"
    seeded "$rows" "$keys" >seeded.csv
    ok "sums agree with sqlite3: $rows rows, up to $keys keys" \
        agrees seeded.csv Shop "sum($price * $units)" "$units >= 3 AND $priced" "$top" "${sales[@]}"
done
ok "so do maxima" agrees seeded.csv Shop "max($price * $units)" "$units >= 3 AND $priced" 500 "${sales[@]}" \
    --combine 'fmax(a, b)'

# The IEEE's register of network cards' makers has CRLF, quotes, line breaks in cells, stray tabs and UTF-8.
register=/usr/share/ieee-data/oui.csv
if [[ -e $register ]]; then
    ok "counts agree with sqlite3 on a real file" agrees "$register" "Organization Name" "count(*)" 1 100000
    ok "so does a filter on text" agrees "$register" "Organization Name" "sum(length(Assignment))" \
        "instr(trim([Organization Address]), ' JP ')" 25 \
        --where 'strstr(text{Organization Address}, " JP ")' --value 'strlen(text{Assignment})'
else
    missing "a real file" "it needs ieee-data"
fi

printf '%s\n' 'Shop,Unit price ($),int' 'north,1.5,4' '"far' 'south",10,3' 'north,2,5' 'east,,7' ',0.25,4' 'west,9,1' >clean
answer=$'"far\nsouth",30\n"north",16\n"",1'
ask() { "$query" --by Shop "${sales[@]}" "$@"; }

# same NAME COMMAND...: the command rewrites the clean file.
same() {
    "${@:2}" <clean >saved
    ok "the same answer with $1" is "$answer" ask saved
}
ok "a small file has the answer worked out by hand" is "$answer" ask clean
same CRLF sed 's/$/\r/'
same CR tr '\n' '\r'
same "a BOM" sed '1s/^/\xef\xbb\xbf/'
same "quoted fields" sed -E '/"/!s/[^,]*/"&"/g'
same "a BOM, CRLF and padded quoted fields" sed -E '/"/!s/[^,]*/" & "/g; 1s/^/\xef\xbb\xbf/; s/$/\r/'
same "blank lines" sed '1s/^/\n/; /far/!s/$/\n\n \t/'
same "a spreadsheet's blank rows" sed '1s/^/,,\n/; $s/$/\n,,/'
same "spaces around cells" sed 's/,/ , /g'
same "no final newline" head -c -1
same "a column that is not used" sed '/far/!s/$/,n\/a/'
ok "the same answer with semicolons" is "$answer" ask --delimiter ';' <(tr , ';' <clean)
ok "the same answer with tabs" is "$answer" ask --delimiter $'\t' <(tr , '\t' <clean)
ok "the same answer from standard input" is "$answer" ask - <clean
ok "a header alone has no groups" is "" ask <(head -n 1 clean)
ok "nor has a file whose rows all fail the filter" is "" ask <(sed -n '1p; $p' clean)
ok "--top 0 prints none" is "" ask --top 0 clean

# refused NAME MESSAGE COMMAND...: likewise.
refused() {
    "${@:3}" <clean >saved
    ok "names $1" fails_saying "$2" ask saved
}
refused "a short row" "saved:5: row 4: the header has 3 cells, and this row 2" sed '5s/,5//'
refused "a long row" "saved:2: row 2: the header has 3 cells, and this row 4" sed '2s/1\.5/1,5/'
refused "a row after blank lines and CRLF" "saved:7: row 6: the header" sed '1s/$/\n\n/; 5s/,5//; s/$/\r/'
for word in n/a '1 000' '2 kg' nan 1e999 0x10; do
    refused "the number $word" "saved:5: row 4: '$word' in column 'Unit price (\$)' is not a number" sed "5s|2|$word|"
done
refused "a decimal comma" "row 2: '1,5' in column" sed '2s/1\.5/"1,5"/'
refused "a stray quote" "saved:5: row 4: a quote is out of place" sed '5s/north/nor"th/'
refused "an open quote" "saved:6: row 5: a quote is never closed" sed '6s/^/"/'
refused "UTF-16" "row 1: it holds a NUL byte: if the file is UTF-16" iconv -f UTF-8 -t UTF-16
refused "semicolons" "(the first is 'Shop;Unit price (\$);int'): is this the header, and --delimiter right?" tr , ';'
refused "a missing column" "row 1: no column is named 'int'" sed '1s/int/integer/'
refused "a column that stands twice" "row 1: more than one column is named 'int'" sed '1s/$/,int/'
refused "an empty file" "saved: it is empty" true
ok "names a missing file" fails_saying "no such: No such file" ask "no such"
ok "names a directory" fails_saying "copies: Is a directory" ask copies
ok "names a mistake in an expression" fails_saying "cheap" ask --where cheap clean
ok "refuses = for ==" fails_saying "(+a.c1) = 3" ask --where '{int} = 3' clean
ok "refuses == on strings" fails_saying "write strcmp" ask --where 'text{Shop} == "north"' clean
ok "names an open brace" fails_saying "never closed in: {int > 1" ask --where '{int > 1' clean
ok "names a bad count" fails_saying "--top takes a whole number, not '-1'" ask --top -1 clean
ok "refuses too many columns" fails_saying "at most 64 columns" ask --where "$(printf '{%d} + ' {1..64})0" clean

have gfx90a/system && ok "an emulated gfx90a gives the same answer" \
    is "$answer" on gfx90a/system env JITPRIM_DEVICE=hip "$query" --by Shop "${sales[@]}" clean
done_testing
