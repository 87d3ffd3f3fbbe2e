/* Where a map's tiles are kept: a folder, an archive or a server. A store gives their bytes. */
#ifndef IO_TILES_STORE_H
#define IO_TILES_STORE_H

#include "io/common/files.h"

#define MAX_ZOOM 24u
#define MAX_TILE_BYTES (32 * MEBIBYTE)

/* As the web numbers them: y runs south. */
typedef struct tile_address {
    uint32_t z, x, y;
} tile_address;

/* A rectangle of the whole map, which runs from 0 to 1 each way. */
typedef struct map_area {
    double low[2], high[2];
} map_area;

/* It is given a tile's bytes, which last for the call. If it refuses them, they may be fetched and
 * given again. */
typedef struct tile_taker {
    trl_status (*take)(void *user, const file_bytes *contents, trl_error *error);
    void *user;
} tile_taker;

typedef struct tile_store {
    const trl_host *host;
    const char *format;
    uint32_t min_zoom, max_zoom;
    bool is_remote;
    map_area area;    /* that has any tiles */
    map_area finest;  /* that has those of the highest zoom */
    tile_address one; /* that is there, or likely to be */
    char credit[1024];

    void *own;
    /* For any thread. It succeeds without calling the taker if there is no such tile. */
    trl_status (*fetch)(const struct tile_store *store, tile_address at, tile_taker to,
                        trl_error *error);
    void (*interrupt)(const struct tile_store *store); /* makes fetches fail soon; or NULL */
    void (*close)(struct tile_store *store);           /* NULL until there is something to close */
} tile_store;

/* Each fills in a store that has its host. It must be closed either way. */
trl_status folder_open(tile_store *store, const char *pattern, trl_error *error);
trl_status server_open(tile_store *store, const char *pattern, trl_error *error);
trl_status mbtiles_open(tile_store *store, const char *file, trl_error *error);
trl_status pmtiles_open(tile_store *store, const char *name, trl_error *error);

/* store.c */

#define WHOLE_MAP ((map_area){{0, 0}, {1, 1}})
#define NO_AREA ((map_area){{1, 1}, {0, 0}})

/* Between places and the map, in the Web Mercator projection. */
void map_point_of(const double at[2], double point[2]);
void place_of_map_point(const double point[2], double at[2]);

void area_include(map_area *area, tile_address at);

/* Sets both areas from west, south, east and north in degrees, once it has its `min_zoom`. */
void store_set_bounds(tile_store *store, const double bounds[4]);

/* Fails unless it has {z}, {x}, and {y} or {-y}. */
trl_status pattern_check(const char *pattern, trl_error *error);
void pattern_fill(const char *pattern, tile_address at, char path[PATH_SIZE]);

/* Keeps an attribution without its HTML. */
void store_set_credit(tile_store *store, const char *html);

/* Unpacks gzip into at most `limit` bytes. Free them with the host. */
trl_status gunzip(const trl_host *host, const file_bytes *packed, size_t limit, file_bytes *plain,
                  trl_error *error);

#endif
