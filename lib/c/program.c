/* Making a program, and failing in it. */
#include "lib/c/program.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/float_mode.h"

struct jpi_c_program *jpi_c_create(struct jpi_c_options options)
{
    struct jpi_c_program *program = calloc(1, sizeof *program);
    if (program)
        program->options = options;
    return program;
}

static jp_status run(struct jpi_c_program *program, void (*work)(struct jpi_c_program *, void *),
                     void *argument)
{
    jmp_buf escape, *outer = program->escape;
    size_t nesting = program->nesting;
    program->escape = &escape;
    if (setjmp(escape) == 0) {
        work(program, argument);
        program->error.status = JP_OK;
    }
    program->escape = outer;
    program->nesting = nesting;
    return program->error.status;
}

/* Constants are read, worked out and printed alike under any locale and rounding of the caller's. */
jp_status jpi_c_try(struct jpi_c_program *program, void (*work)(struct jpi_c_program *, void *),
                    void *argument)
{
    if (program->escape)
        return run(program, work, argument);
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) {
        program->error = (struct jpi_c_error){JP_ERROR_MEMORY, .cause = "the host is out of memory"};
        return JP_ERROR_MEMORY;
    }
    locale_t callers = uselocale(plain);
    struct jpi_float_mode mode = jpi_use_default_float_mode();
    jp_status status = run(program, work, argument);
    jpi_restore_float_mode(mode);
    uselocale(callers);
    freelocale(plain);
    return status;
}

void jpi_c_fail_again(struct jpi_c_program *program, const struct jpi_c_error *error)
{
    program->error = *error;
    longjmp(*program->escape, 1);
}

void jpi_c_refuse(struct jpi_c_program *program, jp_status status, struct jpi_c_location location,
                  const char *format, ...)
{
    struct jpi_c_error *error = &program->error;
    *error = (struct jpi_c_error){status, location, program->function, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
    longjmp(*program->escape, 1);
}

void jpi_c_enter(struct jpi_c_program *program, struct jpi_c_location location)
{
    if (++program->nesting > JPI_C_DEEPEST_NESTING)
        jpi_c_refuse(program, JP_ERROR_LIMIT, location, "this nests more than %d deep",
                     JPI_C_DEEPEST_NESTING);
}

void jpi_c_spend(struct jpi_c_program *program, size_t steps)
{
    if (steps > JPI_C_MOST_STEPS || (program->steps += steps) > JPI_C_MOST_STEPS)
        jpi_c_refuse(program, JP_ERROR_LIMIT, program->here, "the source takes more than %d steps to read",
                     JPI_C_MOST_STEPS);
}
