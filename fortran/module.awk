# Prints the module: jitprim.f90.in, with the table's functions in place of its two markers.
#
# A function whose parameters are all passed as they are is bound under its own name. Any other is bound as
# c_NAME, and gets a wrapper, unless jitprim.f90.in defines jp_NAME itself.
#
# usage: awk -f build-aux/functions.awk -f module.awk functions.def jitprim.f90.in

# How C takes these kinds, and if they need a wrapper, how that takes and passes them. @ is the parameter.
function kinds(names, in_c, in_wrapper, passing,    list, i) {
    if (!in_wrapper) {
        in_wrapper = in_c
        sub(/, value/, ", intent(in)", in_wrapper)
    }
    for (i = split(names, list); i > 0; i--) {
        bound[list[i]] = in_c
        wrapped[list[i]] = in_wrapper
        passed[list[i]] = passing ? passing : "@"
    }
}

BEGIN {
    by_address = "type(c_ptr), value :: @"
    kinds("context const_context", "type(jp_context), value :: @")
    kinds("out_context", "type(jp_context), intent(out) :: @")
    kinds("status counter set_kind unsigned", "integer(c_int), value :: @")
    kinds("out_unsigned", "integer(c_int), intent(out) :: @")
    kinds("current", "integer(c_int), intent(inout) :: @")
    kinds("int64 uint64", "integer(c_int64_t), value :: @")
    kinds("size count bins", "integer(c_size_t), value :: @")
    kinds("bins_list", "integer(c_size_t), intent(in) :: @(*)")
    kinds("stride", "integer(c_ptrdiff_t), value :: @")
    kinds("address const_address", by_address)
    kinds("out_size", "integer(c_size_t), intent(out) :: @")
    kinds("type_to_fill", "type(c_type), intent(inout), optional :: @")
    kinds("out_type", "type(jp_type), intent(out) :: @")
    kinds("out_address", "type(c_ptr), intent(out) :: @")
    kinds("allocator", "type(jp_allocator), intent(in), optional :: @")
    kinds("type", "type(jp_type), value :: @")
    kinds("type_by_value", "type(c_type), value :: @")
    kinds("op", "type(jp_op), value :: @")
    kinds("view", "type(jp_view), value :: @")
    kinds("views", "type(jp_view), intent(in) :: @(*)")
    kinds("view_pair", "type(jp_view), intent(in) :: @(2)")
    kinds("optional_view_pair", "type(jp_view), intent(in), optional :: @(2)")
    kinds("segments", "type(jp_segments), value :: @")
    kinds("radix_options", "type(jp_radix_options), intent(in), optional :: @")
    kinds("image", "type(jp_image), intent(in) :: @")
    kinds("kernel", "type(jp_kernel), intent(in) :: @")
    kinds("grid", "type(jp_dim), value :: @")
    kinds("kernel_argument", "type(jp_argument), value :: @")
    kinds("kernel_arguments", "type(jp_argument), intent(in) :: @(*)")
    kinds("flag", "logical(c_bool), value :: @", "logical, intent(in) :: @", "logical(@, c_bool)")
    kinds("setting", "integer(c_int64_t), value :: @", "integer, intent(in) :: @", "int(@, c_int64_t)")
    kinds("text", by_address, "character(*), intent(in) :: @", "kept_string(@)")
    kinds("optional_text", by_address, "character(*), intent(in), optional :: @", "kept_string(@)")
    kinds("name", "character(kind=c_char), intent(in) :: @(*)", wrapped["text"], "trim(@) // c_null_char")
    kinds("types", by_address, "type(jp_type), intent(in) :: @(*)", "kept_types(@)")
    # For a pointer, the compiler takes only a target, and so nothing that would be gone too soon.
    kinds("borrowed_view", by_address, "type(jp_view), pointer, intent(in) :: @", "c_loc(@)")
    kinds("buffer", by_address, "type(*), intent(inout), contiguous, target :: @(..)", "c_loc(@)")
    kinds("const_buffer", by_address, "type(*), intent(in), contiguous, target :: @(..)", "c_loc(@)")
}

function look_up(table, its_kind, its_name,    text) {
    if (!(its_kind in table)) {
        print "fortran/module.awk has no kind " its_kind >"/dev/stderr"
        exit 1
    }
    text = table[its_kind]
    gsub(/@/, its_name, text)
    return text
}

