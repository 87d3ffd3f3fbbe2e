/* Checking one layer, and settling its defaults. Names are those of a scene's keys. */
#include "layers/graph.h"

#include <string.h>

#define SMALLEST_SIZE 0.1 /* metres, as are the next; lattices are numbered in 32 bits */
#define LARGEST_SIZE 1e8
#define LARGEST_HEIGHT 1e5
#define LARGEST_NUMBER 1e9
#define NARROWEST_MASK 1e-6 /* as a share of its ends, which floats must tell apart */
#define USUAL_SIZES 32      /* the largest over the smallest */

trl_status under_entry(trl_status status, const char *list, size_t index, const char *name,
                       trl_error *error) {
    if (status != TRL_OK && name)
        error_prefix(error, "%s[%zu] (\"%.40s\")", list, index, name);
    else if (status != TRL_OK)
        error_prefix(error, "%s[%zu]", list, index);
    return status;
}

static trl_status check_range(const char *key, double value, double low, double high,
                              trl_error *error) {
    if (value >= low && value <= high)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_ARGUMENT, "\"%s\" is %g; it must be from %g to %g", key, value,
                low, high);
}

static trl_status check_list(const char *key, const void *items, size_t count, size_t most,
                             trl_error *error) {
    if (count > most)
        return FAIL(error, TRL_ERROR_LIMIT, "\"%s\" has %zu items; the limit is %zu", key, count,
                    most);
    return count && !items ? FAIL(error, TRL_ERROR_ARGUMENT, "\"%s\" is NULL", key) : TRL_OK;
}

trl_status name_check(const char *name, trl_error *error) {
    if (!*name || strlen(name) > TRL_MAX_LAYER_NAME)
        return FAIL(error, TRL_ERROR_LIMIT, "a name must have from 1 to %d bytes",
                    TRL_MAX_LAYER_NAME);
    return is_built_in(name) ? FAIL(error, TRL_ERROR_ARGUMENT, "that name is built in") : TRL_OK;
}

static bool are_apart(double one, double other) {
    return fabs(one - other) > NARROWEST_MASK * greater(greater(fabs(one), fabs(other)), 1e-3);
}

trl_status masks_check(const trl_mask *masks, size_t count, trl_error *error) {
    TRY(check_list("where", masks, count, TRL_MAX_MASKS, error));
    for (const trl_mask *m = masks; m < masks + count; m++) {
        TRY(SPARE_CHECK(trl_mask, m, error));
        if (!m->by)
            return FAIL(error, TRL_ERROR_ARGUMENT, "a mask names no value");
        if (!(fabs(m->from) <= LARGEST_NUMBER && fabs(m->to) <= LARGEST_NUMBER) ||
            ((m->from != 0 || m->to != 0) && !are_apart(m->from, m->to)))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "the mask by \"%.80s\" needs two numbers that differ, within %g of 0",
                        m->by, LARGEST_NUMBER);
    }
    return TRL_OK;
}

static trl_status check_curve(const trl_relief_layer *l, trl_error *error) {
    TRY(check_list("points", l->points, l->point_count, TRL_MAX_CURVE_POINTS, error));
    if (l->point_count < 2 || !l->of_count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "a curve needs \"of\", and at least two \"points\"");
    for (size_t k = 0; k < l->point_count; k++) {
        const double *p = l->points[k];
        TRY(check_range("points", fabs(p[0]) > fabs(p[1]) || isnan(p[0]) ? p[0] : p[1],
                        -LARGEST_NUMBER, LARGEST_NUMBER, error));
        if (k && !(p[0] > l->points[k - 1][0] && are_apart(p[0], l->points[k - 1][0])))
            return FAIL(error, TRL_ERROR_ARGUMENT, "\"points\" must rise in x, but %g follows %g",
                        p[0], l->points[k - 1][0]);
    }
    return TRL_OK;
}

static trl_status check_craters(trl_relief_layer *l, const trl_body *body, trl_error *error) {
    l->exponent = l->exponent != 0 ? l->exponent : 2;
    l->ages[1] = l->ages[0] != 0 || l->ages[1] != 0 ? l->ages[1] : 1;
    TRY(check_range("size", l->size, 2 * SMALLEST_SIZE,
                    body->radius > 0 ? body->radius : LARGEST_SIZE, error));
    TRY(check_range("density", l->density, 1e-12, 1e6, error));
    TRY(check_range("exponent", l->exponent, 1, 5, error));
    TRY(check_range("ages", l->ages[0], 0, 1, error));
    TRY(check_range("ages", l->ages[1], l->ages[0], 1, error));
    double most =
        greater(crater_share(l, l->size), crater_share(l, lesser(2 * l->smallest, l->size)));
    if (most > MOST_CRATER_LATTICES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "so many craters would lie on top of each other; with these sizes, \"density\" "
                    "may be at most %.3g",
                    l->density * MOST_CRATER_LATTICES / most);
    return TRL_OK;
}

