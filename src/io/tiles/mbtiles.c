/* Tiles in an MBTiles archive, which is an SQLite database. Its rows run north. */
#include "base/maths.h"
#include "io/tiles/store.h"

#include <sqlite3.h>
#include <string.h>

/* A table may be a view that never ends, so a query gets only so many millions of steps. */
#define STEPS_PER_CHECK 1000000
#define CHECKS_FOR_A_TILE 200
#define CHECKS_FOR_A_SURVEY 1000

/* clang-format off */
#define SQLITE_FUNCTIONS(F) \
    F(sqlite3_open_v2) F(sqlite3_close) F(sqlite3_prepare_v2) F(sqlite3_bind_int64) \
    F(sqlite3_step) F(sqlite3_finalize) F(sqlite3_column_int64) F(sqlite3_column_blob) \
    F(sqlite3_column_bytes) F(sqlite3_column_text) F(sqlite3_column_type) F(sqlite3_errmsg) \
    F(sqlite3_progress_handler) F(sqlite3_limit)
/* clang-format on */

static struct { SQLITE_FUNCTIONS(LIBRARY_POINTER) } sqlite;
static const char *const function_names[] = {SQLITE_FUNCTIONS(LIBRARY_NAME) NULL};
static shared_library library = {.file = SQLITE_LIBRARY,
                                 .purpose = "MBTiles archives",
                                 .remedy = "SQLite (on Debian, libsqlite3-0)",
                                 .function_names = function_names,
                                 .functions = &sqlite};

typedef struct archive {
    system_mutex lock; /* for the rest */
    sqlite3 *database;
    int checks_left;
} archive;

static int is_overdue(void *user) {
    return --((archive *)user)->checks_left < 0;
}

/* Sets `row` to the statement at its first row, to be finalised; or to NULL if there is none. The
 * query may use the numbers ?1 to ?3. */
static trl_status first_row(archive *a, const char *query, tile_address numbers, sqlite3_stmt **row,
                            trl_error *error) {
    int outcome = sqlite.sqlite3_prepare_v2(a->database, query, -1, row, NULL);
    if (outcome == SQLITE_OK) {
        sqlite.sqlite3_bind_int64(*row, 1, numbers.z);
        sqlite.sqlite3_bind_int64(*row, 2, numbers.x);
        sqlite.sqlite3_bind_int64(*row, 3, numbers.y);
        outcome = sqlite.sqlite3_step(*row);
    }
    if (outcome == SQLITE_ROW)
        return TRL_OK;
    trl_status status = outcome == SQLITE_DONE ? TRL_OK
                                               : FAIL(error, TRL_ERROR_FORMAT,
                                                      "it is damaged, or no MBTiles archive: %s",
                                                      sqlite.sqlite3_errmsg(a->database));
    sqlite.sqlite3_finalize(*row);
    *row = NULL;
    return status;
}

/* The bytes stay NULL if there is no such tile. */
static trl_status copy_tile(const tile_store *store, tile_address at, file_bytes *contents,
                            trl_error *error) {
    archive *a = store->own;
    a->checks_left = CHECKS_FOR_A_TILE;
    at.y = (1u << at.z) - 1 - at.y;
    sqlite3_stmt *row;
    TRY(first_row(
        a,
        "SELECT tile_data FROM tiles WHERE zoom_level = ?1 AND tile_column = ?2 AND tile_row = ?3",
        at, &row, error));
    if (!row)
        return TRL_OK;
    const void *blob = sqlite.sqlite3_column_blob(row, 0);
    contents->size = (size_t)sqlite.sqlite3_column_bytes(row, 0);
    contents->bytes = NEW(store->host, uint8_t, contents->size + 1);
    if (contents->bytes && blob)
        memcpy(contents->bytes, blob, contents->size);
    sqlite.sqlite3_finalize(row);
    return contents->bytes ? TRL_OK : FAIL_MEMORY(error);
}

static trl_status fetch(const tile_store *store, tile_address at, tile_taker to, trl_error *error) {
    archive *a = store->own;
    file_bytes contents = {0};
    mutex_lock(&a->lock);
    trl_status status = copy_tile(store, at, &contents, error);
    mutex_unlock(&a->lock);
    if (contents.bytes)
        status = to.take(to.user, &contents, error);
    host_free(store->host, contents.bytes);
    return status;
}

