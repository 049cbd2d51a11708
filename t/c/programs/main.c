/* The host's side of t/c/run_sources.c, for the file that SOURCE names. */
#include SOURCE
#undef main
#undef printf

#include <stdio.h>

int main(void)
{
    for (int i = 0; i < RESULT_COUNT; i++)
        printf("%d: %lx\n", i, (unsigned long)run(i));
    return 0;
}
