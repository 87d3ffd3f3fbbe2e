#include "surface/palette.h"

#include <string.h>

#define FIRST_FREE (PAINT_OF_LAND_WATER + 1)
_Static_assert(FIRST_FREE + TRL_MAX_PAINTS == PAINTS, "a texel has room for no more");

const uint8_t *paint_own_colour(uint32_t kind) {
    static const uint8_t colours[][4] = {
        [PAINT_PLAIN] = {224, 48, 32, 255}, [PAINT_PAVED] = {108, 105, 100, 255},
        [PAINT_MARKED] = {96, 94, 92, 255}, [PAINT_DIRT] = {140, 124, 100, 255},
        [PAINT_RAILS] = {104, 96, 88, 255}, [PAINT_LAKE] = {14, 42, 50, 255},
        [PAINT_RIVER] = {34, 58, 56, 255}};
    return colours[kind];
}

static void pack(uint32_t kind, const uint8_t colour[4], double half_width, uint32_t words[2]) {
    const uint8_t *c = colour[3] ? colour : paint_own_colour(kind);
    words[0] = c[0] | (uint32_t)c[1] << 8 | (uint32_t)c[2] << 16 | (uint32_t)c[3] << 24;
    float width = (float)half_width;
    memcpy(&words[1], &width, sizeof width);
    words[1] = (words[1] & ~PAINT_KIND_MASK) | kind;
}

void palette_init(palette *p) {
    pack(PAINT_LAKE, paint_own_colour(PAINT_LAKE), 0, p->paints[PAINT_OF_LAND_WATER]);
}

void palette_free(const trl_host *host, palette *p) {
    map_free(host, &p->numbers);
}

trl_status palette_find(const trl_host *host, palette *p, uint32_t kind, const uint8_t colour[4],
                        double half_width, uint16_t *number, trl_error *error) {
    uint32_t words[2];
    pack(kind, colour, half_width, words);
    uint64_t key = (uint64_t)words[1] << 32 | words[0];
    *number = (uint16_t)(uintptr_t)map_get(&p->numbers, key);
    if (*number)
        return TRL_OK;
    if (p->count == TRL_MAX_PAINTS)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "a world takes at most %d paints that differ in colour, width or surface",
                    TRL_MAX_PAINTS);
    *number = (uint16_t)(FIRST_FREE + p->count);
    if (!map_put(host, &p->numbers, key, number_as_pointer(*number)))
        return FAIL_MEMORY(error);
    memcpy(p->paints[*number], words, sizeof words);
    p->count++;
    return TRL_OK;
}
