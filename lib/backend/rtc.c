#include "lib/backend/rtc.h"

#include <stdio.h>

static int fetch(void *program, int (*get_size)(void *, size_t *), int (*get)(void *, char *),
                 struct jpi_buffer *buffer)
{
    size_t size = 0;
    int error = get_size(program, &size);
    char *room = error || size == 0 ? NULL : jpi_extend(buffer, size);
    return room ? get(program, room) : error;
}

jp_status jpi_rtc_compile(const struct jpi_rtc *rtc, const char *source, const struct jpi_target *target,
                          struct jpi_buffer *code, struct jpi_buffer *log)
{
    char target_option[128];
    snprintf(target_option, sizeof target_option, "%s%s", rtc->target_option, target->name);
    const char *options[32] = {target_option};
    int count = 1;
    for (const char *const *option = target->compiler->options; *option; option++)
        options[count++] = *option;
    count -= (int)rtc->skipped_options;

    void *program;
    const char *blank = "\n"; /* hipRTC refuses an empty header */
    int error =
        rtc->create(&program, source, "jitprim", rtc->replaced_header != NULL, &blank, &rtc->replaced_header);
    if (error)
        return jpi_fail(JP_ERROR_COMPILE, "%s could not start (error %d)", target->compiler->name, error);
    error = rtc->compile(program, count, options);
    if (error)
        fetch(program, rtc->log_size, rtc->log, log);
    else
        error = fetch(program, rtc->code_size, rtc->code, code);
    rtc->destroy(&program);
    if (code->failed || log->failed)
        return jpi_out_of_memory();
    if (error || code->size == 0)
        return jpi_fail(JP_ERROR_COMPILE,
                        "%s failed (error %d) and gave no log; check that TMPDIR is writable",
                        target->compiler->name, error);
    return JP_OK;
}
