#include "vulkan/gpu/commands.h"

#include "base/maths.h"

#define STAGING_BLOCK (8 * MEBIBYTE)
#define STAGING_DOUBLINGS 3
#define SPARE_STAGING_BLOCKS 1
#define USES_PER_BLOCK_GIVEN_BACK 32

static trl_status make_command_buffers(command_ring *c, trl_error *error) {
    const device *d = c->d;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = d->family};
    TRY_VULKAN(d, CreateCommandPool, d->handle, &pool, NULL, &c->pool);
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = c->pool,
                                            .commandBufferCount = 1};
    for (submission *s = c->ring; s < c->ring + SUBMISSIONS; s++) {
        TRY_VULKAN(d, AllocateCommandBuffers, d->handle, &commands, &s->commands);
        TRY_VULKAN(d, CreateFence, d->handle,
                   &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL,
                   &s->fence);
    }
    return TRL_OK;
}

/* Every second block is twice as large, since devices limit how many allocations there may be. One
 * for a larger upload has a quarter to spare. */
static trl_status add_staging(const device *d, submission *s, uint64_t size, trl_error *error) {
    if (!ARRAY_RESERVE(d->host, &s->staging, s->staging.count + 1))
        return FAIL_MEMORY(error);
    size_t doublings = MIN(s->staging.count / 2, STAGING_DOUBLINGS);
    uint64_t block = MAX(size + size / 4, (uint64_t)STAGING_BLOCK << doublings);
    TRY(allocate_buffer(d, block, MEMORY_UPLOAD, &s->staging.items[s->staging.count], error));
    s->staging.count++;
    return TRL_OK;
}

trl_status commands_init(command_ring *c, const device *d, job_pool *jobs, trl_error *error) {
    c->d = d;
    c->jobs = jobs;
    for (submission *s = c->ring; s < c->ring + SUBMISSIONS; s++)
        TRY(add_staging(d, s, 0, error));
    return d->borrowed ? TRL_OK : make_command_buffers(c, error);
}

static void empty_trash(command_ring *c) {
    uint64_t oldest = c->open ? c->serial + 1 : UINT64_MAX;
    for (const submission *s = c->ring; s < c->ring + SUBMISSIONS; s++)
        if (s->serial)
            oldest = MIN(oldest, s->serial);
    bool is_busy = disposal_is_busy(&c->disposal);
    size_t kept = 0;
    for (size_t k = 0; k < c->trash.count; k++) {
        retired *item = &c->trash.items[k];
        bool is_for_worker = c->jobs && item->held.size >= SMALLEST_ORDER;
        if (item->serial < oldest && is_for_worker && is_busy)
            is_busy = !disposal_take_back(&c->disposal, c->jobs);
        if (item->serial >= oldest || (is_for_worker && is_busy)) {
            c->trash.items[kept] = *item;
            kept++;
            continue;
        }
        c->trash_bytes -= item->held.device_bytes;
        if (is_for_worker)
            disposal_add(&c->disposal, c->d, &item->held);
        else
            allocation_free(c->d, &item->held);
    }
    c->trash.count = kept;
    if (!is_busy)
        disposal_start(&c->disposal, c->jobs);
}

void commands_free(command_ring *c) {
    const device *d = c->d;
    if (!d)
        return;
    d->vk.DestroyCommandPool(d->handle, c->pool, NULL);
    for (submission *s = c->ring; s < c->ring + SUBMISSIONS; s++) {
        for (size_t k = 0; k < s->staging.count; k++)
            allocation_free(d, &s->staging.items[k]);
        ARRAY_FREE(d->host, &s->staging);
        d->vk.DestroyFence(d->handle, s->fence, NULL);
        s->serial = 0;
    }
    c->open = NULL;
    disposal_free(&c->disposal, c->jobs);
    c->jobs = NULL;
    empty_trash(c);
    ARRAY_FREE(d->host, &c->trash);
    mutex_destroy(&c->lock);
}

/* One large upload is not paid for ever: its blocks go back as soon as it has finished. Those that
 * are needed again and again stay, since they are slow to make. */
static void retire_submission(command_ring *c, submission *s) {
    s->serial = 0;
    if (s->continues)
        return;
    while (s->staging.count > s->block_before + 1 + SPARE_STAGING_BLOCKS) {
        allocation *block = &s->staging.items[--s->staging.count];
        if (!ARRAY_PUSH(c->d->host, &c->trash, (retired){*block, 0}))
            allocation_free(c->d, block);
    }
    if (++s->uses % USES_PER_BLOCK_GIVEN_BACK == 0 && s->block_before)
        s->block_before--;
    s->block_before = MAX(s->block_before, s->block);
}

