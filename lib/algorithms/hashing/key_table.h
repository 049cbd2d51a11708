/* The host's side of device/key_table.h and cpu/key_table.h. */
#ifndef JPI_KEY_TABLE_H
#define JPI_KEY_TABLE_H

#include "lib/call/call.h"
#include "lib/src_templates/cpu/hashing_interface.h"
#include "lib/src_templates/device/key_table_interface.h"

/* For the algorithm's list. */
#define JPI_KEY_TABLE_KERNELS \
    JPI_KERNEL(insert_keys), JPI_KERNEL(clear), JPI_KERNEL(enlarge_table), JPI_KERNEL(clear_counted_table)

struct jpi_key_table {
    uint64_t n, mark_words, small_slots, large_slots;
    size_t carved;
    bool is_counted;
};

/* Passes the n `keys` that were just read, their counts and the operators. The call names n `n_name`. */
struct jpi_key_table jpi_pass_keys(struct jpi_call *call, const struct jpi_view *keys, const char *n_name,
                                   uint64_t n, const jp_op *hash, const jp_op *equal);

void jpi_carve_numbered_keys(struct jpi_call *call, struct jpi_key_table *plan); /* for the CPU */
struct jp_numbered_keys jpi_numbered_keys(const struct jpi_call *call, const struct jpi_key_table *plan);

/* Also sets the block. */
void jpi_plan_key_table(struct jpi_call *call, struct jpi_key_table *plan);
/* `links` is the address of 4 bytes for each key. */
struct jp_key_table jpi_fill_key_table(struct jpi_call *call, const struct jpi_key_table *plan,
                                       uint64_t links);
/* For a kernel that takes n items by own_hashed_share. */
uint64_t jpi_hashing_blocks(const struct jpi_call *call, uint64_t n);

#endif
