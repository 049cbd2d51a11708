/* As in the "C" locale. */
int isdigit(int c)
{
    return c >= '0' && c <= '9';
}
int islower(int c)
{
    return c >= 'a' && c <= 'z';
}
int isupper(int c)
{
    return c >= 'A' && c <= 'Z';
}
int isalpha(int c)
{
    return islower(c) || isupper(c);
}
int isalnum(int c)
{
    return isalpha(c) || isdigit(c);
}
int isxdigit(int c)
{
    return isdigit(c) || (isalpha(c) && tolower(c) <= 'f');
}
int isblank(int c)
{
    return c == ' ' || c == '\t';
}
int isspace(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}
int isascii(int c)
{
    return c >= 0 && c <= 127;
}
int isprint(int c)
{
    return c >= ' ' && c <= '~';
}
int iscntrl(int c)
{
    return isascii(c) && !isprint(c);
}
int isgraph(int c)
{
    return isprint(c) && c != ' ';
}
int ispunct(int c)
{
    return isgraph(c) && !isalnum(c);
}
int tolower(int c)
{
    return isupper(c) ? c - 'A' + 'a' : c;
}
int toupper(int c)
{
    return islower(c) ? c - 'a' + 'A' : c;
}