static trl_status check_rivers(trl_relief_layer *l, trl_error *error) {
    l->width = l->width != 0 ? l->width : 1;
    TRY(check_range("size", l->size, 0, LARGEST_SIZE, error));
    TRY(check_range("height", l->height, 0, LARGEST_HEIGHT, error));
    TRY(check_range("lakes", l->lakes, 0, 1, error));
    TRY(check_range("width", l->width, 0.01, 10, error));
    return check_range("sea_level", l->sea_level, -LARGEST_HEIGHT, LARGEST_HEIGHT, error);
}

static trl_status check_sizes(trl_relief_layer *l, trl_error *error) {
    if (l->size == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it needs a \"size\"");
    TRY(check_range("size", l->size, SMALLEST_SIZE, LARGEST_SIZE, error));
    if (l->smallest == 0)
        l->smallest = greater(l->size / USUAL_SIZES, SMALLEST_SIZE);
    l->roughness = l->roughness != 0 ? l->roughness : 0.5;
    TRY(check_range("smallest", l->smallest, SMALLEST_SIZE, l->size, error));
    return check_range("roughness", l->roughness, 0, 1, error);
}

static trl_status check_place(const double at[2], const trl_body *body, trl_error *error) {
    TRY(check_range("at", at[0], body->radius > 0 ? -90 : -LARGEST_SIZE,
                    body->radius > 0 ? 90 : LARGEST_SIZE, error));
    return check_range("at", at[1], -LARGEST_SIZE, LARGEST_SIZE, error);
}

static trl_status check_by_kind(trl_relief_layer *l, const trl_body *body, trl_error *error) {
    switch (l->kind) {
    case TRL_LANDFORM_SUM:
        return TRL_OK;
    case TRL_LANDFORM_CURVE:
        return check_curve(l, error);
    case TRL_LANDFORM_RASTER:
        return l->raster ? TRL_OK : FAIL(error, TRL_ERROR_ARGUMENT, "it needs a raster");
    case TRL_LANDFORM_RIVERS:
        return check_rivers(l, error);
    case TRL_LANDFORM_DISTANCE:
        l->size = l->size != 0 ? l->size : 1;
        TRY(check_place(l->at, body, error));
        return check_sizes(l, error);
    case TRL_LANDFORM_WARP:
        TRY(check_sizes(l, error));
        if (l->height != 0 || l->moisture != 0)
            return FAIL(error, TRL_ERROR_ARGUMENT, "a warp has no value to add to the ground");
        l->amount = l->amount != 0 ? l->amount : l->size / 5;
        return check_range("amount", l->amount, 0, 2 * l->size, error);
    default:
        break;
    }
    TRY(check_sizes(l, error));
    l->amount = l->amount != 0 ? l->amount : 1;
    TRY(check_range("amount", l->amount, 0, l->kind == TRL_LANDFORM_TERRACES ? 1.2 : 4, error));
    TRY(check_range("heading", l->heading, -360, 360, error));
    return l->kind == TRL_LANDFORM_CRATERS ? check_craters(l, body, error) : TRL_OK;
}

trl_status layer_check(trl_relief_layer *l, const trl_body *body, trl_error *error) {
    if ((unsigned)l->kind > TRL_LANDFORM_RIVERS)
        return FAIL(error, TRL_ERROR_ARGUMENT, "its kind is unknown");
    if (l->name)
        TRY(name_check(l->name, error));
    TRY(masks_check(l->masks, l->mask_count, error));
    TRY(check_list("of", l->of, l->of_count, TRL_MAX_MASKS, error));
    for (size_t k = 0; k < l->of_count; k++)
        if (!l->of[k])
            return FAIL(error, TRL_ERROR_ARGUMENT, "a name in \"of\" is NULL");
    TRY(check_range("height", l->height, -LARGEST_HEIGHT, LARGEST_HEIGHT, error));
    TRY(check_range("moisture", l->moisture, -10, 10, error));
    if (l->kind > TRL_LANDFORM_DUNES)
        l->warp = NULL;
    return check_by_kind(l, body, error);
}
