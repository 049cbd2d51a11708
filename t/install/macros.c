/* Uses every macro of jitprim.h, as C and as C++. */
#include <jitprim.h>

JP_STRUCT(point, { float x, y; });
JP_STRUCT(never_used, { char c; });
static const jp_type *const box_uses[] = {&point_type, NULL};
JP_STRUCT_USING(box, box_uses, { point low, high; });

static const jp_type *const types[] = {JP_BOOL, JP_I8,  JP_I16, JP_I32,     JP_I64,  JP_I128,
                                       JP_U8,   JP_U16, JP_U32, JP_U64,     JP_U128, JP_F16,
                                       JP_BF16, JP_F32, JP_F64, JP_POINTER, JP_C64,  JP_C128};

jp_status use_macros(jp_context *ctx, box *boxes, size_t n);
jp_status use_macros(jp_context *ctx, box *boxes, size_t n)
{
    JP_STRUCT(local, { int i, j; });
    const jp_type *uses[] = {&local_type, types[n], NULL};
    jp_op less = jp_function("less", JP_SOURCE(bool less(box a, box b) { return a.low.x < b.low.x; }));
    return jp_sort(ctx, jp_array(boxes, &box_type), jp_array(boxes, &box_type), n, jp_using(less, uses));
}
