/* PMTiles archives: their header, their directories, and the tiles that those lead to. */
#include "fuzz.h"

#include "io/tiles/store.h"

#include <string.h>

static trl_status take(void *user, const file_bytes *contents, trl_error *error) {
    (void)error;
    REQUIRE(contents->size <= MAX_TILE_BYTES);
    for (size_t k = 0; k < contents->size; k++)
        *(uint8_t *)user ^= contents->bytes[k];
    return TRL_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const trl_host host;
    tile_store store = {.host = &host};
    trl_error error;
    if (pmtiles_open(&store, fuzz_file("map.pmtiles", bytes, size), &error) == TRL_OK) {
        REQUIRE(store.min_zoom <= store.max_zoom && store.max_zoom <= MAX_ZOOM);
        const tile_address asked[] = {store.one, {0, 0, 0}, {1, 0, 1}, {2, 3, 1}};
        uint8_t sum = 0;
        for (size_t k = 0; k < COUNT_OF(asked); k++)
            store.fetch(&store, asked[k], (tile_taker){take, &sum}, &error);
    } else {
        REQUIRE(*error.message);
    }
    if (store.close)
        store.close(&store);
    return 0;
}
