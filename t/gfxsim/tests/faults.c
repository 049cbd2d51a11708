/* Runs the twins of faults.hip, each in a process of its own, since the emulator stops on some. */
#include "harness.h"
#include "t/tap.h"
#include "types.h"

#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

enum { THREADS = 256, BLOCKS = 32, ITEMS = THREADS * BLOCKS, EXIT_WRONG = 1 };

static u32 in[ITEMS], wave;

static u32 copied(u32 i)
{
    return in[i];
}

static u32 mirrored_in_block(u32 i)
{
    return in[i ^ (THREADS - 1)];
}

static u32 following(u32 i)
{
    return i + 1 < ITEMS ? in[i + 1] : 0;
}

static u32 odd_before_in_wave(u32 i)
{
    return i % wave ? odd_before_in_wave(i - 1) + in[i - 1] % 2 : 0;
}

static u32 scanned_in_wave(u32 i)
{
    return in[i] + (i % wave ? scanned_in_wave(i - 1) : 0);
}

static u32 heads_of_earlier_blocks(u32 i)
{
    return i < THREADS ? 0 : in[(i / THREADS - 1) * THREADS] + heads_of_earlier_blocks(i - THREADS);
}

static const struct fault {
    const char *kernel, *description;
    u32 (*wanted)(u32 i);
    const char *message; /* NULL if it shows as a wrong result */
    u32 only_wave;
} faults[] = {
    {"barrier", "a missing barrier", mirrored_in_block, NULL, 0},
    {"short_mask", "a lane mask cut to 32 bits", odd_before_in_wave, NULL, 64},
    {"row_mask", "a wrong DPP row mask", scanned_in_wave, NULL, 0},
    {"read_past_end", "a read one item past the end", following,
     "read of 4 bytes at offset 32768, past the end of an allocation of 32768 bytes", 0},
    {"block_order", "a look-back that trusts block order", heads_of_earlier_blocks, "deadlock", 0},
    {"write_past_end", "a write one item past the end", copied, "write of 4 bytes at offset 32768", 0},
    {"lds_past_end", "a write past the declared LDS", copied, "outside the 1024 bytes of LDS", 0},
    {"scratch_past_end", "a write past the stack", copied, "bytes of scratch", 0},
    {"fresh_lds", "LDS taken to be zero", copied, NULL, 0},
    {"fresh_memory", "new memory taken to be zero", copied, NULL, 0},
    {"fresh_register", "a register taken to be zero", copied, NULL, 0},
    {"unknown_instruction", "an instruction that is not emulated", copied, "s_incperflevel", 0},
};

static bool computes_right(hipModule_t module, const struct fault *fault, const char *twin)
{
    static u32 out[ITEMS];
    static u64 zeros[BLOCKS + 1];
    char kernel[64];
    snprintf(kernel, sizeof kernel, "%s_%s", fault->kernel, twin);
    void *arrays[] = {to_device(in, sizeof in), to_device(NULL, sizeof out), to_device(zeros, sizeof zeros)};
    launch(module, kernel, BLOCKS, THREADS, (void *[]){&arrays[0], &arrays[1], &arrays[2]});
    from_device(out, arrays[1], sizeof out);
    for (u32 i = 0; i < ITEMS; i++)
        if (out[i] != fault->wanted(i))
            return false;
    return true;
}

static bool ends_with(hipModule_t module, const struct fault *fault, const char *twin, int wanted_status,
                      const char *message)
{
    char said[2048] = "";
    int status = -1;
    FILE *errors = tmpfile();
    pid_t child = errors ? fork() : -1;
    if (child < 0)
        bail_out("cannot start a process");
    if (child == 0) {
        dup2(fileno(errors), STDERR_FILENO);
        _exit(computes_right(module, fault, twin) ? 0 : EXIT_WRONG);
    }
    waitpid(child, &status, 0);
    bool as_wanted = pread(fileno(errors), said, sizeof said - 1, 0) >= 0 && WIFEXITED(status) &&
                     WEXITSTATUS(status) == wanted_status && (!message || strstr(said, message));
    fclose(errors);
    if (!as_wanted)
        diag("the %s twin ended with status %#x\n%s", twin, status, said);
    return as_wanted;
}

int main(void)
{
    hipModule_t module = load_file("faults.hip");
    wave = wave_size();
    for (u32 i = 0; i < ITEMS; i++)
        in[i] = (u32)mrand48();
    for (const struct fault *fault = faults; fault < faults + sizeof faults / sizeof *faults; fault++) {
        if (fault->only_wave && fault->only_wave != wave)
            continue;
        ok(ends_with(module, fault, "faulty", fault->message ? EX_SOFTWARE : EXIT_WRONG, fault->message),
           "%s %s", fault->description, fault->message ? "stops the run" : "gives a wrong result");
        ok(ends_with(module, fault, "sound", 0, NULL), "the same without %s is right", fault->description);
    }
    return done_testing();
}
