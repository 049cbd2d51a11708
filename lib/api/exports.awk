# Prints the linker's version script. A release with no rows gets no node.
#
# usage: awk -f build-aux/functions.awk -f exports.awk functions.def

function symbol(r) {
    if (!is_constant[r])
        return "jp_" name[r]
    return result[r] == "type" ? "jp_type_" name[r] : "JP_" toupper(name[r])
}

END {
    for (r = 1; r <= rows; r++) {
        if (release[r] "" != release[r - 1] "")
            print "JITPRIM_" release[r] " {\nglobal:"
        print "    " symbol(r) ";"
        if (release[r] "" != release[r + 1] "") {
            print (earlier ? "} " earlier ";" : "local:\n    *;\n};")
            earlier = "JITPRIM_" release[r]
        }
    }
}
