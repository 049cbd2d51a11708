/* A thread's rounding, flush-to-zero and traps are the caller's to choose, but our results must not follow
 * them. Work on floats stands between these two, which leave the mode and its flags as they were. */
#ifndef JPI_FLOAT_MODE_H
#define JPI_FLOAT_MODE_H

#include <fenv.h>

/* Not an fenv_t, which on x86-64 takes longer to save and set than a short call takes. */
struct jpi_float_mode {
    femode_t mode;
    int raised;
};

static inline struct jpi_float_mode jpi_use_default_float_mode(void)
{
    struct jpi_float_mode callers = {.raised = fetestexcept(FE_ALL_EXCEPT)};
    fegetmode(&callers.mode);
    fesetmode(FE_DFL_MODE);
    return callers;
}

static inline void jpi_restore_float_mode(struct jpi_float_mode callers)
{
    int ours = fetestexcept(FE_ALL_EXCEPT) & ~callers.raised;
    if (ours)
        feclearexcept(ours);
    fesetmode(&callers.mode);
}

#endif
