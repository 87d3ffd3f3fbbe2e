#include "io/datasets/masks.h"

#include "base/maths.h"

#include <terrella/vulkan.h>

#include <string.h>

#define ID_WORDS ((size_t)3)

static int compare_runs(const void *first, const void *second) {
    const mask_run *a = first;
    const mask_run *b = second;
    if (a->layer != b->layer)
        return COMPARE(a->layer, b->layer);
    if (a->id != b->id)
        return COMPARE(a->id, b->id);
    return a->x != b->x ? COMPARE(a->x, b->x) : COMPARE(a->y, b->y);
}

static bool has_class(const trl_world *world, uint32_t first_word) {
    if (first_word < TRL_ID_FIRST_LAYER)
        return false;
    uint32_t number = trl_world_class_of(world, first_word - TRL_ID_FIRST_LAYER);
    return number != TRL_CLASS_PROP && number != TRL_CLASS_SKY;
}

bool masks_find(const trl_host *host, const trl_world *world, const trl_boxes_image *image,
                mask_runs *runs) {
    size_t row_words = ID_WORDS * image->width;
    uint32_t last_word = TRL_ID_SKY;
    bool is_wanted = false;
    runs->count = 0;
    for (uint32_t x = 0; x < image->width; x++) {
        const uint32_t *column = image->ids + ID_WORDS * x;
        for (uint32_t y = 0, end; y < image->height; y = end) {
            const uint32_t *ids = column + y * row_words;
            end = y + 1;
            while (end < image->height &&
                   memcmp(column + end * row_words, ids, ID_WORDS * sizeof *ids) == 0)
                end++;
            if (ids[0] != last_word)
                is_wanted = has_class(world, ids[0]);
            last_word = ids[0];
            mask_run run = {(uint64_t)ids[2] << 32 | ids[1], ids[0] - TRL_ID_FIRST_LAYER, x, y,
                            end - y};
            if (is_wanted && !ARRAY_PUSH(host, runs, run))
                return false;
        }
    }
    ARRAY_SORT(runs, compare_runs);
    return true;
}

mask mask_at(const mask_runs *runs, size_t first) {
    const mask_run *start = &runs->items[first];
    mask m = {.runs = start, .left = start->x, .top = start->y};
    uint32_t bottom = 0;
    for (; first + m.count < runs->count; m.count++) {
        const mask_run *run = &start[m.count];
        if (run->layer != start->layer || run->id != start->id)
            break;
        m.top = MIN(m.top, run->y);
        bottom = MAX(bottom, run->y + run->length);
        m.width = run->x + 1 - m.left;
        m.area += run->length;
    }
    m.height = bottom - m.top;
    return m;
}
