/* With no intrinsics on the host either, so that sums have one order. */
#undef __SSE__
#undef __SSE2__
#undef __ARM_NEON
#undef __ARM_NEON_FP
#include <cglm/struct.h>
#include <stdint.h>
#include <string.h>

uint64_t run(int i)
{
    mat4 view, inverse, product;
    versor turn;
    vec3 point = {i, 2, -3};
    glm_lookat((vec3){1, i, 5}, GLM_VEC3_ZERO, GLM_YUP, view);
    glm_translate(view, point);
    glm_mat4_inv(view, inverse);
    glm_mat4_mul(inverse, inverse, product);
    glm_mat4_quat(view, turn);
    glm_quat_rotatev(turn, point, point);
    float results[] = {product[3][1], glms_vec3_norm(glms_vec3_cross((vec3s){{point[0], point[1], point[2]}}, (vec3s){.y = 1}))};
    uint64_t bits;
    memcpy(&bits, results, sizeof bits);
    return bits;
}