/* Of the first row's columns. They are -1 where there is no such number. */
static trl_status read_numbers(archive *a, const char *query, uint32_t zoom, int count,
                               int64_t *numbers, trl_error *error) {
    sqlite3_stmt *row;
    TRY(first_row(a, query, (tile_address){zoom, 0, 0}, &row, error));
    for (int k = 0; k < count; k++)
        numbers[k] = row && sqlite.sqlite3_column_type(row, k) != SQLITE_NULL
                         ? sqlite.sqlite3_column_int64(row, k)
                         : -1;
    sqlite.sqlite3_finalize(row);
    return TRL_OK;
}

static trl_status include_tile(int64_t zoom, const int64_t column_and_row[2], map_area *area,
                               tile_address *at, trl_error *error) {
    int64_t side = (int64_t)1 << zoom;
    if (MIN(column_and_row[0], column_and_row[1]) < 0 ||
        MAX(column_and_row[0], column_and_row[1]) >= side)
        return FAIL(error, TRL_ERROR_FORMAT, "it has tiles outside the map at zoom %d", (int)zoom);
    *at = (tile_address){(uint32_t)zoom, (uint32_t)column_and_row[0],
                         (uint32_t)(side - 1 - column_and_row[1])};
    area_include(area, *at);
    return TRL_OK;
}

static trl_status include_zoom(archive *a, uint32_t zoom, map_area *area, trl_error *error) {
    int64_t corners[4];
    tile_address at;
    TRY(read_numbers(a,
                     "SELECT min(tile_column), min(tile_row), max(tile_column), max(tile_row) FROM "
                     "tiles WHERE zoom_level = ?1",
                     zoom, 4, corners, error));
    TRY(include_tile(zoom, corners, area, &at, error));
    return include_tile(zoom, corners + 2, area, &at, error);
}

static trl_status survey(tile_store *store, archive *a, trl_error *error) {
    int64_t zooms[2];
    int64_t first[2];
    TRY(read_numbers(
        a, "SELECT (SELECT min(zoom_level) FROM tiles), (SELECT max(zoom_level) FROM tiles)", 0, 2,
        zooms, error));
    if (zooms[0] < 0 || zooms[0] > zooms[1] || zooms[1] > MAX_ZOOM)
        return FAIL(error, TRL_ERROR_FORMAT, "it has no tiles, or some past zoom %u", MAX_ZOOM);
    store->min_zoom = (uint32_t)zooms[0];
    store->max_zoom = (uint32_t)zooms[1];
    TRY(include_zoom(a, store->max_zoom, &store->finest, error));
    store->area = store->finest;
    TRY(include_zoom(a, store->min_zoom, &store->area, error));
    TRY(read_numbers(a, "SELECT tile_column, tile_row FROM tiles WHERE zoom_level = ?1",
                     store->max_zoom, 2, first, error));
    TRY(include_tile(store->max_zoom, first, &store->area, &store->one, error));

    sqlite3_stmt *row;
    first_row(a, "SELECT value FROM metadata WHERE name = 'attribution'", store->one, &row, NULL);
    store_set_credit(store, row ? (const char *)sqlite.sqlite3_column_text(row, 0) : NULL);
    sqlite.sqlite3_finalize(row);
    return TRL_OK;
}

static void close_archive(tile_store *store) {
    archive *a = store->own;
    sqlite.sqlite3_close(a->database);
    mutex_destroy(&a->lock);
    host_free(store->host, a);
}

trl_status mbtiles_open(tile_store *store, const char *file, trl_error *error) {
    TRY(library_load(&library, error));
    archive *a = NEW(store->host, archive, 1);
    if (!a)
        return FAIL_MEMORY(error);
    *store = (tile_store){.host = store->host,
                          .format = "MBTiles",
                          .area = NO_AREA,
                          .finest = NO_AREA,
                          .own = a,
                          .fetch = fetch,
                          .close = close_archive};
    /* SQLite would take a name that begins with "file:" for a URI. */
    char path[PATH_SIZE + 2];
    snprintf(path, sizeof path, "%s%s", path_is_absolute(file) ? "" : "./", file);
    if (sqlite.sqlite3_open_v2(path, &a->database, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK)
        return FAIL(error, TRL_ERROR_FILE, "%s", sqlite.sqlite3_errmsg(a->database));
    sqlite.sqlite3_limit(a->database, SQLITE_LIMIT_LENGTH, (int)MAX_TILE_BYTES);
    sqlite.sqlite3_progress_handler(a->database, STEPS_PER_CHECK, is_overdue, a);
    a->checks_left = CHECKS_FOR_A_SURVEY;
    return survey(store, a, error);
}
