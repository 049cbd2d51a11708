#include <wchar.h>

typedef unsigned long wctype_t;
typedef const int *wctrans_t;
int iswalnum(), iswalpha(), iswdigit(), iswlower(), iswprint(), iswpunct(), iswspace(), iswupper();
wint_t towlower(), towupper();
