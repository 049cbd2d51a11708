#include "lib/jit/assertions.h"

#include "lib/c/source.h"

jp_status jpi_assertions_prepare(struct jpi_assertions *assertions, const struct jpi_c_program *program,
                                 struct jpi_device *device, void *module)
{
    if (!program || !program->failures.count)
        return JP_OK;
    for (size_t i = 0; i < program->failures.count; i++) {
        jpi_c_describe_location(program->failures.items[i].location, &assertions->messages);
        jpi_print(&assertions->messages, ": %s%c", program->failures.items[i].text, '\0');
    }
    jp_status status = assertions->messages.failed
                           ? jpi_out_of_memory()
                           : device->runtime->allocate(device, &assertions->word, sizeof(uint32_t));
    return status ? status
                  : device->runtime->find_kernel(device, module, "jp_take_failure", &assertions->kernel);
}

jp_status jpi_assertions_check(const struct jpi_assertions *assertions, struct jpi_device *device)
{
    uint32_t number;
    void *argument = assertions->word;
    struct jpi_launch launch = {
        .kernel = assertions->kernel, .grid = {1, 1, 1}, .threads = 1, .wave_size = 1, .argument = &argument};
    jp_status status;
    if ((status = device->runtime->launch(device, &launch)) ||
        (status = device->runtime->download(device, &number, assertions->word, sizeof number)) || !number)
        return status;
    const char *message = assertions->messages.data, *end = message + assertions->messages.size;
    while (--number && message + strlen(message) + 1 < end)
        message += strlen(message) + 1;
    return jpi_fail(JP_ERROR_DEVICE, "%s", message);
}

void jpi_assertions_free(struct jpi_assertions *assertions, struct jpi_device *device)
{
    if (assertions->word)
        device->runtime->release(device, assertions->word);
    jpi_buffer_free(&assertions->messages);
}
