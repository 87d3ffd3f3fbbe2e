#include "io/sources/sea.h"

#include "base/maths.h"

#include <string.h>

/* Metres. No dry land on Earth is this low, so ground that reaches it is a sea's floor. */
#define LOWEST_DRY_LAND (-500)
/* A level patch is sea if a quarter of its shore is lower than this, plus so much of a square's
 * width. That tells it from the border around a mountain's raster. */
#define LOW_SHORE 20.0
#define SHORE_SLOPE 0.05
#define LOW_SHORE_SHARE 0.25
/* It must also reach the raster's edge and have so many squares, or be this share of it. */
#define FEWEST_SQUARES 24
#define INLAND_SEA_SHARE 0.02

/* The bed that is made up: it starts at the first depth, and falls toward the second. */
#define SHALLOWEST 1.5
#define DEEPEST 90.0
#define BED_SLOPE 0.06
#define FILTER_KEY 0x5ea1

typedef struct sea_filter {
    filter base;
    uint32_t width, height, step; /* of the overview */
    double square_size;           /* metres */
    bool voids_may_be_sea;
    /* For each square: how many squares it is from land, or 0 beside the sea, or -1 if it is dry.
     */
    float *offshore;
} sea_filter;

/* ---- Which squares are sea ---- */

enum { UNSEEN, SEEN, SEA };

typedef struct patch_search {
    const overview *view;
    sea_search how;
    double low_shore;
    uint8_t *marks;
    uint32_t *patch; /* the squares of the one that is being followed */
    size_t count;
} patch_search;

typedef struct patch_facts {
    size_t shore, low_shore;
    float lowest;
    bool reaches_edge;
} patch_facts;

static bool is_level(float height, bool voids_may_be_sea) {
    return height == 0 || (isnan(height) && voids_may_be_sea);
}

/* With `with_depths`, a patch takes in the ground that is lower too. */
static patch_facts follow_patch(patch_search *s, uint32_t start, bool with_depths) {
    const overview *view = s->view;
    patch_facts facts = {0};
    s->patch[0] = start;
    s->marks[start] = SEEN;
    s->count = 1;
    for (size_t next = 0; next < s->count; next++) {
        uint32_t k = s->patch[next];
        uint32_t x = k % view->width;
        uint32_t y = k / view->width;
        facts.lowest = view->values[k] < facts.lowest ? view->values[k] : facts.lowest;
        const bool has[4] = {x > 0, x + 1 < view->width, y > 0, y + 1 < view->height};
        const uint32_t beside[4] = {k - 1, k + 1, k - view->width, k + view->width};
        for (int side = 0; side < 4; side++) {
            facts.reaches_edge |= !has[side];
            float height = has[side] ? view->values[beside[side]] : NAN;
            bool belongs = has[side] && (is_level(height, s->how.voids_may_be_sea) ||
                                         (with_depths && height < 0));
            facts.shore += !belongs && !isnan(height);
            facts.low_shore += !belongs && height < s->low_shore;
            if (belongs && s->marks[beside[side]] == UNSEEN) {
                s->marks[beside[side]] = SEEN;
                s->patch[s->count++] = beside[side];
            }
        }
    }
    return facts;
}

/* Gives whether it found any. */
static bool mark_patches(patch_search *s, bool with_depths, bool floods) {
    size_t squares = (size_t)s->view->width * s->view->height;
    bool any = false;
    for (uint32_t k = 0; k < squares; k++) {
        float height = s->view->values[k];
        if (s->marks[k] != UNSEEN ||
            !(with_depths ? height < 0 : is_level(height, s->how.voids_may_be_sea)))
            continue;
        patch_facts facts = follow_patch(s, k, with_depths);
        bool is_large = facts.reaches_edge ? s->count >= FEWEST_SQUARES
                                           : (double)s->count >= INLAND_SEA_SHARE * (double)squares;
        bool is_sea = with_depths ? floods || facts.lowest < LOWEST_DRY_LAND
                                  : is_large && (double)facts.low_shore >=
                                                    LOW_SHORE_SHARE * (double)facts.shore;
        for (size_t n = 0; n < s->count && is_sea; n++)
            s->marks[s->patch[n]] = SEA;
        any |= is_sea;
    }
    for (size_t k = 0; k < squares; k++)
        s->marks[k] = s->marks[k] == SEA ? SEA : UNSEEN;
    return any;
}

/* ---- How far each is from land ---- */

/* One of the two sweeps of a chamfer distance transform. `way` is 1 or -1. */
static void sweep_distances(const sea_filter *f, int way) {
    static const int steps[4][2] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    int64_t count = (int64_t)f->width * f->height;
    for (int64_t k = way > 0 ? 0 : count - 1; k >= 0 && k < count; k += way)
        for (int n = 0; n < 4 && f->offshore[k] > 0; n++) {
            int64_t x = k % f->width + (int64_t)way * steps[n][0];
            int64_t y = k / f->width + (int64_t)way * steps[n][1];
            if (x >= 0 && x < f->width && y >= 0 && y < f->height)
                f->offshore[k] = MIN(f->offshore[k],
                                     MAX(f->offshore[y * f->width + x], 0) + (n % 2 ? 1.4142f : 1));
        }
}

static void measure_offshore(const sea_filter *f, const uint8_t *marks) {
    size_t count = (size_t)f->width * f->height;
    for (size_t k = 0; k < count; k++)
        f->offshore[k] = marks[k] == SEA ? (float)count : -1;
    for (uint32_t y = 0; y < f->height; y++)
        for (uint32_t x = 0; x < f->width; x++)
            for (uint32_t n = 0; n < 9 && marks[(size_t)y * f->width + x] == SEA; n++) {
                size_t column = MIN(MAX(x + n % 3, 1) - 1, f->width - 1);
                size_t row = MIN(MAX(y + n / 3, 1) - 1, f->height - 1);
                f->offshore[row * f->width + column] = MAX(f->offshore[row * f->width + column], 0);
            }
    sweep_distances(f, 1);
    sweep_distances(f, -1);
}

