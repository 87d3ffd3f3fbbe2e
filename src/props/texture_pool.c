/* Square textures with their mipmaps. Alpha keeps its coverage as in Castano, "Computing Alpha
 * Mipmaps", 2010. */
#include "props/texture_pool.h"

#include "base/colour.h"
#include "base/host.h"
#include "base/maths.h"

#include <string.h>

#define SMALLEST_SIDE 4

struct trl_texture_pool {
    trl_host host;
    ARRAY(texture) textures;
    uint64_t revision;
    srgb_tables srgb;
};

typedef struct filter {
    const srgb_tables *srgb; /* NULL for data */
    bool by_alpha;           /* colours count as much as they show */
} filter;

/* Averages a box of the source, at least a texel wide, which makes enlarging bilinear. */
static void average(const filter *f, const trl_image *from, const float low[2], const float high[2],
                    uint8_t *to) {
    float sum[3] = {0}, total = 0, alpha = 0, area = 0;
    for (uint32_t y = (uint32_t)MAX(low[1], 0); (float)y < high[1] && y < from->height; y++) {
        float tall = MIN(high[1], (float)y + 1) - MAX(low[1], (float)y);
        for (uint32_t x = (uint32_t)MAX(low[0], 0); (float)x < high[0] && x < from->width; x++) {
            const uint8_t *p = from->pixels + 4 * ((size_t)y * from->width + x);
            float share = tall * (MIN(high[0], (float)x + 1) - MAX(low[0], (float)x)),
                  weight = f->by_alpha ? share * ((float)p[3] + 0.01f) : share;
            for (int c = 0; c < 3; c++)
                sum[c] += weight * (f->srgb ? f->srgb->linear[p[c]] : (float)p[c] * (1.0f / 255));
            total += weight, area += share, alpha += share * (float)p[3];
        }
    }
    for (int c = 0; c < 3; c++)
        to[c] = f->srgb ? srgb_encode(f->srgb, sum[c] / total) : byte_from_unit(sum[c] / total);
    to[3] = byte_from_unit(alpha / (area * 255));
}

/* Data that is only halved, as most mipmaps are, needs no float. */
static void halve_data(const trl_image *from, uint8_t *to) {
    size_t row = (size_t)4 * from->width;
    for (size_t y = 0; y < from->height; y += 2) {
        const uint8_t *above = from->pixels + y * row;
        const uint8_t *below = above + row;
        for (size_t x = 0; x < row; x += 8)
            for (size_t c = x; c < x + 4; c++)
                *to++ = (uint8_t)((above[c] + above[c + 4] + below[c] + below[c + 4] + 2) / 4);
    }
}

static void resample(const filter *f, const trl_image *from, uint32_t side, uint8_t *to) {
    if (from->width == side && from->height == side) {
        memcpy(to, from->pixels, (size_t)4 * side * side);
        return;
    }
    if (from->width == 2 * side && from->height == 2 * side && !f->srgb && !f->by_alpha) {
        halve_data(from, to);
        return;
    }
    float step[2] = {(float)from->width / (float)side, (float)from->height / (float)side},
          half[2] = {MAX(step[0], 1) / 2, MAX(step[1], 1) / 2};
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++, to += 4) {
            float u = ((float)x + 0.5f) * step[0], v = ((float)y + 0.5f) * step[1];
            average(f, from, (float[]){u - half[0], v - half[1]},
                    (float[]){u + half[0], v + half[1]}, to);
        }
}

/* Clear texels take the colour of the level above, so that filtering pulls in no dark fringe. */
static void fill_clear(uint8_t *pixels, uint32_t side) {
    if (side == 1)
        return;
    uint8_t *above = pixels + (size_t)4 * side * side;
    fill_clear(above, side / 2);
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++, pixels += 4)
            if (pixels[3] < 8)
                memcpy(pixels, above + 4 * (y / 2 * (side / 2) + x / 2), 3);
}

/* The share of bilinear samples that pass the cutoff, with alpha scaled by `gain`. They follow the
 * R2 sequence, since a lattice could fall in step with a pattern in the image. */
