/* Tiles in a PMTiles archive of version 3, which is a file or a URL. Its directories list them by
 * their numbers along a Hilbert curve. */
#include "base/maths.h"
#include "io/common/json_fields.h"
#include "io/tiles/web.h"

#include <string.h>

#define HEADER_BYTES 127
#define MAGIC "PMTiles\3"
#define MAX_DIRECTORY_BYTES (16 * MEBIBYTE)
#define MAX_DEPTH 4
#define KEPT_DIRECTORIES 16

/* Offsets in the header. */
enum {
    AT_SECTIONS = 8,
    AT_PACKING = 97,
    AT_TILE_PACKING = 98,
    AT_TILE_TYPE = 99,
    AT_ZOOMS = 100,
    AT_BOUNDS = 102
};
enum { PACKED_NOT = 1, PACKED_GZIP = 2 };
enum { TYPE_VECTOR = 1 };
enum { ROOT, METADATA, LEAVES, TILES, SECTIONS };

typedef struct span {
    uint64_t offset, size;
} span;

typedef struct entry {
    uint64_t number;
    uint64_t run; /* of tiles that are alike; 0 if it leads to another directory */
    span bytes;
} entry;

typedef struct directory {
    uint64_t offset; /* in the file */
    entry *entries;
    size_t count;
} directory;

typedef struct archive {
    const trl_host *host;
    FILE *file; /* or else the next two */
    char url[PATH_SIZE];
    web_client client;
    span sections[SECTIONS];
    uint8_t packing, tile_packing;

    system_mutex lock;                /* for the rest */
    directory kept[KEPT_DIRECTORIES]; /* the last that was used comes first */
} archive;

static trl_status fail_damaged(const char *part, trl_error *error) {
    return FAIL(error, TRL_ERROR_FORMAT, "%s is damaged, or the file is truncated", part);
}

static trl_status take_range(void *user, const file_bytes *contents, trl_error *error) {
    file_bytes *to = user;
    if (contents->size != to->size)
        return fail_damaged("a part of it", error);
    memcpy(to->bytes, contents->bytes, to->size);
    to->size = 0;
    return TRL_OK;
}

static trl_status read_span(archive *a, span where, uint8_t *bytes, trl_error *error) {
    if (a->file)
        return file_read_at(a->file, where.offset, bytes, where.size)
                   ? fail_damaged("a part of it", error)
                   : TRL_OK;
    file_bytes wanted = {bytes, where.size};
    TRY(web_get(&a->client, &(web_request){a->url, where.offset, where.size, {take_range, &wanted}},
                error));
    return wanted.size ? FAIL(error, TRL_ERROR_FILE, "the server has no such file") : TRL_OK;
}

/* `where` is within the section. Free the bytes with the host. */
static trl_status read_part(archive *a, int section, span where, file_bytes *contents,
                            trl_error *error) {
    span whole = a->sections[section];
    size_t limit = section == TILES ? MAX_TILE_BYTES : MAX_DIRECTORY_BYTES;
    if (!where.size || where.size > MIN(limit, whole.size) ||
        where.offset > whole.size - where.size)
        return fail_damaged("a directory", error);
    file_bytes packed = {NEW(a->host, uint8_t, where.size + 1), where.size};
    if (!packed.bytes)
        return FAIL_MEMORY(error);
    trl_status status =
        read_span(a, (span){whole.offset + where.offset, where.size}, packed.bytes, error);
    if (status == TRL_OK && (section == TILES ? a->tile_packing : a->packing) != PACKED_GZIP) {
        *contents = packed;
        return TRL_OK;
    }
    if (status == TRL_OK)
        status = gunzip(a->host, &packed, limit, contents, error);
    host_free(a->host, packed.bytes);
    return status;
}

/* ---- Directories ---- */

typedef struct varints {
    const uint8_t *next, *end;
    bool failed;
} varints;

static uint64_t next_varint(varints *v) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && v->next < v->end; shift += 7) {
        value |= (uint64_t)(*v->next & 0x7f) << shift;
        if (*v->next++ < 0x80)
            return value;
    }
    v->failed = true;
    return 0;
}

