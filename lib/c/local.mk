# The C front end. Every file in lib/c/headers/ is embedded.
libjitprim_la_SOURCES += \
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
	lib/c/local_values.c \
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
	lib/c/print_order.c \
	lib/c/print_statements.c \
	lib/c/print_types.c \
	lib/c/program.c \
	lib/c/program.h \
	lib/c/purity.c \
	lib/c/reach.c \
	lib/c/result_type.c \
	lib/c/result_type.h \
	lib/c/scopes.c \
	lib/c/scopes.h \
	lib/c/sort_key.c \
	lib/c/sort_key.h \
	lib/c/source.c \
	lib/c/source.h \
	lib/c/specifiers.c \
	lib/c/statements.c \
	lib/c/static_data.c \
	lib/c/symbolic_execution.c \
	lib/c/tables.c \
	lib/c/tagged_types.c \
	lib/c/term_code.c \
	lib/c/terms.c \
	lib/c/terms.h \
	lib/c/tokens.h \
	lib/c/tree.c \
	lib/c/tree.h \
	lib/c/types.c \
	lib/c/types.h
nodist_libjitprim_la_SOURCES += lib/c/embedded_headers.c

SNIPPET_INCLUDES := $(call files_under,lib/c/headers,*.h)
lib/c/embedded_headers.c: $(SNIPPET_INCLUDES) build-aux/embed-headers
	$(AM_V_GEN)$(MKDIR_P) lib/c && \
	$(SHELL) $(srcdir)/build-aux/embed-headers $(srcdir)/lib/c/headers $(SNIPPET_INCLUDES) >$@.tmp && mv $@.tmp $@

EXTRA_DIST += lib/c/headers build-aux/embed-headers
CLEANFILES += lib/c/embedded_headers.c
