#include "vulkan/commands.h"

#include "base/clock.h"
#include "base/maths.h"

#define STAGING_BLOCK (4u << 20)

trl_status commands_init(command_ring *c, const device *d, VkDescriptorSetLayout layout,
                         trl_error *error) {
    c->d = d;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = d->family};
    TRY_VULKAN(d, CreateCommandPool, d->handle, &pool, NULL, &c->pool);
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, SUBMISSIONS},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 2 * SUBMISSIONS},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 5 * SUBMISSIONS}};
    VkDescriptorPoolCreateInfo descriptors = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = SUBMISSIONS,
                                              .poolSizeCount = COUNT_OF(sizes),
                                              .pPoolSizes = sizes};
    TRY_VULKAN(d, CreateDescriptorPool, d->handle, &descriptors, NULL, &c->descriptors);
    for (submission *s = c->ring; s < c->ring + SUBMISSIONS; s++) {
        VkCommandBufferAllocateInfo commands = {.sType =
                                                    VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = c->pool,
                                                .commandBufferCount = 1};
        TRY_VULKAN(d, AllocateCommandBuffers, d->handle, &commands, &s->commands);
        VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = c->descriptors,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &layout};
        TRY_VULKAN(d, AllocateDescriptorSets, d->handle, &set, &s->set);
        TRY_VULKAN(d, CreateFence, d->handle,
                   &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL,
                   &s->fence);
    }
    return TRL_OK;
}

static void empty_trash(command_ring *c, uint64_t serial) {
    size_t kept = 0;
    for (size_t k = 0; k < c->trash.count; k++) {
        retired *item = &c->trash.items[k];
        if (item->serial > serial) {
            c->trash.items[kept++] = *item;
            continue;
        }
        c->trash_bytes -= item->held.device_bytes;
        allocation_free(c->d, &item->held);
    }
    c->trash.count = kept;
}

void commands_free(command_ring *c) {
    const device *d = c->d;
    if (!d)
        return;
    d->vk.DestroyCommandPool(d->handle, c->pool, NULL);
    d->vk.DestroyDescriptorPool(d->handle, c->descriptors, NULL);
    empty_trash(c, UINT64_MAX);
    ARRAY_FREE(d->host, &c->trash);
    for (submission *s = c->ring; s < c->ring + SUBMISSIONS; s++) {
        for (size_t k = 0; k < s->staging.count; k++)
            allocation_free(d, &s->staging.items[k]);
        ARRAY_FREE(d->host, &s->staging);
        d->vk.DestroyFence(d->handle, s->fence, NULL);
    }
}

trl_status commands_wait(command_ring *c, uint64_t serial, trl_error *error) {
    for (submission *s = c->ring; s < c->ring + SUBMISSIONS; s++) {
        if (!s->serial || s->serial > serial)
            continue;
        double start = clock_ms();
        TRY_VULKAN(c->d, WaitForFences, c->d->handle, 1, &s->fence, VK_TRUE, UINT64_MAX);
        c->waited_ms += clock_ms() - start;
        s->serial = 0;
    }
    empty_trash(c, serial);
    return TRL_OK;
}

trl_status commands_begin(command_ring *c, trl_error *error) {
    const device *d = c->d;
    submission *s = c->open = &c->ring[c->serial % SUBMISSIONS];
    TRY(commands_wait(c, s->serial, error));
    TRY_VULKAN(d, ResetCommandBuffer, s->commands, 0);
    /* Blocks that its last use did not reach go back, so that one large upload is not paid for
     * ever. */
    while (s->staging.count > s->block + 3)
        allocation_free(d, &s->staging.items[--s->staging.count]);
    s->block = s->used = 0;
    c->commands = s->commands;
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY_VULKAN(d, BeginCommandBuffer, s->commands, &info);
    commands_barrier(c);
    return TRL_OK;
}

trl_status commands_submit(command_ring *c, trl_error *error) {
    const device *d = c->d;
    submission *s = c->open;
    commands_barrier(c);
    TRY_VULKAN(d, EndCommandBuffer, s->commands);
    TRY_VULKAN(d, ResetFences, d->handle, 1, &s->fence);
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &s->commands};
    TRY_VULKAN(d, QueueSubmit, d->queue, 1, &info, s->fence);
    s->serial = ++c->serial;
    return TRL_OK;
}

trl_status commands_stage(command_ring *c, uint64_t size, staged *space, trl_error *error) {
    submission *s = c->open;
    while (s->block < s->staging.count && s->used + size > s->staging.items[s->block].size)
        s->block++, s->used = 0;
    if (s->block == s->staging.count) {
        if (!ARRAY_RESERVE(c->d->host, &s->staging, s->block + 1))
            return FAIL_MEMORY(error);
        /* Blocks grow, since devices limit how many there may be. */
        uint64_t block = MAX(size + size / 4, (uint64_t)STAGING_BLOCK << MIN(s->block / 2, 4));
        TRY(allocate_buffer(c->d, block, MEMORY_UPLOAD, &s->staging.items[s->block], error));
        s->staging.count++;
    }
    const allocation *block = &s->staging.items[s->block];
    *space = (staged){block->mapped + s->used, block->buffer, s->used};
    s->used += align_16(size);
    c->staged_bytes += size;
    return TRL_OK;
}

trl_status commands_retire(command_ring *c, allocation *a, trl_error *error) {
    if (!a->memory)
        return TRL_OK;
    if (!ARRAY_PUSH(c->d->host, &c->trash, (retired){*a, c->serial}))
        return FAIL_MEMORY(error);
    c->trash_bytes += a->device_bytes;
    *a = (allocation){0};
    return TRL_OK;
}

void commands_barrier(const command_ring *c) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask =
                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    c->d->vk.CmdPipelineBarrier(c->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0,
                                1, &barrier, 0, NULL, 0, NULL);
}
