/* From a record's JSON to the public descriptors. The first failure sticks, and the functions after it give
 * stand-ins. Whether the descriptors make sense is for the call to check. */
#ifndef READ_DESCRIPTORS_H
#define READ_DESCRIPTORS_H

#include <jansson.h>

#include "lib/base/error.h"

struct reader {
    jp_status status;
    struct jpi_buffer blocks; /* the addresses of all that has been allocated */
    jp_type *types;
    size_t type_count;
    bool is_upper_bound; /* the argument at hand, whose stand-ins must be above those of the lower one */
};

void reader_free(struct reader *reader);
JPI_PRINTF(2) void reject(struct reader *reader, const char *format, ...);
void *reader_allocate(struct reader *reader, size_t count, size_t size); /* zeroed; NULL after a failure */

/* json_unpack, but a member that the format does not name is a failure. */
bool unpack(struct reader *reader, json_t *value, const char *format, ...);
size_t read_length(struct reader *reader, const json_t *list, size_t most); /* 0 after a failure */
uint64_t read_number(struct reader *reader, json_int_t number, uint64_t most);
const char *read_text(struct reader *reader, json_t *text);

void read_user_types(struct reader *reader, json_t *definitions);
const jp_type *read_type(struct reader *reader, json_t *type);
const jp_type *const *read_types(struct reader *reader, json_t *types); /* with a NULL after them */
jp_op read_op(struct reader *reader, json_t *op);
jp_view read_view(struct reader *reader, json_t *view);
const void *stand_in_value(const struct reader *reader); /* for a value of any type */

#endif
