/* A source placed on a body: where its cells are, and smooth values between them. */
#ifndef SURFACE_GRID_H
#define SURFACE_GRID_H

#include "surface/body.h"
#include "surface/pyramid.h"
#include "surface/tile_cache.h"

/* A position in cells of level 0, where cell (0, 0) spans 0 to 1. NaN is nowhere. */
typedef struct grid_point {
    double u, v;
} grid_point;

typedef struct grid {
    const trl_host *host;
    trl_body body;
    trl_source source;
    pyramid levels;
    uint32_t number;
    disc extent;
    double cell_size; /* metres, the longer side */
    double log_cell_size;
    double border;      /* the width in cells of the blend into what lies below */
    uint32_t period;    /* the columns in 360 degrees if it wraps, else 0 */
    bool at_pole[2];    /* whether the first and the last row reach one */
    double pole_row[2]; /* and if so, its v */
} grid;

/* Its columns, without any that repeat the first ones. */
static inline uint32_t grid_width(const grid *g) {
    return g->period ? g->period : g->source.width;
}

/* Which cells a tile has: a level's, with their columns merged in pairs that many times. Merged
 * columns divide the grid's width evenly. */
typedef struct grid_shape {
    uint32_t level, merges;
} grid_shape;
#define GRID_MAX_MERGES 23u

static inline uint32_t grid_columns(const grid *g, grid_shape shape) {
    return level_extent(level_extent(grid_width(g), shape.level), shape.merges);
}

/* In cells of level 0. */
static inline double grid_column_width(const grid *g, grid_shape shape) {
    return shape.merges ? (double)grid_width(g) / grid_columns(g, shape)
                        : ldexp(1, (int)shape.level);
}

/* How finely to sample. A fraction in `merges` blends two shapes. */
typedef struct grid_detail {
    uint32_t level;
    double merges;
} grid_detail;
#define FULL_DETAIL ((grid_detail){0, 0})

/* A logarithm that is straight between powers of two rounds alike on every machine. */
static inline double straight_log2(double x) {
    int exponent = ilogb(x);
    return exponent + ldexp(x, -exponent) - 1;
}

/* One thread's way into the tile cache. A failure sticks: later reads give 0, and whoever owns the
 * reader checks `error` before using them. */
#define READER_TILES 16
typedef struct grid_reader {
    tile_cache *cache;
    tile *held[READER_TILES];
    trl_error error;
    bool is_impatient; /* it fails with STATUS_NOT_READY where a source would keep it waiting */
} grid_reader;

/* It never leaves the core. Whatever was being made is asked for again. */
#define STATUS_NOT_READY ((trl_status)-200)

void reader_open(grid_reader *reader, tile_cache *cache);
trl_status reader_close(grid_reader *reader, trl_error *error);
static inline bool reader_failed(const grid_reader *reader) {
    return reader->error.status != TRL_OK;
}

/* Takes over the source, and releases it on failure too. `colour` is NULL except for imagery. */
trl_status grid_create(const trl_host *host, job_pool *jobs, const trl_body *body,
                       const trl_source *source, const srgb_tables *colour, uint32_t number,
                       grid **made, trl_error *error);
void grid_destroy(grid *g);
void source_release(const trl_source *source);

void grid_locate(grid_reader *reader, const grid *g, size_t count, const vector *sites,
                 grid_point *points);

/* The inverse, by Newton's method from the guess in `site`, which it replaces. False if there is no
 * such site. */
bool grid_find_site(grid_reader *reader, const grid *g, grid_point p, vector *site);

/* The level whose cells are about `spacing` metres. */
uint32_t grid_level(const grid *g, double spacing);

/* How many cells inside the edge; negative outside. Edges that wrap or lie on a pole do not count.
 */
double grid_inset(const grid *g, grid_point p);

/* The merges that make a level's cells `width` metres wide, but no wider than they are long, at an
 * angle in radians from a pole. It is 0 far from one, and for a grid that is not in degrees. */
double grid_merges(const grid *g, uint32_t level, double width, double from_pole);
double grid_angle_from_pole(const grid *g, grid_point p);

/* Whether a wide merged cell is the column at its middle, and not the mean of its columns. */
bool grid_skips_columns(const grid *g, uint32_t level);

/* Reads the merged cells at a tile's columns and rows. The second half of `cells` is scratch. */
trl_status grid_gather_merged(grid *g, grid_shape shape, const uint32_t *columns,
                              const uint32_t *rows, pyramid_cell *cells, trl_error *error);

/* NULL if it could not be read. */
const void *grid_tile(grid_reader *reader, grid *g, grid_shape shape, uint32_t x, uint32_t y);

/* Of the cell that holds a point inside the grid, in metres, with voids filled. */
double grid_cell_height(grid_reader *reader, grid *g, uint32_t level, grid_point p);

/* Catmull-Rom between cell centres, in metres, with voids filled from their neighbours. */
double grid_height(grid_reader *reader, grid *g, grid_detail detail, grid_point p);

/* Where all longitudes meet, at the first or the last row, in the source's own units. It is the
 * mean of this many places around that row, and is blended in over this much of a cell. */
#define POLE_PLACES 4
#define POLE_BLEND 0.5
double grid_pole_value(grid_reader *reader, grid *g, uint32_t level, int end);

static inline grid_point grid_pole_place(const grid *g, int end, int place) {
    return (grid_point){g->period * ((double)place / POLE_PLACES), g->pole_row[end]};
}

/* grid_height with no merges, for many points that are `spacing` metres apart. Where they are not
 * far closer than the cells, it works in float, to a ten-millionth of the rise among the nearest
 * cells. */
void grid_heights(grid_reader *reader, grid *g, uint32_t level, double spacing, size_t count,
                  const grid_point *points, double *heights);

/* Bilinear, in the source's own units. */
double grid_value(grid_reader *reader, grid *g, grid_shape shape, grid_point p);

/* 1 away from voids, and smoothly less near them. */
double grid_cover(grid_reader *reader, grid *g, grid_detail detail, grid_point p);

/* A mask's value from 0 to 1, which is 0 in voids and outside it. */
double grid_mask(grid_reader *reader, grid *g, grid_detail detail, grid_point p);

/* Linear colour times cover, and cover. */
void grid_colour(grid_reader *reader, grid *g, grid_detail detail, grid_point p, float rgba[4]);

typedef struct grid_range {
    bool touches;
    bool voids;
    bool covers; /* nothing below shows anywhere in the disc */
    double low, high, hidden;
    double cells; /* the disc's diameter */
    double bend;  /* bounds the second derivative along the ground, in metres per cell squared */
} grid_range;

/* Bounds grid_height over a disc, at every level up to `level`, which is raised if need be. */
grid_range grid_bounds(grid_reader *reader, grid *g, disc area, uint32_t level, bool over_others);

#endif