trl_status commands_wait(command_ring *c, uint64_t serial, trl_error *error) {
    for (submission *s = c->ring; s < c->ring + SUBMISSIONS; s++) {
        if (!s->serial || s->serial > serial || c->d->borrowed)
            continue;
        double start = clock_ms();
        TRY_VULKAN(c->d, WaitForFences, c->d->handle, 1, &s->fence, VK_TRUE, UINT64_MAX);
        c->waited_ms += clock_ms() - start;
        retire_submission(c, s);
    }
    empty_trash(c);
    return TRL_OK;
}

static void start(command_ring *c, submission *s, VkCommandBuffer commands) {
    s->block = 0;
    s->used = 0;
    s->continues = false;
    s->sets_taken = 0;
    c->open = s;
    c->commands = commands;
    commands_barrier(c);
}

trl_status commands_open(command_ring *c, trl_error *error) {
    if (c->open)
        return TRL_OK;
    submission *s = &c->ring[c->serial % SUBMISSIONS];
    TRY(commands_wait(c, s->serial, error));
    TRY_VULKAN(c->d, ResetCommandBuffer, s->commands, 0);
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY_VULKAN(c->d, BeginCommandBuffer, s->commands, &info);
    start(c, s, s->commands);
    return TRL_OK;
}

void commands_adopt(command_ring *c, uint32_t slot, VkCommandBuffer commands) {
    /* Those that went before it have finished too, which matters if the host stops using a slot. */
    submission *own = &c->ring[slot];
    for (submission *s = c->ring; s < c->ring + SUBMISSIONS && !own->in_doubt; s++)
        if (s->serial && s->serial < own->serial)
            retire_submission(c, s);
    if (own->serial)
        retire_submission(c, own);
    own->in_doubt = false;
    empty_trash(c);
    start(c, own, commands);
}

trl_status commands_submit(command_ring *c, trl_error *error) {
    const device *d = c->d;
    submission *s = c->open;
    commands_barrier(c);
    if (!d->borrowed) {
        TRY_VULKAN(d, EndCommandBuffer, s->commands);
        TRY_VULKAN(d, ResetFences, d->handle, 1, &s->fence);
        VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                             .commandBufferCount = 1,
                             .pCommandBuffers = &s->commands};
        TRY_VULKAN(d, QueueSubmit, d->queue, 1, &info, s->fence);
    }
    c->serial++;
    s->serial = c->serial;
    c->open = NULL;
    return TRL_OK;
}

trl_status commands_continue(command_ring *c, trl_error *error) {
    TRY(commands_submit(c, error));
    TRY(commands_open(c, error));
    c->open->continues = true;
    return TRL_OK;
}

void commands_abandon(command_ring *c) {
    if (c->open && c->d->borrowed) {
        c->serial++;
        c->open->serial = c->serial;
        c->open->in_doubt = true;
    }
    c->open = NULL;
}

void commands_doubt(command_ring *c, uint32_t slot) {
    c->ring[slot].in_doubt = true;
}

static trl_status stage(command_ring *c, uint64_t size, staged *space, trl_error *error) {
    submission *s = c->open;
    while (s->block < s->staging.count && s->used + size > s->staging.items[s->block].size) {
        s->block++;
        s->used = 0;
    }
    if (s->block == s->staging.count)
        TRY(add_staging(c->d, s, size, error));
    const allocation *block = &s->staging.items[s->block];
    *space = (staged){block->mapped + s->used, block->buffer, s->used, block->address};
    s->used += align_16(size);
    c->staged_bytes += size;
    return TRL_OK;
}

trl_status commands_stage(command_ring *c, uint64_t size, staged *space, trl_error *error) {
    TRY(commands_open(c, error));
    mutex_lock(&c->lock);
    trl_status status = stage(c, size, space, error);
    mutex_unlock(&c->lock);
    return status;
}

static trl_status retire(command_ring *c, allocation *a, uint64_t last_user, trl_error *error) {
    if (!a->memory)
        return TRL_OK;
    mutex_lock(&c->lock);
    bool is_listed = ARRAY_PUSH(c->d->host, &c->trash, (retired){*a, last_user});
    c->trash_bytes += is_listed ? a->device_bytes : 0;
    mutex_unlock(&c->lock);
    if (!is_listed)
        return FAIL_MEMORY(error);
    *a = (allocation){0};
    return TRL_OK;
}

trl_status commands_retire(command_ring *c, allocation *a, trl_error *error) {
    bool open_may_use_it = c->d->borrowed || (c->open && c->open->sets_taken);
    return retire(c, a, open_may_use_it ? c->serial + 1 : c->serial, error);
}

trl_status commands_retire_after_open(command_ring *c, allocation *a, trl_error *error) {
    return retire(c, a, c->serial + 1, error);
}

trl_status commands_fit_readback(command_ring *c, allocation *a, uint64_t size, memory_kind kind,
                                 trl_error *error) {
    if (a->size == size && (a->cuda_memory != NULL) == (kind == MEMORY_FOR_CUDA))
        return TRL_OK;
    TRY(commands_retire(c, a, error));
    return size ? allocate_buffer(c->d, size, kind, a, error) : TRL_OK;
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
