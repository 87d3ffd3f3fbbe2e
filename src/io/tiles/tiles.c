/* Opening a map's tiles: their store, what they hold, and where they lie. */
#include "io/tiles/tiles.h"

#include "base/maths.h"
#include "base/urls.h"
#include "io/common/json_fields.h"
#include "io/common/places.h"

#include <stdlib.h>
#include <string.h>

/* What most servers have. */
#define USUAL_SIDE 256u
#define USUAL_ZOOM_OF_HEIGHTS 15u
#define USUAL_ZOOM_OF_IMAGERY 19u

/* The ground of any planet lies between these, in metres. */
#define LOWEST_GROUND (-11500)
#define HIGHEST_GROUND 22000
/* Encoded heights seldom step by a whole unit of red between neighbours, as a picture's colours do.
 */
#define MOST_STEPS_OF_RED 0.25
#define POINTS_ALONG_EDGES 16
/* A world reads all of a source's coarsest level, so a server's has at most so many tiles a side.
 */
#define MOST_TILES_ACROSS 8

bool names_tiles(const char *name) {
    return has_bare_ending(name, ".mbtiles .pmtiles") ||
           (strstr(name, "{z}") && !path_exists(name));
}

static trl_status open_store(tile_store *store, const trl_raster_desc *desc, const char *bare_name,
                             trl_error *error) {
    bool is_url = is_remote(desc->file);
    if (is_url && !desc->allow_network)
        return FAIL(error, TRL_ERROR_FILE,
                    "it is not a local file, and the network is off; " NETWORK_ADVICE);
    if (has_ending(bare_name, ".pmtiles"))
        return pmtiles_open(store, desc->file, error);
    if (!has_ending(bare_name, ".mbtiles"))
        return is_url ? server_open(store, desc->file, error)
                      : folder_open(store, desc->file, error);
    if (is_url)
        return FAIL(error, TRL_ERROR_FILE, "an MBTiles archive must be a local file; download it");
    return mbtiles_open(store, desc->file, error);
}

static bool is_server(const tile_store *store) {
    return store->is_remote && store->max_zoom == MAX_ZOOM;
}

/* A server cannot say which tiles it has, so the user does. */
static trl_status bound_server(tile_store *store, const trl_raster_desc *desc, trl_error *error) {
    const double *bounds = desc->bounds;
    if (!is_server(store))
        return bounds ? FAIL(error, TRL_ERROR_ARGUMENT, "\"bounds\" is only for a server's tiles")
                      : TRL_OK;
    store->min_zoom = MIN(desc->min_zoom ? *desc->min_zoom : 0, MAX_ZOOM);
    if (bounds) {
        if (!(-180 <= bounds[0] && bounds[0] < bounds[2] && bounds[2] <= 180 && -90 <= bounds[1] &&
              bounds[1] < bounds[3] && bounds[3] <= 90))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "\"bounds\" must be west, south, east and north, in degrees");
        store_set_bounds(store, bounds);
    }
    const map_area *area = &store->finest;
    store->one = (tile_address){
        store->min_zoom,
        (uint32_t)ldexp(mix(area->low[0], area->high[0], 0.5), (int)store->min_zoom),
        (uint32_t)ldexp(mix(area->low[1], area->high[1], 0.5), (int)store->min_zoom)};
    return TRL_OK;
}

static bool holds_heights(const trl_image *image, height_encoding encoding) {
    size_t count = 0;
    size_t steps[2] = {0, 0}; /* of red, and of green or blue */
    for (size_t k = 1; k < (size_t)image->width * image->height; k++) {
        const uint8_t *pixel = image->pixels + CELL_BYTES * k;
        float height = height_in_colour(encoding, pixel);
        if (height < LOWEST_GROUND || height > HIGHEST_GROUND)
            return false;
        count += isnan(height) ? 0 : 1;
        const uint8_t *before = pixel - CELL_BYTES;
        steps[0] += pixel[0] != before[0];
        steps[1] += pixel[1] != before[1] || pixel[2] != before[2];
    }
    /* Of tiles that are all one colour, only the level sea is taken for heights. */
    if (!steps[1])
        return height_in_colour(encoding, image->pixels) == 0;
    return count && (double)steps[0] < MOST_STEPS_OF_RED * (double)steps[1];
}

/* A whole hemisphere in one tile is too steep to be known in that way, but has few shades of red.
 */
