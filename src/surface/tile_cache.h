/* A bounded cache that all of a world's threads share. It holds source cells, or what rays keep. */
#ifndef SURFACE_TILE_CACHE_H
#define SURFACE_TILE_CACHE_H

#include "base/list.h"
#include "base/map.h"
#include "base/system.h"

#define TILE_SIDE 64
#define TILE_APRON 2 /* so that a cubic needs only one tile */
#define TILE_STRIDE (TILE_SIDE + 2 * TILE_APRON)
#define TILE_CELLS ((size_t)TILE_STRIDE * TILE_STRIDE)
#define TILE_BLOCK 8
#define TILE_BLOCKS (TILE_SIDE / TILE_BLOCK)

/* What the finest level holds under a block of cells and its apron. */
typedef struct tile_block {
    float low, high;
    float hidden; /* the tallest peak or pit that this level does not show */
    float bend;   /* at level 0, bounds the second derivative between its cells */
    bool voids;
} tile_block;

typedef struct height_cells {
    float values[TILE_CELLS];  /* with voids filled */
    uint8_t cover[TILE_CELLS]; /* set only if there are voids */
    tile_block blocks[TILE_BLOCKS][TILE_BLOCKS];
    bool voids;
} height_cells;

typedef struct colour_cells {
    uint16_t values[TILE_CELLS][4]; /* linear, times the cover */
} colour_cells;

typedef struct tile {
    list unused; /* in the cache's list while nobody holds it */
    uint64_t key;
    size_t size;
    uint32_t holders;
    bool dropped;                      /* from the cache; its last holder frees it */
    _Alignas(8) unsigned char cells[]; /* such as height_cells or colour_cells */
} tile;

typedef struct tile_cache {
    const trl_host *host;
    system_mutex lock;
    map tiles;
    list unused; /* oldest first */
    size_t size, limit;
} tile_cache;

void tile_cache_init(tile_cache *cache, const trl_host *host, size_t limit);
void tile_cache_free(tile_cache *cache);

/* NULL if it is not there. */
tile *tile_cache_hold(tile_cache *cache, uint64_t key);

/* Takes `made` and returns it held, or the one that another thread added first. NULL when out of
 * memory. */
tile *tile_cache_add(tile_cache *cache, tile *made);
void tile_cache_let_go(tile_cache *cache, tile *held);

/* Lets go of one that is out of date, so that nobody finds it again. */
void tile_cache_drop(tile_cache *cache, tile *held);

#endif
