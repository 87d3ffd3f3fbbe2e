/* Textures that are known by a name, so that whoever would make one again need not. */
#ifndef PROPS_TEXTURE_POOL_H
#define PROPS_TEXTURE_POOL_H

#include <terrella/pools.h>

/* The slot of the texture with that name, or 0. */
size_t texture_pool_find(const trl_texture_pool *pool, uint64_t name);

/* As trl_texture_pool_append, whose textures are named by their pixels. If the pool has the name,
 * the image is not looked at. */
trl_status texture_pool_append_named(trl_texture_pool *pool, uint64_t name, const trl_image *image,
                                     trl_texture_kind kind, float alpha_cutoff, size_t *slot,
                                     trl_error *error);

#endif
