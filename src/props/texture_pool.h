/* Textures that are made apart from the pool, on any thread, and then handed to it. Each has a
 * name, so that whoever would make one again need not. */
#ifndef PROPS_TEXTURE_POOL_H
#define PROPS_TEXTURE_POOL_H

#include <terrella/pools.h>

typedef struct texture {
    uint8_t *pixels; /* every level, the largest first. Its maker frees what no pool took */
    uint32_t side, users;
    uint64_t name; /* such as a hash of what it was made from */
} texture;

/* The slot of the texture with that name, or 0. */
size_t texture_pool_find(const trl_texture_pool *pool, uint64_t name);

/* As trl_texture_pool_append would make it, but for the name, which is left as it is. */
trl_status texture_make(const trl_texture_pool *pool, const trl_image *image, trl_texture_kind kind,
                        float alpha_cutoff, texture *made, trl_error *error);

/* The same for data that is written in place: start, fill in the first level, which is zeroed, and
 * finish, which names it by its pixels if it has no name. `side` is a power of two. Starting is
 * false when out of memory. */
bool data_texture_start(const trl_texture_pool *pool, uint32_t side, texture *made);
void data_texture_finish(texture *made);

/* Shares the texture of that name if there is one, and else takes the pixels out of `made`. */
trl_status texture_pool_take(trl_texture_pool *pool, texture *made, size_t *slot, trl_error *error);

#endif
