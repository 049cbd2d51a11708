#include <ctype.h>

int strncasecmp(const char *a, const char *b, size_t most)
{
    for (size_t i = 0; i < most; i++) {
        int order = tolower((unsigned char)a[i]) - tolower((unsigned char)b[i]);
        if (order || !a[i])
            return order;
    }
    return 0;
}
int strcasecmp(const char *a, const char *b)
{
    return strncasecmp(a, b, -1);
}
void bzero(void *to, size_t size)
{
    memset(to, 0, size);
}