static double coverage(const trl_image *image, double gain, float cutoff) {
    size_t width = image->width, height = image->height, samples = MIN(32 * width * height, 8192),
           passed = 0;
    uint32_t across = 0, down = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        across += 0xc13fa9a9u, down += 0x91e10da5u;
        double u = across * 0x1p-32 * image->width, v = down * 0x1p-32 * image->height, alpha[4];
        size_t x = (size_t)u, y = (size_t)v;
        size_t columns[2] = {x, x + 1 < width ? x + 1 : 0},
               rows[2] = {y, y + 1 < height ? y + 1 : 0};
        for (size_t k = 0; k < 4; k++) {
            uint8_t texel = image->pixels[4 * (rows[k / 2] * width + columns[k % 2]) + 3];
            alpha[k] = lesser(255, gain * texel);
        }
        passed += mix(mix(alpha[0], alpha[1], u - (double)x),
                      mix(alpha[2], alpha[3], u - (double)x), v - (double)y) >= cutoff * 255.0;
    }
    return (double)passed / (double)samples;
}

/* The first level too loses coverage, if it was resampled. */
static void keep_coverage(const trl_image *source, uint8_t *pixels, uint32_t side, float cutoff) {
    double wanted = coverage(source, 1, cutoff);
    for (; side; pixels += (size_t)4 * side * side, side /= 2) {
        trl_image level = {pixels, side, side};
        if (coverage(&level, 1, cutoff) == wanted)
            continue;
        double low = -3, high = 5;
        for (int round = 0; round < 11; round++)
            *(coverage(&level, exp2((low + high) / 2), cutoff) < wanted ? &low : &high) =
                (low + high) / 2;
        double gain = exp2(high);
        for (size_t k = 0; k < (size_t)side * side; k++)
            pixels[4 * k + 3] = (uint8_t)lesser(255, pixels[4 * k + 3] * gain + 0.5);
    }
}

static uint64_t hash_source(const trl_image *image, trl_texture_kind kind, float alpha_cutoff) {
    uint64_t hash = hash_pair(hash_pair(image->width, image->height),
                              (uint64_t)kind << 32 | (uint32_t)(clamp(alpha_cutoff, 0, 2) * 1e6));
    /* In several chains, which a processor works on at once. */
    uint64_t chains[4] = {0};
    size_t bytes = (size_t)4 * image->width * image->height;
    for (size_t at = 0; at < bytes; at += sizeof chains) {
        uint64_t words[COUNT_OF(chains)] = {0};
        if (bytes - at >= sizeof words)
            memcpy(words, image->pixels + at, sizeof words);
        else
            memcpy(words, image->pixels + at, bytes - at);
        for (size_t k = 0; k < COUNT_OF(chains); k++)
            chains[k] = hash64(chains[k] + words[k] + 1);
    }
    for (size_t k = 0; k < COUNT_OF(chains); k++)
        hash = hash_pair(hash, chains[k]);
    return hash;
}

static trl_status check_image(const trl_image *image, trl_error *error) {
    if (!image || !image->pixels || !image->width || !image->height)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the texture has no pixels");
    if (image->width > TRL_MAX_TEXTURE_IMAGE_SIDE || image->height > TRL_MAX_TEXTURE_IMAGE_SIDE)
        return FAIL(error, TRL_ERROR_LIMIT, "the texture is %ux%u; the limit is %d a side",
                    image->width, image->height, TRL_MAX_TEXTURE_IMAGE_SIDE);
    return TRL_OK;
}

size_t texture_pool_find(const trl_texture_pool *pool, uint64_t name) {
    for (size_t k = 1; k < pool->textures.count; k++)
        if (pool->textures.items[k].users && pool->textures.items[k].name == name)
            return k;
    return 0;
}

static bool allocate_levels(const trl_texture_pool *pool, uint32_t side, texture *made) {
    made->side = side;
    made->pixels = host_resize(&pool->host, NULL, (size_t)side * side * 4 / 3 + 1, 4);
    return made->pixels != NULL;
}

/* Fills in the levels from the one of that side on, each from the one before. */
static void resample_levels(const filter *f, trl_image from, uint32_t side, uint8_t *to) {
    for (; side; side /= 2) {
        resample(f, &from, side, to);
        from = (trl_image){to, side, side};
        to += (size_t)4 * side * side;
    }
}

trl_status texture_make(const trl_texture_pool *pool, const trl_image *image, trl_texture_kind kind,
                        float alpha_cutoff, texture *made, trl_error *error) {
    uint32_t side = SMALLEST_SIDE;
    while (side < TRL_MAX_TEXTURE_SIDE && side * 5 / 4 < MAX(image->width, image->height))
        side *= 2;
    if (!allocate_levels(pool, side, made))
        return FAIL_MEMORY(error);
    filter f = {kind == TRL_TEXTURE_COLOUR ? &pool->srgb : NULL, alpha_cutoff > 0};
    resample_levels(&f, *image, side, made->pixels);
    if (f.by_alpha) {
        fill_clear(made->pixels, side);
        keep_coverage(image, made->pixels, side, alpha_cutoff);
    }
    return TRL_OK;
}

