/* textstats FILE: lines, words, bytes, the longest line and the most frequent bytes, on the best device.
 * FILE may be a pipe, or - for standard input, and is read in chunks, so any size will do.
 *
 * The counts are those of `LC_ALL=C wc -lwcL`. Unprintable bytes have no width, and neither make nor
 * split a word, as in GNU coreutils up to 9.4; from 9.5 on, wc lets them make words.
 *
 *     cc textstats.c $(pkg-config --cflags --libs jitprim) */
#include <ctype.h>
#include <err.h>
#include <inttypes.h>
#include <jitprim.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_BYTES = 16 << 20, BYTE_VALUES = 256, BYTES_SHOWN = 5 };

/* All there is to know about a stretch of text, in a form that lets neighbours be joined. */
JP_STRUCT(summary, {
    uint64_t lines, words;
    /* Its first line may have begun earlier, which moves the tab stops: hence two widths. */
    uint64_t before_tab, from_tab;
    uint64_t longest, last_width; /* of its other lines */
    bool has_break, has_text, starts_in_word, ends_in_word;
});

/* clang-format off */
static const char summary_source[] = JP_SOURCE(
    static inline summary summarize(uint8_t byte)
    {
        bool is_space = byte == ' ' || (byte >= '\t' && byte <= '\r');
        bool is_printable = byte >= ' ' && byte <= '~';
        summary s = {0};
        s.lines = byte == '\n';
        s.words = s.starts_in_word = s.ends_in_word = is_printable && !is_space;
        s.before_tab = is_printable;
        s.from_tab = byte == '\t' ? 8 : 0;
        s.has_break = byte == '\n' || byte == '\r' || byte == '\f';
        s.has_text = is_printable || is_space;
        return s;
    }

    static inline uint64_t continue_line(uint64_t width, summary next)
    {
        width += next.before_tab;
        return next.from_tab ? width / 8 * 8 + next.from_tab : width;
    }

    static inline uint64_t larger(uint64_t a, uint64_t b)
    {
        return a > b ? a : b;
    }

    /* Associative but not commutative, which is all that jp_reduce asks. */
    static inline summary join(summary left, summary right)
    {
        summary s = left;
        s.lines += right.lines;
        s.words += right.words - (left.ends_in_word && right.starts_in_word);
        s.starts_in_word = left.has_text ? left.starts_in_word : right.starts_in_word;
        s.ends_in_word = right.has_text ? right.ends_in_word : left.ends_in_word;
        s.has_text = left.has_text || right.has_text;

        if (left.has_break)
            s.last_width = continue_line(left.last_width, right);
        else if (left.from_tab)
            s.from_tab = continue_line(left.from_tab, right);
        else {
            s.before_tab += right.before_tab;
            s.from_tab = right.from_tab;
        }
        s.longest = larger(larger(left.longest, right.longest), s.last_width);
        if (right.has_break)
            s.last_width = right.last_width;
        s.has_break = left.has_break || right.has_break;
        return s;
    }
);
/* clang-format on */

JP_STRUCT(chunk, {
    uint8_t *bytes; /* on the device */
    size_t size;
});

/* clang-format off */
static const char tally_source[] = JP_SOURCE(
    static inline size_t count_below(unsigned value, chunk sorted)
    {
        size_t low = 0, high = sorted.size;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (sorted.bytes[middle] < value)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    static inline uint64_t tally(uint64_t so_far, uint8_t value, chunk sorted)
    {
        return so_far + count_below(value + 1, sorted) - count_below(value, sorted);
    }
);
/* clang-format on */

static void check(jp_status status)
{
    if (status != JP_OK)
        errx(1, "%s", jp_last_error());
}

static void *allocate(jp_context *ctx, size_t bytes)
{
    void *device;
    check(jp_malloc(ctx, &device, bytes));
    return device;
}

/* The map is fused into the reduction: no array of summaries is ever stored. */
static summary extend_summary(jp_context *ctx, summary so_far, chunk text)
{
    summary total;
    jp_view each =
        jp_map(jp_array(text.bytes, JP_U8), jp_function("summarize", summary_source), &summary_type);
    check(jp_reduce(ctx, each, jp_result(&total, &summary_type), text.size,
                    jp_function("join", summary_source), jp_constant(&so_far, &summary_type)));
    return total;
}

/* Sorts the chunk, where each byte value then finds its run by binary search. */
static void tally_bytes(jp_context *ctx, jp_view counts, chunk text)
{
    jp_view bytes = jp_array(text.bytes, JP_U8);
    check(jp_sort(ctx, bytes, bytes, text.size, JP_LESS));
    jp_view operands[] = {counts, jp_counting(0, JP_U8)};
    jp_op tally = jp_bind(jp_function("tally", tally_source), &text, &chunk_type);
    check(jp_transform_n(ctx, operands, 2, counts, BYTE_VALUES, tally));
}

/* The sort is stable, so ties go to the lower byte. */
static void print_most_frequent(jp_context *ctx, uint64_t *device_counts)
{
    uint64_t counts[BYTES_SHOWN];
    uint8_t values[BYTES_SHOWN], *device_values = allocate(ctx, BYTE_VALUES);
    jp_view keys = jp_array(device_counts, JP_U64);
    check(jp_sort_pairs(ctx, keys, jp_counting(0, JP_U8), keys, jp_array(device_values, JP_U8), BYTE_VALUES,
                        JP_GREATER));
    check(jp_download(ctx, counts, device_counts, sizeof counts));
    check(jp_download(ctx, values, device_values, sizeof values));
    check(jp_free(ctx, device_values));
    for (int i = 0; i < BYTES_SHOWN && counts[i] > 0; i++)
        printf(isprint(values[i]) ? "byte '%c':     %" PRIu64 "\n" : "byte 0x%02x:    %" PRIu64 "\n",
               values[i], counts[i]);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "give one file, or - for standard input");
    FILE *file = strcmp(argv[1], "-") == 0 ? stdin : fopen(argv[1], "rb");
    if (!file)
        err(1, "%s", argv[1]);

    jp_context *ctx;
    check(jp_context_create(&ctx, NULL));
    chunk text = {allocate(ctx, CHUNK_BYTES), 0};
    uint64_t zeros[BYTE_VALUES] = {0}, *counts = allocate(ctx, sizeof zeros), bytes = 0;
    check(jp_upload(ctx, counts, zeros, sizeof zeros));

    summary total = {.has_break = true}; /* a file starts a line */
    static uint8_t buffer[CHUNK_BYTES];
    while ((text.size = fread(buffer, 1, sizeof buffer, file)) > 0) {
        check(jp_upload(ctx, text.bytes, buffer, text.size));
        total = extend_summary(ctx, total, text);
        tally_bytes(ctx, jp_array(counts, JP_U64), text);
        bytes += text.size;
    }
    if (ferror(file))
        err(1, "%s", argv[1]);

    printf("lines:        %" PRIu64 "\n", total.lines);
    printf("words:        %" PRIu64 "\n", total.words);
    printf("bytes:        %" PRIu64 "\n", bytes);
    printf("longest line: %" PRIu64 "\n", total.longest);
    print_most_frequent(ctx, counts);
    printf("device:       %s\n", jp_device_name(ctx));
    printf("kernels:      %" PRIu64 " compiled, %" PRIu64 " from the cache\n",
           jp_count(ctx, JP_COUNT_COMPILES), jp_count(ctx, JP_COUNT_DISK_HITS));

    check(jp_free(ctx, counts));
    check(jp_free(ctx, text.bytes));
    jp_context_destroy(ctx);
    if (fflush(stdout) != 0)
        err(1, "standard output");
    return 0;
}
