/* What the front end refuses, and its limits. No vendor's compiler runs. */
#include "t/harness/harness.h"

static jp_status transform_with(const char *source)
{
    return jp_transform(ctx, output(JP_I32, 1), output(JP_I32, 1), 1, jp_function("f", source));
}

static const struct {
    const char *name, *source, *words;
} mistakes[] = {
    {"abs of a float", "int f(int a) { return abs(a * 0.5f); }",
     "column 23: 'abs' takes an integer, and would drop this number's fraction; write fabsf"},
    {"arrays compared", "struct s { int v[2]; } x, y;\nint f(int a) { return x.v < y.v; }",
     "line 2, column 27: '<' on two arrays compares their addresses"},
    {"a caret under a tab", "int f(int a)\n{\n\treturn b;\n}",
     "undeclared identifier 'b'\n    \treturn b;\n    \t       ^"},
    {"a vendor's function", "int f(int a) { return atomicCAS(&a, 1, 2); }",
     "undeclared identifier 'atomicCAS'"},
    {"a header left out", "int f(int a) { return printf(\"\"); }", "include <stdio.h>"},
    {"a later function", "int f(int a) { return g(a); } int g(int a) { return a; }",
     "declare it before this"},
    {"malloc, with its callers",
     "int h(void) { return !malloc(1); }\nint g(void) { return h(); }\nint f(int a) { return g(); }",
     "\n    h is reached from g, line 2\n    g is reached from f, line 3"},
    {"too few for a built-in", "int f(int a) { return isless(a); }", "'isless' takes 2 arguments"},
    {"a wrong type for one", "int f(int a) { return __builtin_add_overflow(a, a, a); }",
     "column 52: '__builtin_add_overflow' cannot take a 'int'"},
    {"assembly", "int f(int a) { asm(\"nop\"); return a; }", "assembly cannot run"},
    {"the host's variable", "extern int k; int f(int a) { return k; }", "jp_bind"},
    {"a variable length", "int f(int a) { int x[a]; return a; }", "no constant"},
    {"a table that a constructor fills",
     "int t[2]; __attribute__((constructor)) void fill(void) { t[0] = 1; } int f(int a) { return t[a]; }",
     "constructor 'fill'"},
    {"a pointer for an integer", "int f(int a) { return &a; }",
     "'int *', which does not convert to 'int' without a cast"},
    {"a const", "int f(const int a) { return a = 1; }", "'const int', so it cannot be assigned to"},
    {"too many initializers", "int t[1] = {1, 2};", "column 16: 'int [1]' has no room"},
    {"a case twice", "int f(int a) { switch (a) { case 1 ... 5: case 3:; } return a; }", "this case twice"},
    {"an open conditional", "#if 1\n", "no #endif"},
    {"an open comment", "int x; /*", "column 8: this comment never ends"},
    {"a word processor's dash", "int f(int a) { return a \xE2\x80\x93 1; }", "only looks like"},
    {"a mistake in a macro", "#define BAD(x) (x + oops)\nint f(int a) { return BAD(a); }",
     "line 2, column 23"},
    {"a line that goes on", "int f(int a) { ret\\\nurn oops; }", "line 2, column 5"},
    {"a declaration for other operands", "typedef jp_type_b other; other f(int a) { return a; }",
     "unknown type 'jp_type_b'"},
};

TEST_EACH(a_mistake_is_named_in_cs_terms, ON_CPU, mistakes)
{
    GIVES(JP_ERROR_COMPILE, transform_with(row->source), "jp_transform: f (function 'f'), line ", row->words);
    SAME(jp_count(ctx, JP_COUNT_COMPILES), 0);
}

static const struct {
    const char *name, *before, *repeated, *after, *words;
} excesses[] = {
    {"parentheses", "int x = ", "(", "", "256 deep"},
    {"signs", "int x = ", "- ", "", "256 deep"},
    {"pointers", "int ", "*", "x;", "256 deep"},
    {"structs", "", "struct {", "", "256 deep"},
    {"a sum", "int f(int a) { return a", "+a", "; }", "1024 operations"},
    {"ifs", "int f(int a) {", "if (a) ", "; }", "256 deep"},
    {"a condition", "#if ", "!", "1\n#endif", "256 deep"},
    {"macros that multiply", "#define D(x) x x x x x x x x\nD(D(D(D(D(D(D(D(D(D(1))))))))))", "", "",
     "tokens"},
    {"a range", "char t[] = {[0 ... 1000000000] = 1};", "", "", "steps"},
    {"a header that includes itself", "#include \"self.h\"", "", "", "200 deep"},
};

TEST_EACH(what_is_past_a_limit_is_refused, ON_CPU, excesses)
{
    enum { TIMES = 50000 };
    char *middle = room(TIMES * strlen(row->repeated) + 1), *end = middle;
    for (int i = 0; i < TIMES; i++)
        end = stpcpy(end, row->repeated);
    MUST(jp_add_header(ctx, "self.h", "#include \"self.h\""));
    GIVES(JP_ERROR_LIMIT, transform_with(text("%s%s%s", row->before, middle, row->after)), row->words);
}