# Breaks a statement that is too long for a line.
function put(indent, text,    head) {
    while (length(text) > 90) {
        head = substr(text, 1, 90)
        sub(/[^ ]*$/, "", head)
        printf "%" indent "s%s&\n", "", head
        text = "    " substr(text, length(head) + 1)
    }
    printf "%" indent "s%s\n", "", text
}

function joined(list, item) {
    return list == "" ? item : list ", " item
}

function result_type(r,    text) {
    text = look_up(bound, result[r])
    sub(/,.*/, "", text)
    return text
}

# A lone array brings its own count. Gives its name.
function counted_array(r,    i, arrays, array, has_count) {
    for (i = 1; i <= arity[r]; i++) {
        if (look_up(wrapped, kind[r, i]) ~ /\(\*\)$/ && ++arrays)
            array = parameter[r, i]
        has_count += kind[r, i] == "count"
    }
    return has_count && arrays == 1 ? array : ""
}

function is_by_hand(r) {
    return template ~ ("(function|interface) jp_" name[r] "[(\n]")
}

function needs_wrapper(r,    i) {
    for (i = 1; i <= arity[r]; i++)
        if (look_up(passed, kind[r, i], "@") != "@")
            return 1
    return result[r] == "text" || counted_array(r) != ""
}

function put_binding(r,    i, list, what, ours) {
    for (i = 1; i <= arity[r]; i++)
        list = joined(list, parameter[r, i])
    what = result[r] == "nothing" ? "subroutine" : "function"
    ours = (needs_wrapper(r) || is_by_hand(r) ? "c_" : "jp_") name[r]
    put(8, (what == "function" ? result_type(r) " " : "") what " " ours "(" list ") bind(C, name=\"jp_" name[r] "\")")
    put(12, "import")
    for (i = 1; i <= arity[r]; i++)
        put(12, look_up(bound, kind[r, i], parameter[r, i]))
    put(8, "end " what)
}

function put_wrapper(r,    i, array, is_left_out, list, arguments, declaration, ours, call) {
    array = counted_array(r)
    for (i = 1; i <= arity[r]; i++) {
        if (is_left_out[i] = kind[r, i] == "count" && array != "") {
            arguments = joined(arguments, "size(" array ", kind=c_size_t)")
        } else {
            list = joined(list, parameter[r, i])
            arguments = joined(arguments, look_up(passed, kind[r, i], parameter[r, i]))
        }
    }
    ours = "jp_" name[r]
    call = "c_" name[r] "(" arguments ")"
    put(4, (result[r] == "text" ? "" : result_type(r) " ") "function " ours "(" list ")")
    for (i = 1; i <= arity[r]; i++) {
        declaration = look_up(wrapped, kind[r, i], parameter[r, i])
        sub(/\(\*\)$/, "(:)", declaration)
        if (!is_left_out[i])
            put(8, declaration)
    }
    if (result[r] == "text")
        put(8, "character(:), allocatable :: " ours)
    put(8, result[r] == "text" ? "call read_string(" call ", " ours ")" : ours " = " call)
    put(4, "end function\n")
}

# JP_POINTER has another name, since jp_pointer makes an argument.
function public_name(r) {
    return is_constant[r] ? "JP_" (name[r] == "pointer" ? "TYPE_" : "") toupper(name[r]) : "jp_" name[r]
}

# JP_NONE is jp_none already, since Fortran ignores case.
function is_built_in(r) {
    return is_constant[r] && result[r] != "view"
}

function put_declarations(    r) {
    for (r = 1; r <= rows; r++)
        if (!is_constant[r] || is_built_in(r))
            put(4, "public :: " public_name(r))
    print "\n    interface"
    for (r = 1; r <= rows; r++)
        if (!is_constant[r])
            put_binding(r)
    print "    end interface"
}

function put_procedures(    r) {
    for (r = 1; r <= rows; r++) {
        if (is_built_in(r)) {
            put(4, result_type(r) " function " public_name(r) "()")
            put(8, public_name(r) " = jp_builtin_" result[r] "(\"" name[r] "\")")
            put(4, "end function\n")
        } else if (!is_constant[r] && needs_wrapper(r) && !is_by_hand(r)) {
            put_wrapper(r)
        }
    }
}

{ template = template (line[FNR] = $0) "\n" }

END {
    for (at = 1; at in line; at++) {
        if (line[at] ~ /@declarations@/)
            put_declarations()
        else if (line[at] ~ /@procedures@/)
            put_procedures()
        else
            print line[at]
    }
}
