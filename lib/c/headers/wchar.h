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
    return wcsncmp(a, b, -1);
}
int wcsncmp(const wchar_t *a, const wchar_t *b, size_t most)
{
    for (; most && *a && *a == *b; most--)
        a++, b++;
    return most ? (*a > *b) - (*a < *b) : 0;
}
int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count)
{
    for (; count && *a == *b; count--)
        a++, b++;
    return count ? (*a > *b) - (*a < *b) : 0;
}
wchar_t *wmemchr(const wchar_t *text, wchar_t c, size_t count)
{
    for (; count && *text != c; count--)
        text++;
    return count ? (wchar_t *)text : 0;
}
wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count)
{
    return memcpy(to, from, count * sizeof *to);
}
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count)
{
    return memmove(to, from, count * sizeof *to);
}
wchar_t *wmemset(wchar_t *to, wchar_t c, size_t count)
{
    while (count)
        to[--count] = c;
    return to;
}
wchar_t *wcscpy(wchar_t *to, const wchar_t *from)
{
    return wmemcpy(to, from, wcslen(from) + 1);
}
wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        from += (to[i] = *from) != 0;
    return to;
}
wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t most)
{
    wchar_t *end = to + wcslen(to);
    for (; most && *from; most--)
        *end++ = *from++;
    return *end = 0, to;
}
wchar_t *wcscat(wchar_t *to, const wchar_t *from)
{
    return wcsncat(to, from, -1);
}
wchar_t *wcschr(const wchar_t *text, wchar_t c)
{
    return wmemchr(text, c, wcslen(text) + 1);
}
wchar_t *wcsrchr(const wchar_t *text, wchar_t c)
{
    for (size_t i = wcslen(text) + 1; i-- > 0;)
        if (text[i] == c)
            return (wchar_t *)text + i;
    return 0;
}
wchar_t *wcsstr(const wchar_t *text, const wchar_t *part)
{
    for (size_t length = wcslen(part); wcsncmp(text, part, length); text++)
        if (!*text)
            return 0;
    return (wchar_t *)text;
}
size_t wcsspn(const wchar_t *text, const wchar_t *set)
{
    size_t length = 0;
    while (text[length] && wcschr(set, text[length]))
        length++;
    return length;
}
size_t wcscspn(const wchar_t *text, const wchar_t *set)
{
    size_t length = 0;
    while (!wcschr(set, text[length]))
        length++;
    return length;
}
wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set)
{
    text += wcscspn(text, set);
    return *text ? (wchar_t *)text : 0;
}
wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest)
{
    text = text ? text : *rest;
    text += wcsspn(text, separators);
    *rest = text + wcscspn(text, separators);
    if (**rest)
        *(*rest)++ = 0;
    return *text ? text : 0;
}

size_t mbrlen(), mbrtowc(), mbsrtowcs(), wcrtomb(), wcsftime(), wcsrtombs(), wcsxfrm();
int fputws(), fwide(), fwprintf(), fwscanf(), mbsinit(), swprintf(), swscanf(), vfwprintf(), vfwscanf(),
    vswprintf(), vswscanf(), vwprintf(), vwscanf(), wcscoll(), wctob(), wprintf(), wscanf();
wint_t btowc(), fgetwc(), fputwc(), getwc(), getwchar(), putwc(), putwchar(), ungetwc();
wchar_t *fgetws();
long wcstol(), wcstoll();
unsigned long wcstoul(), wcstoull();
double wcstod(), wcstof(), wcstold();