/* ---- The two sources ---- */

/* At a column and a row of the finest level. It is negative on dry land. */
static double offshore_at(const sea_filter *f, double column, double row) {
    double x = clamp(column / f->step - 0.5, 0, f->width - 1);
    double y = clamp(row / f->step - 0.5, 0, f->height - 1);
    if (f->offshore[(size_t)lround(y) * f->width + (size_t)lround(x)] < 0)
        return -1;
    const float *above = f->offshore + (size_t)y * f->width;
    const float *below = f->offshore + (size_t)ceil(y) * f->width;
    return greater(0,
                   mix(mix(above[(size_t)x], above[(size_t)ceil(x)], x - floor(x)),
                       mix(below[(size_t)x], below[(size_t)ceil(x)], x - floor(x)), y - floor(y)));
}

static trl_status read_with_bed(void *user, const trl_window *window, void *cells,
                                trl_error *error) {
    const sea_filter *f = user;
    const trl_source *inner = &f->base.inner;
    TRY(filter_read(user, window, cells, error));
    float *value = cells;
    for (uint32_t y = 0; y < window->height; y++)
        for (uint32_t x = 0; x < window->width; x++, value++) {
            if (!is_level((float)(*value * inner->scale + inner->offset), f->voids_may_be_sea))
                continue;
            double squares = offshore_at(f, ldexp(window->x + x + 0.5, (int)window->level),
                                         ldexp(window->y + y + 0.5, (int)window->level));
            double depth =
                SHALLOWEST + DEEPEST * tanh(squares * f->square_size * BED_SLOPE / DEEPEST);
            if (squares >= 0)
                *value = (float)((-depth - inner->offset) / inner->scale);
        }
    return TRL_OK;
}

static trl_status read_dry(void *user, const trl_window *window, void *cells, trl_error *error) {
    (void)error;
    const sea_filter *f = user;
    float *value = cells;
    for (size_t y = window->y; y < window->y + window->height; y++)
        for (size_t x = window->x; x < window->x + window->width; x++)
            *value++ = f->offshore[y * f->width + x] < 0 ? 1.0f : 0.0f;
    return TRL_OK;
}

static trl_status locate_dry(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                             trl_error *error) {
    const sea_filter *f = user;
    TRY(f->base.inner.locate(f->base.inner.user, count, at, cells, error));
    for (size_t k = 0; k < count; k++) {
        cells[k][0] *= (double)f->width / f->base.inner.width;
        cells[k][1] *= (double)f->height / f->base.inner.height;
    }
    return TRL_OK;
}

/* Its squares are squeezed a little, so that it ends where the elevation does. */
static trl_source dry_source(sea_filter *f, const trl_source *of) {
    f->base.holders++;
    return (trl_source){
        .struct_size = sizeof *of,
        .name = of->name,
        .user = f,
        .width = f->width,
        .height = f->height,
        .read = read_dry,
        .release = of->release,
        .origin = {of->origin[0], of->origin[1]},
        .step = {of->step[0] * of->width / f->width, of->step[1] * of->height / f->height},
        .locate = of->locate ? locate_dry : NULL,
        .cell_size = f->square_size,
        .centre = {of->centre[0], of->centre[1]},
        .reach = of->reach,
        .wraps = of->wraps};
}

static void free_own(filter *base) {
    host_free(&base->host, ((sea_filter *)base)->offshore);
}

static trl_status wrap(const trl_host *host, const patch_search *s, trl_source *source,
                       trl_source *dry, trl_error *error) {
    const overview *view = s->view;
    sea_filter *f =
        filter_wrap(host, source, sizeof *f,
                    hash_pair(FILTER_KEY, 2u * s->how.voids_may_be_sea + s->how.floods_low_ground));
    if (!f || !(f->offshore = NEW_RAW(host, float, (size_t)view->width * view->height)))
        return FAIL_MEMORY(error);
    f->base.free_own = free_own;
    f->width = view->width;
    f->height = view->height;
    f->step = view->step;
    f->square_size = source->cell_size * view->step;
    f->voids_may_be_sea = s->how.voids_may_be_sea;
    measure_offshore(f, s->marks);
    source->read = read_with_bed;
    *dry = dry_source(f, source);
    return TRL_OK;
}

trl_status sea_find(const trl_host *host, const overview *view, sea_search how, trl_source *source,
                    trl_source *dry, bool *found, trl_error *error) {
    size_t squares = (size_t)view->width * view->height;
    patch_search s = {.view = view,
                      .how = how,
                      .low_shore = LOW_SHORE + SHORE_SLOPE * source->cell_size * view->step,
                      .marks = NEW(host, uint8_t, squares),
                      .patch = NEW_RAW(host, uint32_t, squares)};
    trl_status status = s.marks && s.patch ? TRL_OK : FAIL_MEMORY(error);
    *found = false;
    if (status == TRL_OK) {
        *found = mark_patches(&s, true, false);
        *found |= mark_patches(&s, false, false);
        if (!*found && how.floods_low_ground)
            *found = mark_patches(&s, true, true);
    }
    if (*found)
        status = wrap(host, &s, source, dry, error);
    *found &= status == TRL_OK;
    host_free(host, s.marks);
    host_free(host, s.patch);
    return status;
}
