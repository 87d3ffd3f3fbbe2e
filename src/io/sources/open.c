/* Opening a raster or tiles, whichever a name stands for. */
#include "io/tiles/tiles.h"

trl_status trl_raster_open(const trl_raster_desc *given, trl_source *source, trl_error *error) {
    /* It is read only to check the size that it states. */
    trl_source checked;
    trl_raster_desc desc;
    TRY(DESC_READ(trl_source, &checked, source, error));
    TRY(DESC_READ(trl_raster_desc, &desc, given, error));
    TRY(SPARE_CHECK(trl_raster_desc, &desc, error));
    if (desc.file && names_tiles(desc.file)) {
        tile_map *tiles;
        TRY(tiles_open(&desc, false, &tiles, error));
        desc_write(source, &tiles->source, sizeof *source);
        return TRL_OK;
    }
    raster *r;
    TRY(raster_open(given, NULL, &r, error));
    desc_write(source, &r->source, sizeof *source);
    return TRL_OK;
}
