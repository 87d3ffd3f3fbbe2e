#include "vulkan/gpu/memory.h"

#include "base/maths.h"

#include <string.h>

#define MOST_SLACK (48u << 20)

static const struct {
    VkFormat format;
    uint32_t bytes;
} texels[RESOURCE_COUNT] = {
    [LISTS] = {VK_FORMAT_R32G32B32A32_UINT, 16}, [POSED] = {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    [TILES] = {VK_FORMAT_R32G32_UINT, 8},        [VISIBILITY] = {VK_FORMAT_R32G32_UINT, 8},
    [TOPOLOGY] = {VK_FORMAT_R32_UINT, 4},        [REALIZE_INPUT] = {VK_FORMAT_R32_UINT, 4},
    [SHADOW_MAPS] = {VK_FORMAT_R32_SFLOAT, 4}};

void resources_need(resource_set *set, resource which, uint64_t bytes) {
    set->needed[which] = (MAX(bytes, texels[which].bytes) + 4095) & ~(uint64_t)4095;
}

static bool is_image(int which) {
    return which >= VERTEX_POOL;
}
static bool grows(int which) {
    return which >= REALIZE_INPUT && !is_image(which);
}

static bool same_shape(const image_shape *a, const image_shape *b) {
    return a->format == b->format && a->width == b->width && a->height == b->height &&
           a->layers == b->layers;
}

trl_status resources_need_image(resource_set *set, resource which, image_shape shape,
                                trl_error *error) {
    if (same_shape(&shape, &set->shapes[which]))
        return TRL_OK;
    uint64_t bytes = 0;
    if (shape.format)
        TRY(image_bytes(set->ring->d, &shape, &bytes, error));
    set->needed[which] = bytes;
    set->shapes[which] = shape;
    return TRL_OK;
}

uint64_t resources_needed(const resource_set *set) {
    uint64_t sum = 0;
    for (int k = 0; k < RESOURCE_COUNT; k++)
        sum += set->needed[k];
    return sum;
}

uint64_t resources_held(const resource_set *set) {
    uint64_t sum = set->ring->trash_bytes;
    for (int k = 0; k < RESOURCE_COUNT; k++)
        sum += set->held[k].device_bytes;
    return sum;
}

/* Growing buffers keep their size, or take half as much again as they need, as far as the cap lets.
 */
static void choose_sizes(const resource_set *set, uint64_t sizes[RESOURCE_COUNT]) {
    uint64_t spare = set->cap ? set->cap - MIN(set->cap, resources_needed(set)) : UINT64_MAX;
    for (int k = 0; k < RESOURCE_COUNT; k++)
        sizes[k] = set->needed[k];
    for (int keeping = 1; keeping >= 0; keeping--)
        for (int k = 0; k < RESOURCE_COUNT; k++) {
            if (!grows(k) || (set->held[k].size >= set->needed[k]) != keeping)
                continue;
            uint64_t extra =
                keeping ? set->held[k].size - set->needed[k]
                        : MIN(MIN(set->needed[k] / 8 * 5, MOST_SLACK) + 65536, spare / 4 * 3) &
                              ~(uint64_t)4095;
            extra = extra <= spare ? extra : spare / 2 & ~(uint64_t)4095;
            sizes[k] += extra;
            spare -= extra;
        }
}

static void enter_layout(const resource_set *set, const allocation *a) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = a->image,
                                    .subresourceRange = whole_image(&a->shape)};
    set->ring->d->vk.CmdPipelineBarrier(set->ring->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                                        &barrier);
}

trl_status resources_fit(resource_set *set, trl_error *error) {
    command_ring *ring = set->ring;
    uint64_t sizes[RESOURCE_COUNT], coming = 0;
    for (resource k = 0; k < VERTEX_POOL; k++)
        resources_need(set, k, set->needed[k]);
    choose_sizes(set, sizes);
    for (int k = 0; k < RESOURCE_COUNT; k++) {
        if (is_image(k) ? same_shape(&set->shapes[k], &set->held[k].shape)
                        : sizes[k] == set->held[k].size)
            continue;
        TRY(commands_retire(ring, &set->held[k], error));
        set->filled[k] = set->in_layout[k] = set->surely_in_layout[k] = false;
        coming += sizes[k];
    }
    if (coming && set->cap && resources_held(set) + coming > set->cap)
        TRY(commands_wait(ring, ring->serial, error));
    for (int k = 0; k < RESOURCE_COUNT; k++) {
        if (sizes[k] && !set->held[k].memory)
            TRY(is_image(k)
                    ? allocate_image(ring->d, &set->shapes[k], &set->held[k], error)
                    : allocate_buffer(ring->d, sizes[k], MEMORY_DEVICE, &set->held[k], error));
        if (texels[k].bytes && !set->held[k].texels)
            TRY(view_as_texels(ring->d, &set->held[k], texels[k].format, texels[k].bytes, error));
        if (set->held[k].image && !set->in_layout[k])
            enter_layout(set, &set->held[k]);
        set->in_layout[k] = true;
    }
    return TRL_OK;
}

void resources_forget(resource_set *set) {
    memset(set->filled, 0, sizeof set->filled);
    memcpy(set->in_layout, set->surely_in_layout, sizeof set->in_layout);
}

void resources_commit(resource_set *set) {
    memcpy(set->surely_in_layout, set->in_layout, sizeof set->in_layout);
}

void resources_free(resource_set *set) {
    for (int k = 0; k < RESOURCE_COUNT && set->ring; k++)
        allocation_free(set->ring->d, &set->held[k]);
}

void resources_copy(const resource_set *set, resource which, uint64_t offset, const staged *from,
                    uint64_t size) {
    if (size)
        set->ring->d->vk.CmdCopyBuffer(set->ring->commands, from->buffer, set->held[which].buffer,
                                       1, &(VkBufferCopy){from->offset, offset, size});
}

trl_status resources_upload(resource_set *set, resource which, uint64_t offset, const void *bytes,
                            uint64_t size, trl_error *error) {
    if (!size)
        return TRL_OK;
    staged space;
    TRY(commands_stage(set->ring, size, &space, error));
    memcpy(space.bytes, bytes, size);
    resources_copy(set, which, offset, &space, size);
    return TRL_OK;
}
