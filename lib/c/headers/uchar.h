#include <wchar.h>

typedef unsigned short char16_t;
typedef unsigned char32_t;
size_t c16rtomb(), c32rtomb(), mbrtoc16(), mbrtoc32();
