# Reads jitprim.h and then a page of the manual, and prints the page in a man page's order, as Markdown.

# ---- The header: its functions, and the types whose fields are public.

FNR == NR {
    if (continued || /^#/) {
        continued = /\\$/
    } else if ($0 != "extern \"C\" {" && $0 != "}") {
        read_declaration($0)
    }
    next
}

function read_declaration(line,    name) {
    if (in_comment && !sub(/.*\*\//, "", line))
        return
    sub(/ *\/\*.*\*\//, "", line)
    in_comment = sub(/ *\/\*.*/, "", line)
    if (line !~ /[^ ]/)
        return
    declaration = declaration line "\n"
    if (line !~ /;$/ || (declaration ~ /[{]/ && declaration !~ /[}]/))
        return
    if (declaration ~ /^typedef.*[}]/ && declaration !~ /private_/) {
        match(line, /jp_[a-z_]+;$/)
        name = substr(line, RSTART, RLENGTH - 1)
        types[++type_count] = name
        definition[name] = declaration
    } else if (declaration !~ /^(typedef|extern)/ && match(declaration, /jp_[a-z0-9_]+\(/)) {
        prototype[substr(declaration, RSTART, RLENGTH - 1)] = fold(declaration)
    }
    declaration = ""
}

# Breaks a prototype between parameters, to fit a terminal.
function fold(text,    pieces, count, i, line, folded) {
    gsub(/\n */, " ", text)
    sub(/ $/, "", text)
    count = split(text, pieces, ", ")
    line = pieces[1]
    for (i = 2; i <= count; i++) {
        if (length(line pieces[i]) > 66) {
            folded = folded line ",\n"
            line = "        " pieces[i]
        } else {
            line = line ", " pieces[i]
        }
    }
    return folded line "\n"
}

# ---- The page.

BEGIN {
    page_count = split(pages, page_list, " ")
    for (i = 1; i <= page_count; i++) {
        split(page_list[i], parts, ".")
        source = parts[1] == "jitprim" ? "command" : substr(parts[1], length("jitprim-") + 1)
        reference[source ".md"] = "**" parts[1] "**(" parts[2] ")"
        if (page_list[i] != page)
            others = others (others ? ", " : "") reference[source ".md"]
    }
}

FNR == 1 {
    title = tolower(substr($0, 3, 1)) substr($0, 4)
    next
}

/^```/ { fenced = !fenced }
fenced || /^```/ { body = body $0 "\n"; next }
/^\|/ { read_row(resolve_links($0)); next }
{ columns = 0 }
/^## / { body = body "# " toupper(substr($0, 4)) "\n"; next }
/^###/ { body = body substr($0, 2) "\n"; next }
{ body = body resolve_links($0) "\n" }

function resolve_links(line,    done, link, target) {
    while (match(line, /\[[^][]+\]\([a-z.#][^ )]*\)/)) {
        done = done substr(line, 1, RSTART - 1)
        split(substr(line, RSTART + 1, RLENGTH - 2), link, /\]\(/)
        line = substr(line, RSTART + RLENGTH)
        target = link[2]
        sub(/#.*/, "", target)
        if (target in reference)
            done = done link[1] " [" reference[target] "]"
        else if (sub(/^\.\.\//, "", target) || sub(/^./, "docs/&", target))
            done = done link[1] " [" (target == link[1] ? "" : "`" target "` ") "in the source]"
        else
            done = done link[1]
    }
    return done line
}

# A terminal is too narrow for the tables, so each row becomes a term and its definition.
function read_row(line,    cells, count, i, text) {
    if (line ~ /^\|---/)
        return
    gsub(/^\| *| *\|$/, "", line)
    count = split(line, cells, / *\| */)
    if (!columns) {
        for (columns = 0; columns < count; columns++)
            heading[columns + 1] = cells[columns + 1]
        return
    }
    if (heading[1] == "Function" && page ~ /3$/)
        note_functions(cells[1])
    for (i = 2; i <= count; i++)
        if (cells[i] != "")
            text = text (text ? "  \n  " : "") label(heading[i]) cells[i]
    body = body cells[1] "\n" (text ? ": " text "\n" : "") "\n"
}

function label(text) {
    return text ~ /^(Does|Gives|Is|Notes)?$/ ? "" : "*" text ":* "
}

function note_functions(cell,    name) {
    while (match(cell, /`jp_[a-z0-9_]+/)) {
        name = substr(cell, RSTART + 1, RLENGTH - 1)
        cell = substr(cell, RSTART + RLENGTH)
        if (name in prototype && !noted[name]++) {
            names = names ", " name
            prototypes = prototypes "\n" prototype[name]
        }
    }
}

END {
    gsub(/_/, "\\_", names)
    print "# NAME\n\n" substr(page, 1, length(page) - 2) names " - " title "\n"
    if (prototypes) {
        print "# SYNOPSIS\n\n```c\n#include <jitprim.h>"
        for (i = 1; i <= type_count; i++)
            if (index(body, "`" types[i] "`"))
                printf "\n%s", definition[types[i]]
        print prototypes "```\n"
    }
    if (body !~ /^\n# /)
        print "# DESCRIPTION"
    print body
    if (prototypes && page !~ /guide/)
        print "# RETURN VALUE\n\nA `jp_status` is 0 for success. " reference["guide.md"] " has the errors.\n"
    print "# SEE ALSO\n\n" others
}
