/* Merging a grid's columns near a pole.
 *
 * Columns of longitude narrow to nothing there, and a pyramid's levels keep that shape. Samples
 * that are evenly spaced on the ground would skip most columns, which shows as radial stripes, and
 * each would need a tile of its own. So tiles are also made with the rows of a level and a half, a
 * quarter and so on of its columns, and a sample blends the two whose cells are nearest to the
 * width it wants.
 */
#include "surface/grid.h"

/* Merging fades in, by this many halvings for each halving of the angle from the pole. */
#define MERGING_STARTS 0.25 /* radians from the pole */
#define MERGING_FADE 2
/* A tile at a pole spans every column. In a wider grid, that is too much to read from the source.
 */
#define WIDEST_AVERAGED 8192u
/* Even then, merged cells of up to this many columns are read together, and averaged. */
#define WIDEST_SPAN_READ 2

static uint32_t most_merges(const grid *g, uint32_t level) {
    uint32_t columns = grid_columns(g, (grid_shape){level, 0});
    return columns > 1 ? MIN((uint32_t)ilogb(columns - 1) + 1, GRID_MAX_MERGES) : 0;
}

double grid_merges(const grid *g, uint32_t level, double width, double from_pole) {
    if (from_pole >= MERGING_STARTS || g->source.locate || body_is_flat(&g->body))
        return 0;
    double most = most_merges(g, level);
    double column = ldexp(fabs(g->source.step[0]) * DEGREE, (int)level) * from_pole;
    double wanted = lesser(width, ldexp(g->cell_size, (int)level)) / g->body.radius;
    if (column == 0)
        return most;
    if (!(wanted > column))
        return 0;
    double merges = lesser(straight_log2(wanted / column), most);
    /* Skipping blurs nothing, so there is no step from one shape to the next to smooth away. */
    if (grid_skips_columns(g, level))
        return round(merges);
    return lesser(merges, MERGING_FADE * straight_log2(MERGING_STARTS / from_pole));
}

double grid_angle_from_pole(const grid *g, grid_point p) {
    double latitude = g->source.origin[1] + p.v * g->source.step[1];
    return greater(0, 90 - fabs(latitude)) * DEGREE;
}

bool grid_skips_columns(const grid *g, uint32_t level) {
    return g->source.width > WIDEST_AVERAGED && level < g->levels.first_stored;
}

/* Some columns of a level, down all the rows of a tile. */
typedef struct strip {
    trl_window window;
    pyramid_cell *cells;
} strip;

/* Sums of cells by weight, in the fields of pyramid_cell. */
typedef struct cell_sum {
    double mean, low, high, cover;
} cell_sum;

static void add_cell(cell_sum *sum, pyramid_cell cell, double weight, bool colour) {
    sum->cover += weight * cell.cover;
    if (colour) {
        sum->mean += weight * cell.mean;
        sum->low += weight * cell.low;
        sum->high += weight * cell.high;
        return;
    }
    sum->mean += weight * cell.cover * cell.mean;
    sum->low = lesser(sum->low, cell.low);
    sum->high = greater(sum->high, cell.high);
}

static pyramid_cell mean_of(cell_sum sum, double weight, bool colour) {
    float cover = (float)(sum.cover / weight);
    if (colour)
        return (pyramid_cell){(float)(sum.mean / weight), (float)(sum.low / weight),
                              (float)(sum.high / weight), cover};
    float mean = sum.cover > 0 ? (float)(sum.mean / sum.cover) : 0;
    return (pyramid_cell){mean, (float)sum.low, (float)sum.high, cover};
}

/* The mean of the level's columns from `left` to `right`, for each of the strip's rows. The strip
 * moves along as it must, `stride` columns at a time. */
static trl_status average_columns(grid *g, strip *s, uint32_t stride, double left, double right,
                                  pyramid_cell *means, trl_error *error) {
    bool colour = g->levels.colour != NULL;
    trl_window *w = &s->window;
    uint32_t extent = grid_columns(g, (grid_shape){w->level, 0});
    cell_sum sums[TILE_STRIDE];
    for (uint32_t y = 0; y < w->height; y++)
        sums[y] = colour ? (cell_sum){0} : (cell_sum){.low = INFINITY, .high = -INFINITY};
    double total = 0;
    for (uint32_t x = (uint32_t)left; x < right && x < extent; x++) {
        if (x < w->x || x >= w->x + w->width) {
            w->x = x;
            w->width = MIN(stride, extent - x);
            TRY(pyramid_read(&g->levels, *w, s->cells, error));
        }
        double weight = lesser(right, x + 1) - greater(left, x);
        total += weight;
        for (uint32_t y = 0; y < w->height; y++)
            add_cell(&sums[y], s->cells[y * w->width + x - w->x], weight, colour);
    }
    for (uint32_t y = 0; y < w->height; y++)
        means[y] = mean_of(sums[y], total, colour);
    return TRL_OK;
}

trl_status grid_gather_merged(grid *g, grid_shape shape, const uint32_t *columns,
                              const uint32_t *rows, pyramid_cell *cells, trl_error *error) {
    double span = ldexp(grid_width(g), -(int)shape.level) / grid_columns(g, shape);
    bool skips = grid_skips_columns(g, shape.level) && span > WIDEST_SPAN_READ;
    uint32_t stride = skips ? 1 : TILE_STRIDE;
    strip s = {{.level = shape.level, .y = rows[0], .height = rows[TILE_STRIDE - 1] - rows[0] + 1},
               cells + TILE_CELLS};
    for (uint32_t x = 0; x < TILE_STRIDE; x++) {
        /* Close to the pole, a tile goes round it many times. */
        uint32_t same = 0;
        while (columns[same] != columns[x])
            same++;
        pyramid_cell means[TILE_STRIDE];
        double left = columns[x] * span;
        double right = left + span;
        if (skips) {
            left = floor(left + span / 2);
            right = left + 1;
        }
        if (same == x)
            TRY(average_columns(g, &s, stride, left, right, means, error));
        for (uint32_t y = 0; y < TILE_STRIDE; y++)
            cells[y * TILE_STRIDE + x] =
                same == x ? means[rows[y] - rows[0]] : cells[y * TILE_STRIDE + same];
    }
    return TRL_OK;
}
