__jitprim_provided void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t),
    *memset(void *, int, size_t), *memchr(const void *, int, size_t);
__jitprim_provided int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *),
    strncmp(const char *, const char *, size_t);
__jitprim_provided size_t strlen(const char *), strnlen(const char *, size_t);
__jitprim_provided char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t), *strcat(char
    *, const char *), *strchr(const char *, int), *strrchr(const char *, int), *strstr(const char *, const
    char *);

char *strncat(char *to, const char *from, size_t most)
{
    size_t length = strnlen(from, most);
    ((char *)memcpy(to + strlen(to), from, length))[length] = 0;
    return to;
}
size_t strspn(const char *text, const char *set)
{
    size_t length = 0;
    while (text[length] && strchr(set, text[length]))
        length++;
    return length;
}
size_t strcspn(const char *text, const char *set)
{
    size_t length = 0;
    while (!strchr(set, text[length]))
        length++;
    return length;
}
char *strpbrk(const char *text, const char *set)
{
    text += strcspn(text, set);
    return *text ? (char *)text : 0;
}
int strcoll(const char *a, const char *b)
{
    return strcmp(a, b);
}
size_t strxfrm(char *to, const char *from, size_t size)
{
    if (strlen(from) < size)
        strcpy(to, from);
    return strlen(from);
}
char *strtok_r(char *text, const char *separators, char **rest)
{
    text = text ? text : *rest;
    text += strspn(text, separators);
    *rest = text + strcspn(text, separators);
    if (**rest)
        *(*rest)++ = 0;
    return *text ? text : 0;
}

char *strdup(), *strerror(), *strndup(), *strtok();
