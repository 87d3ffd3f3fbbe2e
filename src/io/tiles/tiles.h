/* A map's tiles as a source of heights or colours. Its level k is the zoom that is k below the
 * highest. */
#ifndef IO_TILES_TILES_H
#define IO_TILES_TILES_H

#include "io/rasters/raster.h"
#include "io/tiles/shelf.h"

typedef struct tile_map {
    trl_source source;
    trl_host host;
    char name[PATH_SIZE]; /* with no keys in it */
    trl_body body;
    height_encoding encoding; /* none for imagery */
    tile_store store;
    shelf tiles;
    uint32_t zoom, side;     /* the highest, and a tile's pixels */
    uint64_t corner[2];      /* of the source, in pixels of the whole map at that zoom */
    double middle[2], reach; /* of the part that has the highest zoom */
} tile_map;

/* By its name alone. */
bool names_tiles(const char *name);

/* On success the map is owned by its source. With `as_found`, tiles that do not look like heights
 * are imagery, whatever the desc's use is. */
trl_status tiles_open(const trl_raster_desc *desc, bool as_found, tile_map **opened,
                      trl_error *error);

/* windows.c: the functions of its source. */
trl_status tiles_read(void *user, const trl_window *window, void *cells, trl_error *error);
bool tiles_are_ready(void *user, const trl_window *window);
trl_status tiles_locate(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                        trl_error *error);

#endif
