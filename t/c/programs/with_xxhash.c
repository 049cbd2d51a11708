#define XXH_INLINE_ALL
#include <xxhash.h>

/* Lengths on each of XXH3's paths. */
uint64_t run(int i)
{
    unsigned char bytes[400];
    size_t size = i * i * 3 % sizeof bytes;
    for (size_t j = 0; j < size; j++)
        bytes[j] = j * 31 + i;
    return XXH32(bytes, size, i) ^ XXH64(bytes, size, i) ^ XXH3_64bits(bytes, size);
}
