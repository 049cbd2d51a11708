/* Writers die at seeded steps of their work on one small cache, which keeps all that they leave. Each of its
 * kernels gives another sum, so one taken for another shows. */
#include <jitprim.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "faults.h"
#include "t/tap.h"

enum { KILLS = 1000, KERNELS = 4, PATIENCE_SECONDS = 25 }; /* less than a lease lasts */

static bool sums_right(int kernel)
{
    char add[32];
    snprintf(add, sizeof add, "a + b + %d", kernel);
    jp_context *ctx;
    int32_t sum = 0;
    if (jp_context_create(&ctx, "cpu") ||
        jp_reduce(ctx, jp_counting(1, JP_I32), jp_result(&sum, JP_I32), 3, jp_expr(add), JP_NONE))
        diag("%s", jp_last_error());
    return sum == 6 + 2 * kernel;
}

/* Gives the status of a new process that uses the kernel. */
static int run(int kernel, const char *variant, struct faults planned)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        setenv("JITPRIM_CXXFLAGS", variant, 1);
        faults = planned;
        _exit(!sums_right(kernel));
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

int main(void)
{
    setenv("JITPRIM_COMPILE", "inprocess", 1);
    setenv("JITPRIM_CACHE_SIZE", "400K", 1);
    unsigned short seed[3] = {1, 2, 3};
    int kills = 0, runs = 0, wrong = 0, latest_step = 0;
    for (; kills < KILLS && runs < 2 * KILLS && !wrong; runs++) {
        char variant[32];
        snprintf(variant, sizeof variant, "-DV%d", runs); /* so that every run has to write */
        int steps = runs % 4 ? 40 : 300; /* a write takes about 30, and a walk of the cache the rest */
        int kernel = (int)(nrand48(seed) % KERNELS), step = 1 + (int)(nrand48(seed) % steps);
        unsigned progress = nrand48(seed) % 257;
        int status = run(kernel, variant, (struct faults){"any", .fatal_call = step, .progress = progress});
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
            kills++;
            latest_step = step > latest_step ? step : latest_step;
            status = run(kernel, variant, (struct faults){0});
        }
        if ((wrong = status))
            diag("run %d, killed at step %d: status %#x", runs, step, status);
    }
    diag("%d of %d runs were killed, the latest at step %d", kills, runs, latest_step);
    ok(kills == KILLS && !wrong, "after each of %d kills the next process is right, and does not hang",
       KILLS);
    return done_testing();
}
