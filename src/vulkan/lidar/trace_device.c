#include "vulkan/lidar/trace_device.h"

#include "vulkan/lidar/lidar_types.h"
#include "vulkan/lidar/trace_ground.comp.h"
#include "vulkan/lidar/trace_props.comp.h"

#include <string.h>

#define SMALLEST_BUFFER MEBIBYTE

/* With so few rays the device has a team for each from the start. */
#define FEW_RAYS 1024u
#define LONG_LIST_BYTES ((1 + MOST_LONG_RAYS) * sizeof(uint32_t))

/* In the order that they run. In a forest at most one ray in a hundred outlasts each patience. */
static const struct trace_pass {
    program program;
    uint32_t patience;
} passes[] = {{{.compute = SHADER_CODE(trace_props_comp)}, 800},
              {{.compute = SHADER_CODE(trace_ground_comp)}, 24}};

typedef struct trace_device {
    ray_device shown;
    gpu gpu;
    allocation heap, links, long_rays;
    /* The shaders' own, and their copies in host memory, which they would be slow to reach. */
    allocation rays, host_rays, host_results;
    gpu_buffer results;
} trace_device;

static void copy_buffer(trace_device *t, VkBuffer from, VkBuffer to, VkBufferCopy region) {
    if (region.size)
        t->gpu.device.vk.CmdCopyBuffer(t->gpu.commands.commands, from, to, 1, &region);
}

/* Puts `size` bytes after the first `kept` of a buffer, which grows if it must. */
static trl_status upload(trace_device *t, allocation *buffer, uint64_t kept, const void *bytes,
                         uint64_t size, trl_error *error) {
    if (kept + size > buffer->size) {
        allocation larger;
        TRY(allocate_buffer(&t->gpu.device, MAX((kept + size) * 3 / 2, SMALLEST_BUFFER),
                            MEMORY_DEVICE, &larger, error));
        copy_buffer(t, buffer->buffer, larger.buffer, (VkBufferCopy){.size = kept});
        trl_status status = commands_retire_after_open(&t->gpu.commands, buffer, error);
        if (status != TRL_OK) {
            allocation_free(&t->gpu.device, &larger);
            return status;
        }
        *buffer = larger;
    }
    if (!size)
        return TRL_OK;
    staged space;
    TRY(commands_stage(&t->gpu.commands, size, &space, error));
    memcpy(space.bytes, bytes, size);
    copy_buffer(t, space.buffer, buffer->buffer, (VkBufferCopy){space.offset, kept, size});
    return TRL_OK;
}

static trl_status record_pass(trace_device *t, const trace_order *order, size_t number,
                              recorder *to, trl_error *error) {
    shader which = {&passes[number].program, 0};
    uint32_t rays = (uint32_t)order->ray_count;
    trace_push values = {.heap = t->heap.address,
                         .links = t->links.address,
                         .rays = t->rays.address,
                         .results = t->results.held.address,
                         .long_rays = t->long_rays.address + number * LONG_LIST_BYTES,
                         .constants = order->constants,
                         .ray_count = rays,
                         .patience = rays > FEW_RAYS ? passes[number].patience : 0};
    TRY(record_dispatch(to, which, PUSH(values), (groups){divide_up(rays, TRACE_THREADS), 1, 1},
                        error));
    values.in_teams = 1;
    return record_dispatch(to, which, PUSH(values), (groups){MIN(rays, MOST_LONG_RAYS), 1, 1},
                           error);
}

