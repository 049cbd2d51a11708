#include "lib/worker/worker.h"

#include <inttypes.h>

#include "lib/base/log.h"
#include "lib/worker/message.h"

#define ADVICE "; JITPRIM_COMPILE=inprocess compiles without it"

/* What the workers of one compile have in common. */
struct job {
    const struct jpi_target *target;
    struct jpi_compiler_files files;
    char worker[PATH_MAX];
    uint64_t seconds;
    double deadline;
};

struct errand {
    const struct job *job;
    const char *source;
    struct jpi_worker worker;
    struct jpi_message reply;
    struct jpi_buffer bytes;
    enum jpi_reception reception;
    bool lasting;
};

static jp_status plan_job(struct job *job, const struct jpi_target *target,
                          const struct jpi_settings *settings)
{
    job->target = target;
    job->seconds = settings->compile_seconds;
    job->deadline = jpi_milliseconds() + 1e3 * (double)job->seconds;
    return target->compiler->locate(&job->files);
}

/* A GPU's compiler takes as long to load as a small compile. The CPU's is a new process every time. */
static bool is_worth_keeping(const struct jpi_target *target)
{
    return target->platform == JPI_AMD || target->platform == JPI_NVIDIA;
}

static jp_status begin(struct errand *errand)
{
    const struct job *job = errand->job;
    struct jpi_message request = {job->target->platform,
                                  {[JPI_TARGET_NAME] = jpi_text_field(job->target->name),
                                   [JPI_MAIN_FILE] = jpi_text_field(job->files.main),
                                   [JPI_HELPER_FILE] = jpi_text_field(job->files.helper),
                                   [JPI_SOURCE_TEXT] = jpi_text_field(errand->source)}};
    jp_status status = jpi_hire_worker(&errand->worker, job->worker, errand->lasting);
    if (!status)
        errand->reception = jpi_message_send(errand->worker.socket, &request, &errand->bytes, job->deadline);
    return status;
}

static jp_status finish(struct errand *errand)
{
    struct jpi_worker *worker = &errand->worker;
    bool had_left; /* as an idle one soon does */
    jp_status status = JP_OK;
    do {
        if (errand->reception == JPI_MESSAGE_WHOLE || errand->reception == JPI_MESSAGE_PARTIAL)
            errand->reception =
                jpi_message_receive(worker->socket, &errand->reply, &errand->bytes, errand->job->deadline);
        had_left = worker->has_served && errand->reception == JPI_MESSAGE_PARTIAL;
        if (errand->reception == JPI_MESSAGE_WHOLE && errand->lasting)
            jpi_rest_worker(worker);
        else
            jpi_dismiss_worker(worker);
    } while (had_left && !(status = begin(errand)));
    return !status && errand->bytes.failed ? jpi_out_of_memory() : status;
}

static jp_status read_reply(const struct errand *errand, struct jpi_buffer *code, struct jpi_buffer *log)
{
    const struct jpi_field *fields = errand->reply.fields;
    jp_status status = errand->reply.number;
    if (errand->reception == JPI_MESSAGE_LATE)
        return jpi_fail(JP_ERROR_COMPILE,
                        "%s did not finish in %" PRIu64
                        " s, and was stopped; JITPRIM_COMPILE_TIMEOUT sets that time",
                        errand->job->target->compiler->name, errand->job->seconds);
    if (errand->reception != JPI_MESSAGE_WHOLE || errand->reply.number > JP_ERROR_UNSUPPORTED ||
        (!status && !fields[JPI_CODE_BYTES].size))
        return jpi_fail(JP_ERROR_COMPILE, "the compile worker %s %s" ADVICE, errand->job->worker,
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
    struct job job;
    jp_status status = plan_job(&job, target, settings);
    if (status)
        return status;
    if (settings->in_process)
        return target->compiler->compile(&job.files, source, target, code, log);

    struct errand errand = {&job, source, .lasting = is_worth_keeping(target)};
    if (!(status = jpi_find_worker(job.worker)) && !(status = begin(&errand)) &&
        !(status = finish(&errand)) && errand.reception == JPI_MESSAGE_FOREIGN)
        status = jpi_fail(JP_ERROR_UNSUPPORTED, "the compile worker %s is of another release", job.worker);
    if (status == JP_ERROR_UNSUPPORTED) {
        jpi_log(settings->logs, "compiling in this process, since %s", jp_last_error());
        status = target->compiler->compile(&job.files, source, target, code, log);
    } else if (!status) {
        status = read_reply(&errand, code, log);
    }
    jpi_buffer_free(&errand.bytes);
    return status;
}

/* Only the first worker lasts, so that the others' memory goes back at once. */
jp_status jpi_compile_at_once(const struct jpi_buffer *sources, size_t count, const struct jpi_target *target,
                              const struct jpi_settings *settings, struct jpi_buffer *codes, bool *is_late)
{
    struct job job;
    struct errand errands[JPI_MOST_PARTS];
    struct jpi_buffer log = {0};
    size_t begun = 0;
    jp_status status = plan_job(&job, target, settings);
    status = status ? status : jpi_find_worker(job.worker);
    while (!status && begun < count) {
        errands[begun] =
            (struct errand){&job, sources[begun].data, .lasting = !begun && is_worth_keeping(target)};
        status = begin(&errands[begun]);
        begun += !status;
    }
    for (size_t i = 0; i < begun; i++) {
        if (status)
            jpi_dismiss_worker(&errands[i].worker);
        else if (!(status = finish(&errands[i])))
            status = read_reply(&errands[i], &codes[i], &log);
        *is_late |= errands[i].reception == JPI_MESSAGE_LATE;
        jpi_buffer_free(&errands[i].bytes);
    }
    jpi_buffer_free(&log);
    return status;
}
