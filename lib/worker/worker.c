#include "lib/worker/worker.h"

#include <inttypes.h>

#include "lib/base/log.h"
#include "lib/worker/message.h"

#define ADVICE "; JITPRIM_COMPILE=inprocess compiles without it"

struct errand {
    char worker[PATH_MAX];
    const struct jpi_target *target;
    uint64_t seconds;
    struct jpi_message request, reply;
    struct jpi_buffer bytes;
    enum jpi_reception reception;
};

static jp_status exchange(struct errand *errand)
{
    double deadline = jpi_milliseconds() + 1e3 * (double)errand->seconds;
    /* A GPU's compiler takes as long to load as a small compile. The CPU's is a new process every time. */
    bool lasting = errand->target->platform == JPI_AMD || errand->target->platform == JPI_NVIDIA;
    struct jpi_worker worker;
    bool had_left; /* as an idle one soon does */
    do {
        jp_status status = jpi_hire_worker(&worker, errand->worker, lasting);
        if (status)
            return status;
        errand->reception = jpi_message_send(worker.socket, &errand->request, &errand->bytes, deadline);
        if (errand->reception == JPI_MESSAGE_WHOLE || errand->reception == JPI_MESSAGE_PARTIAL)
            errand->reception = jpi_message_receive(worker.socket, &errand->reply, &errand->bytes, deadline);
        had_left = worker.has_served && errand->reception == JPI_MESSAGE_PARTIAL;
        if (errand->reception == JPI_MESSAGE_WHOLE && lasting)
            jpi_rest_worker(&worker);
        else
            jpi_dismiss_worker(&worker);
    } while (had_left);
    return errand->bytes.failed ? jpi_out_of_memory() : JP_OK;
}

static jp_status read_reply(const struct errand *errand, struct jpi_buffer *code, struct jpi_buffer *log)
{
    const struct jpi_field *fields = errand->reply.fields;
    jp_status status = errand->reply.number;
    if (errand->reception == JPI_MESSAGE_LATE)
        return jpi_fail(JP_ERROR_COMPILE,
                        "%s did not finish in %" PRIu64
                        " s, and was stopped; JITPRIM_COMPILE_TIMEOUT sets that time",
                        errand->target->compiler->name, errand->seconds);
    if (errand->reception != JPI_MESSAGE_WHOLE || errand->reply.number > JP_ERROR_UNSUPPORTED ||
        (!status && !fields[JPI_CODE_BYTES].size))
        return jpi_fail(JP_ERROR_COMPILE, "the compile worker %s %s" ADVICE, errand->worker,
                        errand->reception == JPI_MESSAGE_PARTIAL ? "ended with no answer"
                                                                 : "gave a damaged answer");
    enum jpi_reply_field kept = status ? JPI_LOG_TEXT : JPI_CODE_BYTES;
    jpi_append(status ? log : code, fields[kept].bytes, fields[kept].size);
    if (code->failed || log->failed)
        return jpi_out_of_memory();
    return status ? jpi_fail(status, "%s", fields[JPI_FAILURE_TEXT].bytes) : JP_OK;
}

jp_status jpi_compile(const char *source, const struct jpi_target *target,
                      const struct jpi_settings *settings, struct jpi_buffer *code, struct jpi_buffer *log)
{
    struct jpi_compiler_files files;
    struct errand errand = {.target = target, .seconds = settings->compile_seconds};
    jp_status status = target->compiler->locate(&files);
    if (status)
        return status;
    if (settings->in_process)
        return target->compiler->compile(&files, source, target, code, log);

    errand.request = (struct jpi_message){target->platform,
                                          {[JPI_TARGET_NAME] = jpi_text_field(target->name),
                                           [JPI_MAIN_FILE] = jpi_text_field(files.main),
                                           [JPI_HELPER_FILE] = jpi_text_field(files.helper),
                                           [JPI_SOURCE_TEXT] = jpi_text_field(source)}};
    status = jpi_find_worker(errand.worker);
    if (!status && !(status = exchange(&errand)) && errand.reception == JPI_MESSAGE_FOREIGN)
        status = jpi_fail(JP_ERROR_UNSUPPORTED, "the compile worker %s is of another release", errand.worker);
    if (status == JP_ERROR_UNSUPPORTED) {
        jpi_log(settings->logs, "compiling in this process, since %s", jp_last_error());
        status = target->compiler->compile(&files, source, target, code, log);
    } else if (!status) {
        status = read_reply(&errand, code, log);
    }
    jpi_buffer_free(&errand.bytes);
    return status;
}
