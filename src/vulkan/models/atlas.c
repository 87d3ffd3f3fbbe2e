#include "vulkan/models/atlas.h"

#include <string.h>

#define SMALLEST_PAGE 1024u
#define PAGE_WITH_NO_TEXTURES 4u /* slot 0 is always there */
#define SMALLEST_MIPMAP 2u       /* texels a side */
#define MAX_MIPMAPS 32u
#define TEXEL_BYTES 4u

/* One coordinate of a point on a Z-order curve. */
static uint32_t even_bits(uint64_t code) {
    uint32_t packed = 0;
    for (uint32_t bit = 0; bit < 16; bit++)
        packed |= (uint32_t)((code >> 2 * bit) & 1) << bit;
    return packed;
}

/* For a texture that starts `start` texels along the curve, which runs through page after page. */
static gpu_atlas_place place_at(const atlas *a, uint64_t start, uint32_t side) {
    uint64_t area = (uint64_t)a->side * a->side;
    uint64_t page = start / area;
    uint64_t code = start % area;
    float unit = 1.0f / (float)a->side;
    return (gpu_atlas_place){
        .corner = {(float)even_bits(code) * unit, (float)even_bits(code >> 1) * unit},
        .size = (float)side * unit,
        .page = (float)page};
}

/* Squares whose sides are powers of two, taken largest first, fill a Z-order curve with no gaps. */
trl_status atlas_need(atlas *a, const trl_texture_pool *textures, gpu *g, trl_error *error) {
    size_t slots = trl_texture_pool_slots(textures);
    if (!ARRAY_RESERVE(g->device.host, &a->places, slots))
        return FAIL_MEMORY(error);
    a->side = slots > 1 ? SMALLEST_PAGE : PAGE_WITH_NO_TEXTURES;
    for (size_t k = 0; k < slots; k++)
        a->side = MAX(a->side, trl_texture_pool_level(textures, k, 0).width);
    uint64_t used = 0;
    for (uint32_t side = a->side; side; side /= 2)
        for (size_t k = 0; k < slots; k++) {
            if (trl_texture_pool_level(textures, k, 0).width != side)
                continue;
            a->places.items[k] = place_at(a, used, side);
            used += (uint64_t)side * side;
        }
    image_shape shape = {.format = VK_FORMAT_R8G8B8A8_UNORM,
                         .width = a->side,
                         .height = a->side,
                         .layers = divide_up(used, MAX((uint64_t)a->side * a->side, 1)),
                         .levels = (uint32_t)ilogb(a->side),
                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    return image_need(&g->memory, &a->image, shape, error);
}

static size_t mipmap_bytes(trl_image mipmap) {
    return (size_t)TEXEL_BYTES * mipmap.width * mipmap.height;
}

/* All its mipmaps go in one copy. */
static trl_status record_texture(const atlas *a, const trl_texture_pool *textures, size_t slot,
                                 recorder *to, trl_error *error) {
    trl_image mipmaps[MAX_MIPMAPS];
    uint32_t count = 0;
    uint64_t bytes = 0;
    for (; count < MAX_MIPMAPS; count++) {
        mipmaps[count] = trl_texture_pool_level(textures, slot, count);
        if (mipmaps[count].width < SMALLEST_MIPMAP)
            break;
        bytes += mipmap_bytes(mipmaps[count]);
    }
    if (!count)
        return TRL_OK;
    staged space;
    TRY(commands_stage(&to->gpu->commands, bytes, &space, error));

    gpu_atlas_place place = a->places.items[slot];
    VkBufferImageCopy regions[MAX_MIPMAPS];
    size_t offset = 0;
    for (uint32_t level = 0; level < count; level++) {
        float side = (float)(a->side >> level);
        regions[level] = (VkBufferImageCopy){
            .bufferOffset = space.offset + offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, (uint32_t)place.page, 1},
            .imageOffset = {(int32_t)(place.corner.x * side), (int32_t)(place.corner.y * side), 0},
            .imageExtent = {mipmaps[level].width, mipmaps[level].height, 1}};
        memcpy(space.bytes + offset, mipmaps[level].pixels, mipmap_bytes(mipmaps[level]));
        offset += mipmap_bytes(mipmaps[level]);
    }
    record_image_regions(to, &a->image, space.buffer, regions, count);
    return TRL_OK;
}

/* The textures go in turn, not alongside each other: the validation layer of Debian 12 takes copies
 * to one image as overlapping even when they are not. */
trl_status atlas_record(const atlas *a, const trl_texture_pool *textures, recorder *to,
                        trl_error *error) {
    for (size_t slot = 0; slot < trl_texture_pool_slots(textures); slot++)
        TRY(record_texture(a, textures, slot, to, error));
    return TRL_OK;
}