/* It holds a count, and then a column for each field. */
static trl_status parse_directory(const trl_host *host, const file_bytes *contents, directory *d,
                                  trl_error *error) {
    const size_t fields = 4;
    varints v = {contents->bytes, contents->bytes + contents->size, false};
    uint64_t count = next_varint(&v);
    if (!count || count > contents->size / fields)
        return fail_damaged("a directory", error);
    entry *e = NEW(host, entry, count);
    if (!e)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < count; k++)
        e[k].number = (k ? e[k - 1].number : 0) + next_varint(&v);
    for (size_t k = 0; k < count; k++)
        e[k].run = next_varint(&v);
    for (size_t k = 0; k < count; k++)
        e[k].bytes.size = next_varint(&v);
    for (size_t k = 0; k < count; k++) {
        uint64_t stated = next_varint(&v);
        e[k].bytes.offset = !stated && k ? e[k - 1].bytes.offset + e[k - 1].bytes.size : stated - 1;
    }
    if (v.failed) {
        host_free(host, e);
        return fail_damaged("a directory", error);
    }
    d->entries = e;
    d->count = count;
    return TRL_OK;
}

/* Puts it first among those that are kept. */
static trl_status load_directory(archive *a, int section, span where, trl_error *error) {
    directory found = {.offset = a->sections[section].offset + where.offset};
    size_t k = 0;
    while (k + 1 < KEPT_DIRECTORIES && a->kept[k].offset != found.offset)
        k++;
    if (a->kept[k].offset == found.offset && a->kept[k].entries) {
        found = a->kept[k];
    } else {
        file_bytes contents;
        TRY(read_part(a, section, where, &contents, error));
        trl_status status = parse_directory(a->host, &contents, &found, error);
        host_free(a->host, contents.bytes);
        TRY(status);
        host_free(a->host, a->kept[k].entries);
    }
    memmove(a->kept + 1, a->kept, k * sizeof found);
    a->kept[0] = found;
    return TRL_OK;
}

/* The last entry that starts at or before a number; its run is 0 if there is none. */
static trl_status find_entry(archive *a, uint64_t number, entry *found, trl_error *error) {
    span where = {0, a->sections[ROOT].size};
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        TRY(load_directory(a, depth ? LEAVES : ROOT, where, error));
        const directory *d = a->kept;
        size_t after = 0;
        for (size_t end = d->count; after < end;) {
            size_t middle = (after + end) / 2;
            if (d->entries[middle].number <= number)
                after = middle + 1;
            else
                end = middle;
        }
        *found = after ? d->entries[after - 1] : (entry){0};
        if (!after || found->run)
            return TRL_OK;
        where = found->bytes;
    }
    return fail_damaged("a directory", error);
}

/* ---- Tiles ---- */

static uint64_t tiles_before_zoom(uint32_t zoom) {
    return (((uint64_t)1 << 2 * zoom) - 1) / 3;
}

/* Turns a quarter of a square, so that the curve runs through it as through the whole. */
static void turn_quarter(uint32_t side, uint32_t right, uint32_t down, tile_address *at) {
    if (!down)
        *at = right ? (tile_address){at->z, side - 1 - at->y, side - 1 - at->x}
                    : (tile_address){at->z, at->y, at->x};
}

static uint64_t number_of(tile_address at) {
    uint64_t number = tiles_before_zoom(at.z);
    for (uint32_t side = (1u << at.z) / 2; side; side /= 2) {
        uint32_t right = (at.x & side) != 0;
        uint32_t down = (at.y & side) != 0;
        number += (uint64_t)side * side * (3 * right ^ down);
        at = (tile_address){at.z, at.x % side, at.y % side};
        turn_quarter(side, right, down, &at);
    }
    return number;
}

static tile_address address_of(uint64_t number) {
    tile_address at = {0};
    while (at.z < MAX_ZOOM && number >= tiles_before_zoom(at.z + 1))
        at.z++;
    number -= tiles_before_zoom(at.z);
    for (uint32_t side = 1; side < 1u << at.z; side *= 2, number /= 4) {
        uint32_t right = number / 2 % 2;
        uint32_t down = (number ^ right) % 2;
        turn_quarter(side, right, down, &at);
        at = (tile_address){at.z, at.x + side * right, at.y + side * down};
    }
    return at;
}

