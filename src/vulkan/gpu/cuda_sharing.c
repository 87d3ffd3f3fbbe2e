#include "vulkan/gpu/cuda_sharing.h"

#include "base/system.h"
#include "vulkan/gpu/cuda_driver.h"

trl_status sharing_prepare(device *d, trl_error *error) {
    if (d->knows_cuda)
        return TRL_OK;
    if (!d->exports_memory)
        return FAIL(error, TRL_ERROR_DEVICE,
                    "pictures in CUDA's memory need a renderer with an NVIDIA GPU of its own that "
                    "shares memory, and this one has %s",
                    d->info.name);
    VkPhysicalDeviceIDProperties ids = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &ids};
    d->vk.GetPhysicalDeviceProperties2(d->physical, &all);
    TRY(cuda_find_device(ids.deviceUUID, &d->cuda_device, error));
    d->knows_cuda = true;
    return TRL_OK;
}

static trl_status import(const device *d, allocation *a, uint64_t size, trl_error *error) {
    VkMemoryGetFdInfoKHR wanted = {.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                   .memory = a->memory,
                                   .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    PFN_vkGetMemoryFdKHR get_fd =
        (PFN_vkGetMemoryFdKHR)d->vk.GetDeviceProcAddr(d->handle, "vkGetMemoryFdKHR");
    cuda_import desc = {.type = CUDA_OPAQUE_FD, .size = size};
    VkResult result = get_fd(d->handle, &wanted, &desc.handle.fd);
    if (result != VK_SUCCESS)
        return vulkan_failure(result, "vkGetMemoryFdKHR", error);
    /* If it succeeds, CUDA owns the file. */
    void *memory;
    int imported = cuda.import_memory(&memory, &desc);
    if (imported != 0)
        input_close(desc.handle.fd);
    TRY(cuda_check(imported, "take Vulkan's memory", error));
    a->cuda_memory = memory;
    void *address;
    TRY(cuda_check(cuda.map_memory(&address, memory, &(cuda_range){.size = size}),
                   "map Vulkan's memory", error));
    a->mapped = address;
    return TRL_OK;
}

trl_status sharing_map(const device *d, allocation *a, uint64_t size, trl_error *error) {
    TRY(cuda_enter(d->cuda_device, error));
    trl_status status = import(d, a, size, error);
    cuda_leave();
    return status;
}

void sharing_unmap(const device *d, allocation *a) {
    if (!a->cuda_memory || cuda_enter(d->cuda_device, NULL) != TRL_OK)
        return;
    if (a->mapped)
        cuda.free(a->mapped);
    cuda.destroy_memory(a->cuda_memory);
    cuda_leave();
}
