#define WEOF 0xffffffffu

typedef unsigned wint_t;
typedef struct {
    int words[2];
} mbstate_t;

size_t wcslen(const wchar_t *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}
int wcscmp(const wchar_t *a, const wchar_t *b)
{
    while (*a && *a == *b)
        a++, b++;
    return (*a > *b) - (*a < *b);
}
size_t mbrtowc(), wcrtomb();
int swprintf(), wprintf();
