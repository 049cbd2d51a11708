/* Launch settings: which there are, and what the caller and the tuning file have chosen. */
#ifndef JPI_CONFIG_H
#define JPI_CONFIG_H

#include "lib/base/error.h"

enum jpi_family {
    JPI_FAMILY_TRANSFORM,
    JPI_FAMILY_ADJACENT_DIFFERENCE,
    JPI_FAMILY_REDUCE,
    JPI_FAMILY_SCAN,
    JPI_FAMILY_SEGMENTED_REDUCE,
    JPI_FAMILY_SEGMENTED_SCAN,
    JPI_FAMILY_REDUCE_BY_KEY,
    JPI_FAMILY_SCAN_BY_KEY,
    JPI_FAMILY_SELECT,
    JPI_FAMILY_PARTITION,
    JPI_FAMILY_UNIQUE,
    JPI_FAMILY_RUN_LENGTH_ENCODE,
    JPI_FAMILY_RADIX_SORT,
    JPI_FAMILY_MERGE_SORT,
    JPI_FAMILY_SEGMENTED_SORT,
    JPI_FAMILY_MERGE,
    JPI_FAMILY_TOPK,
    JPI_FAMILY_BINARY_SEARCH,
    JPI_FAMILY_FIND,
    JPI_FAMILY_HISTOGRAM,
    JPI_FAMILY_BATCH_COPY,
    JPI_FAMILY_COUNT
};

enum jpi_setting {
    JPI_BLOCK_SIZE,
    JPI_ITEMS_PER_THREAD,
    JPI_RESIDENT_BLOCKS,
    JPI_RADIX_BITS,
    JPI_PLANNING_THRESHOLD,
    JPI_WAVE_THRESHOLD,
    JPI_BLOCK_THRESHOLD,
    JPI_SETTING_COUNT
};

extern const struct jpi_setting_rule {
    const char *name;
    uint32_t least, step;
} jpi_setting_rules[JPI_SETTING_COUNT];

extern const struct jpi_family_rule {
    const char *name;
    uint32_t most[JPI_SETTING_COUNT]; /* 0 for a setting that it lacks */
    bool rounds;                      /* its tiles decide how a sum of floats is rounded */
} jpi_family_rules[JPI_FAMILY_COUNT];

/* One family's. 0 leaves a setting at its default. */
struct jpi_config {
    uint32_t settings[JPI_SETTING_COUNT];
};

/* The calls that share a line of the tuning file. */
struct jpi_workload {
    enum jpi_family family;
    uint32_t item_size, value_size;
};

/* Larger items take other paths through the kernels, which have no settings. */
enum { JPI_LARGEST_CONFIGURED = 64 };

/* Their messages name what is wrong, and what would be right. */
jp_status jpi_family_named(const char *name, enum jpi_family *family);
jp_status jpi_config_set(struct jpi_config *config, enum jpi_family family, const char *setting,
                         uint64_t value);

bool jpi_config_is_set(const struct jpi_config *config);
/* As "block_size=128 items_per_thread=16". */
void jpi_config_print(struct jpi_buffer *text, const struct jpi_config *config);

#endif
