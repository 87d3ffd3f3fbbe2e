/* Naming what is kept of a raster between runs. The name is a hash of all that its cells depend
 * on: the way they are read, and the state of every file that they come from. */
#include "base/maths.h"
#include "io/rasters/cache_inputs.h"
#include "io/rasters/steps.h"

#include <string.h>

/* Raise it when cells come to be read or kept in another way, so that what was kept is not used. */
#define FORMAT_VERSION 3

static uint64_t hash_number(uint64_t hash, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash_pair(hash, bits);
}

static uint64_t hash_numbers(uint64_t hash, const double *values, size_t count) {
    for (size_t k = 0; k < count; k++)
        hash = hash_number(hash, values[k]);
    return hash_pair(hash, count);
}

static uint64_t hash_colours(uint64_t hash, const colour_bands *colours) {
    const double choices[] = {colours->bands[0],   colours->bands[1],          colours->bands[2],
                              colours->alpha_band, colours->ignores_own_alpha, colours->nodata,
                              colours->linear,     colours->has_palette,       colours->opaque};
    hash = hash_numbers(hash, choices, COUNT_OF(choices));
    hash = hash_numbers(hash, colours->black, COUNT_OF(colours->black));
    return hash_numbers(hash, colours->white, COUNT_OF(colours->white));
}

/* What the desc and the file together came to. It must have all that raster_read_window goes by. A
 * variable, or the layout of bare cells, is in `open_name`. */
static uint64_t hash_settings(const raster *r) {
    const double settings[] = {FORMAT_VERSION,
                               GDAL_VERSION_NUM,
                               r->use,
                               r->band,
                               r->has_nodata,
                               r->nodata,
                               r->missing_value,
                               r->finds_voids,
                               r->encoding,
                               r->axes.transposed,
                               r->axes.replace_geotransform,
                               r->source.width,
                               r->source.height,
                               r->source.scale,
                               r->source.offset};
    uint64_t hash = hash_numbers(hash_text(0, TERRELLA_VERSION), settings, COUNT_OF(settings));
    hash = hash_numbers(hash, r->classes, r->class_count);
    hash = hash_colours(hash, &r->colours);
    /* One file can have many paths, so its name counts only if it holds more than a path. */
    if (strcmp(r->open_name, r->name) != 0)
        hash = hash_text(hash, r->open_name);
    return hash;
}

bool raster_cache_path(const raster *r, GDALDatasetH dataset, const char *ending,
                       char path[PATH_SIZE]) {
    /* Nothing says when a remote file changes. */
    char folder[PATH_SIZE];
    if (r->remote || !user_cache_folder(folder) || !path_is_writable(folder))
        return false;
    uint64_t files;
    if (!hash_raster_files(&r->host, dataset, r->name, &files)) {
        host_log(&r->host, TRL_LOG_NOTE,
                 "%s: nothing would show a change to the files that it draws on, so it is not "
                 "cached; a VRT of plain files would be",
                 r->name);
        return false;
    }
    uint64_t key = hash_pair(hash_settings(r), files);
    return snprintf(path, PATH_SIZE, "%s/%016llx%s", folder, (unsigned long long)key, ending) <
           PATH_SIZE;
}
