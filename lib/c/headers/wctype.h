#include <wchar.h>

typedef unsigned long wctype_t;
typedef const int *wctrans_t;
int iswalnum(), iswalpha(), iswblank(), iswcntrl(), iswctype(), iswdigit(), iswgraph(), iswlower(), iswprint(),
    iswpunct(), iswspace(), iswupper(), iswxdigit();
wctype_t wctype();
wctrans_t wctrans();
wint_t towctrans(), towlower(), towupper();