static bool holds_coarse_terrarium(const trl_image *image) {
    size_t jumps = 0;
    size_t count = (size_t)image->width * image->height;
    for (size_t k = 1; k < count; k++) {
        const uint8_t *pixel = image->pixels + CELL_BYTES * k;
        float height = height_in_colour(ENCODING_TERRARIUM, pixel);
        if (height < LOWEST_GROUND || height > HIGHEST_GROUND)
            return false;
        jumps += abs(pixel[1] - (pixel - CELL_BYTES)[1]) > UINT8_MAX / 2;
    }
    return jumps > count / 16;
}

static height_encoding guess_encoding(const trl_image *image) {
    if (!image->pixels)
        return ENCODING_NONE;
    if (holds_heights(image, ENCODING_TERRARIUM) || holds_coarse_terrarium(image))
        return ENCODING_TERRARIUM;
    return holds_heights(image, ENCODING_TERRAIN_RGB) ? ENCODING_TERRAIN_RGB : ENCODING_NONE;
}

static trl_status choose_encoding(tile_map *m, const trl_raster_desc *desc, bool as_found,
                                  const trl_image *first, trl_error *error) {
    static const char *const names[] = {"terrarium", "terrain-rgb", NULL};
    if (desc->use == TRL_USE_IMAGERY)
        return TRL_OK;
    if (desc->encoding) {
        unsigned chosen;
        TRY(read_choice("encoding", desc->encoding, names, &chosen, error));
        m->encoding = (height_encoding)(ENCODING_TERRARIUM + chosen);
        return TRL_OK;
    }
    m->encoding = guess_encoding(first);
    if (!m->encoding && !as_found)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "its tiles do not look like heights; if they are, set \"encoding\" to "
                    "\"terrarium\" or \"terrain-rgb\"");
    if (m->encoding)
        host_log(&m->host, TRL_LOG_NOTE,
                 "%s: its colours look like heights, so the \"encoding\" %s is assumed", m->name,
                 names[m->encoding - ENCODING_TERRARIUM]);
    return TRL_OK;
}

static trl_status look_at_first_tile(tile_map *m, const trl_raster_desc *desc, bool as_found,
                                     trl_error *error) {
    shelved_tile *tile;
    TRY(shelf_hold(&m->tiles, m->store.one, &tile, error));
    m->side = tile->image.pixels ? tile->image.width : USUAL_SIDE;
    m->side = desc->tile_size ? desc->tile_size : m->side;
    trl_status status = choose_encoding(m, desc, as_found, &tile->image, error);
    if (!tile->image.pixels)
        host_log(
            &m->host, TRL_LOG_WARNING,
            "%s: it has no tile %u/%u/%u, so it may show only from close by, or not at all; set "
            "\"bounds\" and \"min_zoom\" to say where its tiles are",
            m->name, m->store.one.z, m->store.one.x, m->store.one.y);
    shelf_let_go(&m->tiles, tile);
    return status;
}

/* The middle of an area, and how far it reaches from there. */
static double measure(const trl_body *body, const map_area *area, double middle[2]) {
    double reach = 0;
    place_of_map_point(
        (double[]){mix(area->low[0], area->high[0], 0.5), mix(area->low[1], area->high[1], 0.5)},
        middle);
    vector centre = position_at(body, middle, 0);
    for (int k = 0; k < 4 * POINTS_ALONG_EDGES; k++) {
        int step = k / 4;
        double shares[2] = {k % 2, (double)step / (POINTS_ALONG_EDGES - 1)};
        int axis = k / 2 % 2;
        double at[2];
        place_of_map_point((double[]){mix(area->low[0], area->high[0], shares[axis]),
                                      mix(area->low[1], area->high[1], shares[!axis])},
                           at);
        double chord = distance(centre, position_at(body, at, 0));
        reach = greater(reach, 2 * body->radius * asin(lesser(1, chord / (2 * body->radius))));
    }
    return area->high[0] - area->low[0] > 0.5 ? PI * body->radius : reach;
}

