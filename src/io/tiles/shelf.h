/* The tiles of one store that have been decoded, and the queue of those that are on their way from
 * a server. All of it is for any thread. */
#ifndef IO_TILES_SHELF_H
#define IO_TILES_SHELF_H

#include "base/list.h"
#include "base/map.h"
#include "io/tiles/web.h"

#define MAX_TILE_SIDE 4096u

typedef struct shelved_tile {
    tile_address at;
    list link; /* in the queue while it waits, and among the settled once it is that */
    enum { TILE_WAITS, TILE_LOADS, TILE_SETTLED } state;
    uint32_t holders;
    trl_image image;    /* with no pixels if the store has no such tile */
    trl_error *failure; /* or NULL */
    double failed_at;   /* by clock_ms */
} shelved_tile;

typedef struct shelf {
    const tile_store *store;
    system_mutex lock;
    system_condition changed;
    map tiles;
    list queue, settled; /* the last is the first to be fetched, and the last to be dropped */
    size_t queued, bytes;
    system_thread fetchers[CONNECTIONS];
    size_t fetcher_count;
    bool is_closing;
} shelf;

/* It starts zeroed, and must be closed either way. */
trl_status shelf_open(shelf *s, const tile_store *store, trl_error *error);
void shelf_close(shelf *s);

/* Waits for a tile, which then stays until it is let go. Its errors name it. */
trl_status shelf_hold(shelf *s, tile_address at, shelved_tile **held, trl_error *error);
void shelf_let_go(shelf *s, shelved_tile *held);

typedef enum tile_news { TILE_IS_COMING, TILE_IS_ABSENT, TILE_HAS_COME } tile_news;

/* For a remote store: asks for a tile, and does not wait. One that failed has come. */
tile_news shelf_order(shelf *s, tile_address at);

#endif
