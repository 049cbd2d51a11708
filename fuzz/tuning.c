/* The tuning file. What it reads, it can print and read again. */
#include "lib/config/tuning_file.h"

#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct jpi_buffer text = {0}, printed = {0};
    struct jpi_tuning_file file = {0}, again = {0};
    jpi_append(&text, data, size);
    if (jpi_tuning_parse(&file, &text) == JP_OK) {
        const struct jpi_tuned *lines = (const struct jpi_tuned *)file.lines.data;
        size_t count = file.lines.size / sizeof *lines;
        jpi_print(&printed, JPI_TUNING_HEADING "%d", JPI_TUNING_FORMAT);
        for (size_t i = 0; i < count; i++) {
            jpi_print(&printed, "\n ");
            jpi_tuned_print(&printed, &lines[i]);
        }
        REQUIRE(jpi_tuning_parse(&again, &printed) == JP_OK && again.lines.size == file.lines.size);
        for (size_t i = 0; i < count; i++) {
            const struct jpi_tuned *found = jpi_tuning_find(&again, lines[i].architecture, lines[i].workload);
            REQUIRE(found && memcmp(&found->config, &lines[i].config, sizeof found->config) == 0);
        }
    }
    jpi_tuning_free(&file);
    jpi_tuning_free(&again);
    jpi_buffer_free(&text);
    jpi_buffer_free(&printed);
    return 0;
}
