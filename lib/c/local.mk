# The C front end.
C_FRONT_END = \
	lib/c/arithmetic.c \
	lib/c/assignments.c \
	lib/c/attributes.c \
	lib/c/builtins.c \
	lib/c/calls.c \
	lib/c/complex.c \
	lib/c/computed_macros.c \
	lib/c/conditions.c \
	lib/c/conversions.c \
	lib/c/declarations.c \
	lib/c/declarators.c \
	lib/c/directives.c \
	lib/c/expansion.c \
	lib/c/expressions.c \
	lib/c/folding.c \
	lib/c/functions.c \
	lib/c/hoisting.c \
	lib/c/includes.c \
	lib/c/initialization.c \
	lib/c/initializers.c \
	lib/c/keywords.c \
	lib/c/layout.c \
	lib/c/lexer.c \
	lib/c/library.c \
	lib/c/library.h \
	lib/c/literals.c \
	lib/c/literals.h \
	lib/c/macros.c \
	lib/c/memory.c \
	lib/c/messages.c \
	lib/c/operators.c \
	lib/c/operators.h \
	lib/c/parser.c \
	lib/c/parser.h \
	lib/c/places.c \
	lib/c/pragmas.c \
	lib/c/preprocessor.h \
	lib/c/primary_expressions.c \
	lib/c/print.c \
	lib/c/print.h \
	lib/c/print_data.c \
	lib/c/print_expressions.c \
	lib/c/print_statements.c \
	lib/c/print_types.c \
	lib/c/program.c \
	lib/c/program.h \
	lib/c/reach.c \
	lib/c/scopes.c \
	lib/c/scopes.h \
	lib/c/source.c \
	lib/c/source.h \
	lib/c/specifiers.c \
	lib/c/statements.c \
	lib/c/static_data.c \
	lib/c/tables.c \
	lib/c/tagged_types.c \
	lib/c/tokens.h \
	lib/c/tree.c \
	lib/c/tree.h \
	lib/c/types.c \
	lib/c/types.h

SNIPPET_HEADER_FILES = \
	lib/c/headers/alloca.h \
	lib/c/headers/assert.h \
	lib/c/headers/byteswap.h \
	lib/c/headers/complex.h \
	lib/c/headers/ctype.h \
	lib/c/headers/endian.h \
	lib/c/headers/errno.h \
	lib/c/headers/fenv.h \
	lib/c/headers/float.h \
	lib/c/headers/inttypes.h \
	lib/c/headers/iso646.h \
	lib/c/headers/jitprim/builtins.h \
	lib/c/headers/jitprim/predefined.h \
	lib/c/headers/jitprim_device.h \
	lib/c/headers/limits.h \
	lib/c/headers/locale.h \
	lib/c/headers/malloc.h \
	lib/c/headers/math.h \
	lib/c/headers/memory.h \
	lib/c/headers/setjmp.h \
	lib/c/headers/signal.h \
	lib/c/headers/stdalign.h \
	lib/c/headers/stdarg.h \
	lib/c/headers/stdatomic.h \
	lib/c/headers/stdbool.h \
	lib/c/headers/stddef.h \
	lib/c/headers/stdint.h \
	lib/c/headers/stdio.h \
	lib/c/headers/stdlib.h \
	lib/c/headers/stdnoreturn.h \
	lib/c/headers/string.h \
	lib/c/headers/strings.h \
	lib/c/headers/sys/types.h \
	lib/c/headers/tgmath.h \
	lib/c/headers/threads.h \
	lib/c/headers/time.h \
	lib/c/headers/uchar.h \
	lib/c/headers/unistd.h \
	lib/c/headers/wchar.h \
	lib/c/headers/wctype.h

libjitprim_la_SOURCES += $(C_FRONT_END)
nodist_libjitprim_la_SOURCES += lib/c/embedded_headers.c

lib/c/embedded_headers.c: $(SNIPPET_HEADER_FILES) build-aux/embed-headers
	$(AM_V_GEN)$(MKDIR_P) lib/c && \
	$(SHELL) $(srcdir)/build-aux/embed-headers $(srcdir)/lib/c/headers $(SNIPPET_HEADER_FILES) >$@.tmp && mv $@.tmp $@

EXTRA_DIST += $(SNIPPET_HEADER_FILES) build-aux/embed-headers
CLEANFILES += lib/c/embedded_headers.c