/* Its corners lie on whole pixels of the lowest zoom. */
static trl_status lay_out(tile_map *m, const trl_raster_desc *desc, trl_error *error) {
    const tile_store *store = &m->store;
    bool knows_zooms = !is_server(store);
    uint32_t usual = m->encoding ? USUAL_ZOOM_OF_HEIGHTS : USUAL_ZOOM_OF_IMAGERY;
    m->zoom = MIN(store->max_zoom, desc->max_zoom ? *desc->max_zoom
                                   : knows_zooms  ? MAX_ZOOM
                                                  : usual);
    uint32_t lowest = MAX(store->min_zoom, desc->min_zoom ? *desc->min_zoom : 0);
    if (lowest > m->zoom)
        return FAIL(error, TRL_ERROR_ARGUMENT, "its lowest zoom, %u, is above its highest, %u",
                    lowest, m->zoom);
    double across =
        greater(store->area.high[0] - store->area.low[0], store->area.high[1] - store->area.low[1]);
    while (is_server(store) && ldexp(across, (int)lowest) > MOST_TILES_ACROSS)
        lowest--;
    trl_source *source = &m->source;
    source->levels = m->zoom - lowest;
    double pixels = ldexp(m->side, (int)lowest);
    double sizes[2];
    for (int axis = 0; axis < 2; axis++) {
        double first = floor(store->area.low[axis] * pixels);
        m->corner[axis] = (uint64_t)first << source->levels;
        sizes[axis] = ldexp(ceil(store->area.high[axis] * pixels) - first, (int)source->levels);
    }
    if (greater(sizes[0], sizes[1]) > TRL_MAX_SOURCE_SIDE)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "at zoom %u it is over %d pixels wide; set a lower \"max_zoom\"", m->zoom,
                    TRL_MAX_SOURCE_SIDE);
    source->width = (uint32_t)sizes[0];
    source->height = (uint32_t)sizes[1];
    source->wraps = sizes[0] == ldexp(m->side, (int)m->zoom);
    source->lowers_bare_ground = m->encoding && !source->wraps;
    source->reach = 1.01 * measure(&m->body, &store->area, source->centre);
    m->reach = measure(&m->body, &store->finest, m->middle);
    source->cell_size =
        2 * PI * m->body.radius * cos(m->middle[0] * DEGREE) / ldexp(m->side, (int)m->zoom);
    return TRL_OK;
}

static trl_status check_desc(const trl_raster_desc *desc, trl_error *error) {
    if (desc->use == TRL_USE_MASK)
        return FAIL(error, TRL_ERROR_ARGUMENT, "tiles can only be elevation or imagery");
    if (desc->body && desc->body->radius == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT, "tiles lie on a globe, and this ground is flat");
    if (desc->tile_size > MAX_TILE_SIDE || (desc->max_zoom && *desc->max_zoom > MAX_ZOOM))
        return FAIL(error, TRL_ERROR_LIMIT,
                    "\"tile_size\" is at most %u, and \"max_zoom\" at most %u", MAX_TILE_SIDE,
                    MAX_ZOOM);
    if (desc->crs || desc->band || desc->unit || desc->nodata || desc->linear ||
        desc->cell_size != 0 || desc->variable || desc->bands[0] || desc->white != 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "tiles take only \"encoding\", \"scale\", \"offset\", \"min_zoom\", "
                    "\"max_zoom\", \"bounds\" and \"tile_size\"");
    return TRL_OK;
}

static void release(void *user) {
    tile_map *m = user;
    shelf_close(&m->tiles);
    if (m->store.close)
        m->store.close(&m->store);
    gdal_threads_let_go();
    trl_host host = m->host;
    host_free(&host, m);
}

static trl_status open_map(tile_map *m, const trl_raster_desc *desc, bool as_found,
                           trl_error *error) {
    TRY(check_desc(desc, error));
    m->store.host = &m->host;
    TRY(open_store(&m->store, desc, m->name, error));
    TRY(bound_server(&m->store, desc, error));
    TRY(shelf_open(&m->tiles, &m->store, error));
    TRY(look_at_first_tile(m, desc, as_found, error));
    m->source.is_ready = m->store.is_remote ? tiles_are_ready : NULL;
    return lay_out(m, desc, error);
}

trl_status tiles_open(const trl_raster_desc *desc, bool as_found, tile_map **opened,
                      trl_error *error) {
    trl_host host;
    TRY(DESC_READ(trl_host, &host, desc->host, error));
    TRY(gdal_load(error));
    tile_map *m = NEW(&host, tile_map, 1);
    if (!m)
        return FAIL_MEMORY(error);
    gdal_threads_hold();
    m->host = host;
    m->body = desc->body ? *desc->body : (trl_body){.radius = TRL_EARTH_RADIUS};
    snprintf(m->name, sizeof m->name, "%s", desc->file);
    redact_urls(m->name);
    m->source = (trl_source){.struct_size = sizeof m->source,
                             .name = m->name,
                             .user = m,
                             .read = tiles_read,
                             .release = release,
                             .locate = tiles_locate,
                             .scale = desc->scale ? *desc->scale : 1,
                             .offset = desc->offset ? *desc->offset : 0};
    trl_status status = open_map(m, desc, as_found, error);
    if (status != TRL_OK) {
        error_prefix(error, "%s", m->name);
        release(m);
        return status;
    }
    *opened = m;
    return TRL_OK;
}