static trl_status fetch(const tile_store *store, tile_address at, tile_taker to, trl_error *error) {
    archive *a = store->own;
    uint64_t number = number_of(at);
    entry found;
    mutex_lock(&a->lock);
    trl_status status = find_entry(a, number, &found, error);
    mutex_unlock(&a->lock);
    if (status != TRL_OK || number - found.number >= found.run)
        return status;
    file_bytes contents;
    TRY(read_part(a, TILES, found.bytes, &contents, error));
    status = to.take(to.user, &contents, error);
    host_free(a->host, contents.bytes);
    return status;
}

/* ---- Opening ---- */

static trl_status read_header(tile_store *store, archive *a, trl_error *error) {
    uint8_t header[HEADER_BYTES];
    TRY(read_span(a, (span){0, sizeof header}, header, error));
    if (memcmp(header, MAGIC, strlen(MAGIC)) != 0)
        return FAIL(error, TRL_ERROR_FORMAT, "it is no PMTiles archive of version 3");
    if (header[AT_TILE_TYPE] == TYPE_VECTOR)
        return FAIL(error, TRL_ERROR_FORMAT, "it holds vector tiles, and only pictures are read");
    a->packing = header[AT_PACKING];
    a->tile_packing = header[AT_TILE_PACKING];
    if (a->packing > PACKED_GZIP || a->tile_packing > PACKED_GZIP)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is packed with Brotli or Zstandard, and only gzip is read");
    memcpy(a->sections, header + AT_SECTIONS, sizeof a->sections);
    store->min_zoom = header[AT_ZOOMS];
    store->max_zoom = header[AT_ZOOMS + 1];
    bool is_sound = store->min_zoom <= store->max_zoom && store->max_zoom <= MAX_ZOOM;
    for (int k = 0; k < SECTIONS; k++)
        is_sound &= MAX(a->sections[k].offset, a->sections[k].size) < INT64_MAX / 2;
    if (!is_sound)
        return fail_damaged("its header", error);

    int32_t bounds[4]; /* west, south, east and north, in ten-millionths of a degree */
    memcpy(bounds, header + AT_BOUNDS, sizeof bounds);
    store_set_bounds(
        store, (double[]){bounds[0] * 1e-7, bounds[1] * 1e-7, bounds[2] * 1e-7, bounds[3] * 1e-7});
    return TRL_OK;
}

static trl_status read_credit(tile_store *store, archive *a, trl_error *error) {
    if (!a->sections[METADATA].size)
        return TRL_OK;
    file_bytes contents;
    TRY(read_part(a, METADATA, (span){0, a->sections[METADATA].size}, &contents, error));
    json_t *metadata = json_loadb((const char *)contents.bytes, contents.size, 0, NULL);
    store_set_credit(store, json_string_value(json_object_get(metadata, "attribution")));
    json_decref(metadata);
    host_free(a->host, contents.bytes);
    return TRL_OK;
}

static void interrupt(const tile_store *store) {
    ((archive *)store->own)->client.is_interrupted = true;
}

static void close_archive(tile_store *store) {
    archive *a = store->own;
    if (a->file)
        fclose(a->file);
    web_close(&a->client);
    for (size_t k = 0; k < KEPT_DIRECTORIES; k++)
        host_free(a->host, a->kept[k].entries);
    mutex_destroy(&a->lock);
    host_free(store->host, a);
}

trl_status pmtiles_open(tile_store *store, const char *name, trl_error *error) {
    archive *a = NEW(store->host, archive, 1);
    if (!a)
        return FAIL_MEMORY(error);
    a->host = store->host;
    *store = (tile_store){.host = store->host,
                          .format = "PMTiles",
                          .is_remote = is_remote(name),
                          .own = a,
                          .fetch = fetch,
                          .interrupt = interrupt,
                          .close = close_archive};
    uint64_t size = UINT64_MAX;
    TRY(path_copy(name, a->url, error));
    if (store->is_remote)
        TRY(web_open(&a->client, a->host, error));
    else if (!(a->file = regular_file_open(name, &size)))
        return FAIL(error, TRL_ERROR_FILE, "it cannot be read as a file");
    TRY(read_header(store, a, error));
    if (a->sections[TILES].offset + a->sections[TILES].size > size)
        return FAIL(error, TRL_ERROR_FORMAT, "it is truncated");
    entry last;
    TRY(find_entry(a, UINT64_MAX, &last, error));
    store->one = address_of(last.number);
    return read_credit(store, a, error);
}
