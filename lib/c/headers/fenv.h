typedef struct {
    unsigned words[8];
} fenv_t;
typedef unsigned short fexcept_t;

#define FE_TONEAREST 0
#define FE_ALL_EXCEPT 0
#define FE_DFL_ENV ((const fenv_t *)-1)

int fegetround(void)
{
    return 0;
}
int feclearexcept(), fegetenv(), fegetexceptflag(), feholdexcept(), feraiseexcept(), fesetenv(),
    fesetexceptflag(), fesetround(), fetestexcept(), feupdateenv();