static trl_status record(trace_device *t, const trace_order *order, trl_error *error) {
    gpu *g = &t->gpu;
    TRY(commands_open(&g->commands, error));
    TRY(upload(t, &t->heap, order->kept * sizeof(uvec4), order->fresh,
               order->fresh_count * sizeof(uvec4), error));
    if (order->links)
        TRY(upload(t, &t->links, 0, order->links, order->link_count * sizeof(uint32_t), error));
    copy_buffer(t, t->host_rays.buffer, t->rays.buffer,
                (VkBufferCopy){.size = order->ray_count * sizeof(gpu_ray)});
    g->device.vk.CmdFillBuffer(g->commands.commands, t->long_rays.buffer, 0, VK_WHOLE_SIZE, 0);
    recorder to = {.gpu = g, .unfenced = true};
    for (size_t k = 0; k < COUNT_OF(passes); k++)
        TRY(record_pass(t, order, k, &to, error));
    record_readback(&to, &t->host_results, 0, &t->results,
                    order->ray_count * sizeof(gpu_ray_result));
    return commands_submit(&g->commands, error);
}

static trl_status start(ray_device *self, const trace_order *order, trl_error *error) {
    trace_device *t = CONTAINER_OF(self, trace_device, shown);
    trl_status status = record(t, order, error);
    if (status != TRL_OK)
        commands_abandon(&t->gpu.commands);
    return status;
}

static trl_status finish(ray_device *self, trl_error *error) {
    trace_device *t = CONTAINER_OF(self, trace_device, shown);
    return commands_wait(&t->gpu.commands, t->gpu.commands.serial, error);
}

static void destroy(ray_device *self) {
    trace_device *t = CONTAINER_OF(self, trace_device, shown);
    const device *d = &t->gpu.device;
    const trl_host *host = d->host;
    gpu_wait_idle(&t->gpu);
    allocation_free(d, &t->rays);
    allocation_free(d, &t->results.held);
    allocation_free(d, &t->host_rays);
    allocation_free(d, &t->host_results);
    allocation_free(d, &t->heap);
    allocation_free(d, &t->links);
    allocation_free(d, &t->long_rays);
    gpu_close(&t->gpu);
    host_free(host, t);
}

static trl_status open_device(trace_device *t, gpu_desc wanted, uint64_t rays, trl_error *error) {
    /* The shaders use none, but a layout needs one. */
    static const binding_kind bindings[] = {AS_UNIFORMS};
    wanted.bindings.kinds = bindings;
    wanted.bindings.count = COUNT_OF(bindings);
    wanted.device.needs_doubles = true;
    TRY(gpu_open(&t->gpu, &wanted, error));
    const device *d = &t->gpu.device;
    if (d->info.software && !wanted.device.choose_gpu)
        return FAIL(error, TRL_ERROR_DEVICE,
                    "%s is a software driver, which is slower than tracing on the CPU",
                    d->info.name);
    for (size_t k = 0; k < COUNT_OF(passes); k++)
        TRY(gpu_compile(&t->gpu, (shader){&passes[k].program, 0}, 0, error));
    TRY(allocate_buffer(d, rays * sizeof(gpu_ray), MEMORY_UPLOAD, &t->host_rays, error));
    TRY(allocate_buffer(d, rays * sizeof(gpu_ray), MEMORY_DEVICE, &t->rays, error));
    TRY(allocate_buffer(d, rays * sizeof(gpu_ray_result), MEMORY_READBACK, &t->host_results,
                        error));
    TRY(allocate_buffer(d, rays * sizeof(gpu_ray_result), MEMORY_DEVICE, &t->results.held, error));
    TRY(allocate_buffer(d, COUNT_OF(passes) * LONG_LIST_BYTES, MEMORY_DEVICE, &t->long_rays,
                        error));
    t->shown = (ray_device){(void *)t->host_rays.mapped, (void *)t->host_results.mapped, start,
                            finish, destroy};
    return TRL_OK;
}

trl_status trace_device_open(gpu_desc desc, uint64_t rays, ray_device **opened, trl_error *error) {
    trace_device *t = NEW(desc.host, trace_device, 1);
    if (!t)
        return FAIL_MEMORY(error);
    trl_status status = open_device(t, desc, MIN(rays, MOST_RAYS_ON_DEVICE), error);
    if (status == TRL_OK)
        *opened = &t->shown;
    else
        destroy(&t->shown);
    return status;
}
