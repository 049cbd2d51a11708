# Reads lib/api/functions.def for the script that follows this one. Row r of `rows` has
#
#   release[r], name[r], is_constant[r]
#   result[r]                                     the kind of a constant, or of a function's result
#   arity[r], kind[r, i], parameter[r, i]         with an algorithm's context

function add_row(its_result, its_name) {
    release[++rows] = latest_release
    result[rows] = its_result
    name[rows] = its_name
    arity[rows] = 0
}

function read_row(text,    word, words, i) {
    sub(/^ALGORITHM\([a-z0-9_]+/, "&, (context, ctx)", text)
    sub(/^ALGORITHM\(/, "FUNCTION(status, ", text)
    gsub(/[(),]/, " ", text)
    words = split(text, word)
    if (word[1] == "RELEASE")
        latest_release = word[2]
    for (i = 3; word[1] == "CONSTANTS" && i <= words; i++) {
        add_row(word[2], word[i])
        is_constant[rows] = 1
    }
    if (word[1] == "FUNCTION") {
        add_row(word[2], word[3])
        for (i = 4; i < words; i += 2) {
            kind[rows, ++arity[rows]] = word[i]
            parameter[rows, arity[rows]] = word[i + 1]
        }
    }
}

NR == FNR && (unfinished_row || /^[A-Z]+\(/) {
    unfinished_row = unfinished_row $0
    if (!/,$/) {
        read_row(unfinished_row)
        unfinished_row = ""
    }
}
NR == FNR { next }