bool data_texture_start(const trl_texture_pool *pool, uint32_t side, texture *made) {
    if (!allocate_levels(pool, side, made))
        return false;
    memset(made->pixels, 0, (size_t)4 * side * side);
    return true;
}

void data_texture_finish(texture *made) {
    trl_image first = {made->pixels, made->side, made->side};
    uint8_t *second = made->pixels + (size_t)4 * made->side * made->side;
    if (!made->name)
        made->name = hash_source(&first, TRL_TEXTURE_DATA, 0);
    resample_levels(&(filter){0}, first, made->side / 2, second);
}

trl_status texture_pool_take(trl_texture_pool *pool, texture *made, size_t *slot,
                             trl_error *error) {
    size_t found = texture_pool_find(pool, made->name);
    if (found) {
        pool->textures.items[found].users++;
        *slot = found;
        return TRL_OK;
    }
    size_t free_slot = 0;
    while (free_slot < pool->textures.count && pool->textures.items[free_slot].pixels)
        free_slot++;
    if (!ARRAY_RESERVE(&pool->host, &pool->textures, free_slot + 1))
        return FAIL_MEMORY(error);
    made->users = 1;
    pool->textures.items[free_slot] = *made;
    made->pixels = NULL;
    pool->textures.count = MAX(pool->textures.count, free_slot + 1);
    pool->revision++;
    *slot = free_slot;
    return TRL_OK;
}

trl_status trl_texture_pool_append(trl_texture_pool *pool, const trl_image *image,
                                   trl_texture_kind kind, float alpha_cutoff, size_t *slot,
                                   trl_error *error) {
    TRY(check_image(image, error));
    texture made = {.name = hash_source(image, kind, alpha_cutoff)};
    if (!texture_pool_find(pool, made.name))
        TRY(texture_make(pool, image, kind, alpha_cutoff, &made, error));
    trl_status status = texture_pool_take(pool, &made, slot, error);
    host_free(&pool->host, made.pixels);
    return status;
}

trl_status trl_texture_pool_create(const trl_host *host, trl_texture_pool **pool,
                                   trl_error *error) {
    trl_host own;
    TRY(DESC_READ(trl_host, &own, host, error));
    trl_texture_pool *made = NEW(&own, trl_texture_pool, 1);
    if (!made)
        return FAIL_MEMORY(error);
    made->host = own;
    srgb_tables_fill(&made->srgb);
    size_t slot;
    trl_status status =
        trl_texture_pool_append(made, &(trl_image){(const uint8_t[]){255, 255, 255, 255}, 1, 1},
                                TRL_TEXTURE_COLOUR, 0, &slot, error);
    if (status == TRL_OK)
        *pool = made;
    else
        trl_texture_pool_destroy(made);
    return status;
}

void trl_texture_pool_destroy(trl_texture_pool *pool) {
    if (!pool)
        return;
    trl_host host = pool->host;
    for (size_t k = 0; k < pool->textures.count; k++)
        host_free(&host, pool->textures.items[k].pixels);
    ARRAY_FREE(&host, &pool->textures);
    host_free(&host, pool);
}

trl_status trl_texture_pool_remove(trl_texture_pool *pool, size_t slot, trl_error *error) {
    if (!slot || !trl_texture_pool_level(pool, slot, 0).pixels)
        return FAIL(error, TRL_ERROR_HANDLE, "texture slot %zu holds nothing that can be removed",
                    slot);
    if (--pool->textures.items[slot].users)
        return TRL_OK;
    host_free(&pool->host, pool->textures.items[slot].pixels);
    pool->textures.items[slot] = (texture){0};
    pool->revision++;
    return TRL_OK;
}

size_t trl_texture_pool_slots(const trl_texture_pool *pool) {
    return pool->textures.count;
}

trl_image trl_texture_pool_level(const trl_texture_pool *pool, size_t slot, uint32_t level) {
    if (slot >= pool->textures.count)
        return (trl_image){0};
    texture t = pool->textures.items[slot];
    for (; level && t.side; level--, t.side /= 2)
        t.pixels += (size_t)4 * t.side * t.side;
    return (trl_image){t.side ? t.pixels : NULL, t.side, t.side};
}

uint64_t trl_texture_pool_revision(const trl_texture_pool *pool) {
    return pool->revision;
}
