#include "lib/config/config.h"

#include <inttypes.h>
#include <string.h>

/* A block is whole waves of either size, so that one setting suits every device. */
const struct jpi_setting_rule jpi_setting_rules[JPI_SETTING_COUNT] = {
    [JPI_BLOCK_SIZE] = {"block_size", 64, 64},
    [JPI_ITEMS_PER_THREAD] = {"items_per_thread", 1, 1},
    [JPI_RESIDENT_BLOCKS] = {"resident_blocks", 1, 1},
    [JPI_RADIX_BITS] = {"radix_bits", 4, 1},
    [JPI_PLANNING_THRESHOLD] = {"planning_threshold", 1, 1},
    [JPI_WAVE_THRESHOLD] = {"wave_threshold", 16, 16},
    [JPI_BLOCK_THRESHOLD] = {"block_threshold", 1024, 1024},
};

const struct jpi_family_rule jpi_family_rules[JPI_FAMILY_COUNT] = {
    [JPI_FAMILY_TRANSFORM] = {"transform", {1024, 64, 16}},
    [JPI_FAMILY_ADJACENT_DIFFERENCE] = {"adjacent_difference", {1024, 64, 16}},
    [JPI_FAMILY_REDUCE] = {"reduce", {1024, 64, 16}, true},
    [JPI_FAMILY_SCAN] = {"scan", {1024, 64, 16}, true},
    [JPI_FAMILY_SEGMENTED_REDUCE] = {"segmented_reduce", {512, 32, 16}, true},
    [JPI_FAMILY_SEGMENTED_SCAN] = {"segmented_scan", {512, 32, 16}, true},
    [JPI_FAMILY_REDUCE_BY_KEY] = {"reduce_by_key", {1024, 64, 16}, true},
    [JPI_FAMILY_SCAN_BY_KEY] = {"scan_by_key", {1024, 64, 16}, true},
    [JPI_FAMILY_SELECT] = {"select", {1024, 64, 16}},
    [JPI_FAMILY_PARTITION] = {"partition", {1024, 64, 16}},
    [JPI_FAMILY_UNIQUE] = {"unique", {1024, 64, 16}},
    [JPI_FAMILY_RUN_LENGTH_ENCODE] = {"run_length_encode", {1024, 64, 16}},
    [JPI_FAMILY_RADIX_SORT] = {"radix_sort",
                               {512, 64, 16, [JPI_RADIX_BITS] = 8, [JPI_PLANNING_THRESHOLD] = UINT32_MAX}},
    [JPI_FAMILY_MERGE_SORT] = {"merge_sort", {512, 23, 16, [JPI_PLANNING_THRESHOLD] = UINT32_MAX}},
    [JPI_FAMILY_SEGMENTED_SORT] = {"segmented_sort", {256, 23, 16}},
    [JPI_FAMILY_MERGE] = {"merge", {512, 31, 16}},
    [JPI_FAMILY_TOPK] = {"topk", {[JPI_ITEMS_PER_THREAD] = 32, [JPI_PLANNING_THRESHOLD] = UINT32_MAX}},
    [JPI_FAMILY_BINARY_SEARCH] = {"binary_search", {1024, 8, 16}},
    [JPI_FAMILY_FIND] = {"find", {1024, 32, 16}},
    [JPI_FAMILY_HISTOGRAM] = {"histogram", {1024, [JPI_RESIDENT_BLOCKS] = 16}},
    [JPI_FAMILY_BATCH_COPY] =
        {"batch_copy",
         {512, [JPI_RESIDENT_BLOCKS] = 16, [JPI_WAVE_THRESHOLD] = 1 << 16, [JPI_BLOCK_THRESHOLD] = 1 << 20}},
};

static void add_name(struct jpi_buffer *names, const char *name)
{
    jpi_print(names, "%s%s", names->size ? ", " : "", name);
}

jp_status jpi_family_named(const char *name, enum jpi_family *family)
{
    for (*family = 0; *family < JPI_FAMILY_COUNT; ++*family)
        if (strcmp(name, jpi_family_rules[*family].name) == 0)
            return JP_OK;
    struct jpi_buffer names = {0};
    for (size_t i = 0; i < JPI_FAMILY_COUNT; i++)
        add_name(&names, jpi_family_rules[i].name);
    jpi_set_error("there is no family '%.80s'; there are %s", name, jpi_string(&names));
    jpi_buffer_free(&names);
    return JP_ERROR_ARGUMENT;
}

static jp_status refuse_setting(const struct jpi_family_rule *family, const char *setting)
{
    struct jpi_buffer names = {0};
    for (size_t i = 0; i < JPI_SETTING_COUNT; i++)
        if (family->most[i])
            add_name(&names, jpi_setting_rules[i].name);
    jpi_set_error("%s has no setting '%.80s'; it has %s", family->name, setting, jpi_string(&names));
    jpi_buffer_free(&names);
    return JP_ERROR_ARGUMENT;
}

jp_status jpi_config_set(struct jpi_config *config, enum jpi_family family, const char *setting,
                         uint64_t value)
{
    const struct jpi_family_rule *owner = &jpi_family_rules[family];
    size_t i = 0;
    while (i < JPI_SETTING_COUNT && (!owner->most[i] || strcmp(setting, jpi_setting_rules[i].name) != 0))
        i++;
    if (i == JPI_SETTING_COUNT)
        return refuse_setting(owner, setting);
    const struct jpi_setting_rule *rule = &jpi_setting_rules[i];
    if (value && (value < rule->least || value > owner->most[i]))
        return jpi_fail(JP_ERROR_ARGUMENT,
                        "%s's %s is %" PRIu64 "; give %" PRIu32 " to %" PRIu32 ", or 0 for the default",
                        owner->name, setting, value, rule->least, owner->most[i]);
    if (value % rule->step)
        return jpi_fail(JP_ERROR_ARGUMENT, "%s's %s is %" PRIu64 "; give a multiple of %" PRIu32, owner->name,
                        setting, value, rule->step);
    config->settings[i] = (uint32_t)value;
    return JP_OK;
}

bool jpi_config_is_set(const struct jpi_config *config)
{
    static const struct jpi_config unset;
    return memcmp(config, &unset, sizeof *config) != 0;
}

void jpi_config_print(struct jpi_buffer *text, const struct jpi_config *config)
{
    const char *gap = "";
    for (size_t i = 0; i < JPI_SETTING_COUNT; i++) {
        if (config->settings[i]) {
            jpi_print(text, "%s%s=%" PRIu32, gap, jpi_setting_rules[i].name, config->settings[i]);
            gap = " ";
        }
    }
}
