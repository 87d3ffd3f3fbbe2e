/* Giving a lidar a device of its own. */
#include "vulkan/lidar/trace_device.h"
#include "world/drawing.h"

trl_status trl_lidar_use_gpu(trl_lidar *lidar, const trl_renderer_desc *given, trl_error *error) {
    TRY(world_check_version(error));
    trl_renderer_desc desc;
    TRY(DESC_READ(trl_renderer_desc, &desc, given, error));
    lidar_head *head = lidar_head_of(lidar);
    gpu_desc wanted = {
        .host = world_host(head->world),
        .jobs = world_workers(head->world),
        .device = {.choose_gpu = desc.choose_gpu, .gpu = desc.gpu, .validate = desc.validate},
        .cache_folder = desc.cache_folder};
    uint64_t rays = (uint64_t)trl_lidar_beams(lidar) * trl_lidar_columns(lidar);
    ray_device *opened;
    TRY(trace_device_open(wanted, rays, &opened, error));
    if (head->device)
        head->device->destroy(head->device);
    head->device = opened;
    head->device_is_new = true;
    return TRL_OK;
}
