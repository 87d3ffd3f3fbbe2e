/* A NumPy array as a source. */
#include "glue/glue.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

typedef struct array_source {
    uint32_t width;
    double transform[6];
    bool is_on_globe;
    uint32_t cells[];
} array_source;

static trl_status read_cells(void *user, const trl_window *window, void *cells, trl_error *error) {
    (void)error;
    const array_source *array = user;
    for (size_t row = 0; row < window->height; row++)
        memcpy((uint32_t *)cells + row * window->width,
               array->cells + (window->y + row) * array->width + window->x,
               window->width * sizeof *array->cells);
    return TRL_OK;
}

static trl_status locate_cells(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                               trl_error *error) {
    (void)error;
    const array_source *array = user;
    const double *t = array->transform;
    double area = t[1] * t[5] - t[2] * t[4];
    for (size_t k = 0; k < count; k++) {
        double x = array->is_on_globe ? remainder(at[k][1] - t[0], 360) : at[k][0] - t[0];
        double y = (array->is_on_globe ? at[k][0] : at[k][1]) - t[3];
        cells[k][0] = (x * t[5] - y * t[2]) / area;
        cells[k][1] = (y * t[1] - x * t[4]) / area;
    }
    return TRL_OK;
}

static void measure(const trl_body *body, const double t[6], trl_source *source) {
    bool is_on_globe = body->radius > 0;
    double x = t[0] + (t[1] * source->width + t[2] * source->height) / 2;
    double y = t[3] + (t[4] * source->width + t[5] * source->height) / 2;
    source->centre[0] = is_on_globe ? y : x;
    source->centre[1] = is_on_globe ? x : y;
    double metres = is_on_globe ? body->radius * DEGREE : 1;
    double across = metres * hypot(t[1], t[4]);
    double down = metres * hypot(t[2], t[5]);
    bool is_turned = t[2] != 0 || t[4] != 0;
    source->cell_size = lesser(across, down);
    source->reach = is_turned ? (across * source->width + down * source->height) / 2
                              : hypot(across * source->width, down * source->height) / 2;
    source->locate = is_turned ? locate_cells : NULL;
}

trl_status trl_py_array_source(const trl_body *body, const void *cells, uint32_t width,
                               uint32_t height, const double transform[6], trl_source *source,
                               trl_error *error) {
    size_t bytes = (size_t)width * height * sizeof(uint32_t);
    array_source *array = malloc(sizeof *array + bytes);
    if (!array)
        return FAIL_MEMORY(error);
    array->width = width;
    array->is_on_globe = body->radius > 0;
    memcpy(array->transform, transform, sizeof array->transform);
    memcpy(array->cells, cells, bytes);
    *source = (trl_source){.struct_size = sizeof *source,
                           .name = "the array",
                           .user = array,
                           .width = width,
                           .height = height,
                           .read = read_cells,
                           .release = free,
                           .origin = {transform[0], transform[3]},
                           .step = {transform[1], transform[5]},
                           .lowers_bare_ground = true};
    measure(body, transform, source);
    return TRL_OK;
}
