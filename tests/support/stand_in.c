#include "support/stand_in.h"

#include "world/world.h"

driver_watch watch;

static vulkan_functions real;
static PFN_vkGetInstanceProcAddr real_find;

static bool fails(bool on_queue) {
    watch.submits_and_waits += on_queue;
    return (on_queue || !watch.queue_only) && watch.countdown > 0 &&
           atomic_fetch_sub(&watch.countdown, 1) == 1;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists. */
#define WRAP(name, on_queue, parameters, arguments)                                                \
    static VkResult watched_##name parameters {                                                    \
        return fails(on_queue) ? watch.failure : real.name arguments;                              \
    }
#define WRAP_MAKER(name, Info, Made)                                                               \
    WRAP(name, false, (VkDevice d, const Info *i, const VkAllocationCallbacks *a, Made *m),        \
         (d, i, a, m))
/* NOLINTEND(bugprone-macro-parentheses) */

static VkResult watched_CreateShaderModule(VkDevice d, const VkShaderModuleCreateInfo *info,
                                           const VkAllocationCallbacks *allocator,
                                           VkShaderModule *made) {
    return !watch.spare_shaders && fails(false) ? watch.failure
                                                : real.CreateShaderModule(d, info, allocator, made);
}

/* clang-format off */
WRAP_MAKER(AllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory)
WRAP_MAKER(CreateBuffer, VkBufferCreateInfo, VkBuffer)
WRAP_MAKER(CreateBufferView, VkBufferViewCreateInfo, VkBufferView)
WRAP_MAKER(CreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool)
WRAP_MAKER(CreateImage, VkImageCreateInfo, VkImage)
WRAP_MAKER(CreateImageView, VkImageViewCreateInfo, VkImageView)
WRAP_MAKER(CreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout)
WRAP_MAKER(CreateQueryPool, VkQueryPoolCreateInfo, VkQueryPool)
WRAP_MAKER(CreateSampler, VkSamplerCreateInfo, VkSampler)
WRAP(BindBufferMemory, false, (VkDevice d, VkBuffer b, VkDeviceMemory m, VkDeviceSize o), (d, b, m, o))
WRAP(MapMemory, false, (VkDevice d, VkDeviceMemory m, VkDeviceSize o, VkDeviceSize s, VkMemoryMapFlags f, void **p), (d, m, o, s, f, p))
WRAP(BeginCommandBuffer, false, (VkCommandBuffer c, const VkCommandBufferBeginInfo *i), (c, i))
WRAP(EndCommandBuffer, false, (VkCommandBuffer c), (c))
WRAP(QueueSubmit, true, (VkQueue q, uint32_t n, const VkSubmitInfo *i, VkFence f), (q, n, i, f))
WRAP(WaitForFences, true, (VkDevice d, uint32_t n, const VkFence *f, VkBool32 all, uint64_t t), (d, n, f, all, t))
WRAP(DeviceWaitIdle, true, (VkDevice d), (d))

#define WATCHED(F) \
    F(AllocateMemory) F(CreateBuffer) F(CreateBufferView) F(CreateDescriptorPool) F(CreateImage) \
    F(CreateImageView) F(CreatePipelineLayout) F(CreateQueryPool) F(CreateSampler) \
    F(CreateShaderModule) F(BindBufferMemory) F(MapMemory) F(BeginCommandBuffer) \
    F(EndCommandBuffer) F(QueueSubmit) F(WaitForFences) F(DeviceWaitIdle)
/* clang-format on */

void watch_functions(vulkan_functions *vk) {
    real = *vk;
#define REPLACE(name) vk->name = watched_##name;
    WATCHED(REPLACE)
}

static PFN_vkVoidFunction find_on_device(VkDevice handle, const char *wanted) {
#define OFFER(name)                                                                                \
    if (strcmp(wanted, "vk" #name) == 0)                                                           \
        return (PFN_vkVoidFunction)watched_##name;
    WATCHED(OFFER)
    return real.GetDeviceProcAddr(handle, wanted);
}

static PFN_vkVoidFunction find_on_instance(VkInstance instance, const char *wanted) {
    return strcmp(wanted, "vkGetDeviceProcAddr") == 0 ? (PFN_vkVoidFunction)find_on_device
                                                      : real_find(instance, wanted);
}

void stand_in_open(stand_in *host, const trl_world *world, trl_raster raster) {
    device *d = &host->d;
    *host = (stand_in){0};
    OK(device_open(d, &world->host, &(device_desc){.raster = raster, .validate = true}, &error));
    real = d->vk;
    real_find = d->find_function;
    features_link(&host->features);
    features_enable(&host->features, TRL_FEATURE_ALWAYS);
    features_enable(&host->features, raster == TRL_RASTER_AUTO ? TRL_FEATURE_COMPUTE_RASTER
                                                               : TRL_FEATURE_HARDWARE_RASTER);
    host->lent = (trl_vulkan_device){sizeof host->lent,    find_on_instance, d->instance,
                                     d->physical,          d->handle,        d->family,
                                     &host->features.core, VK_NULL_HANDLE};
    OK(commands_init(&host->ring, d, NULL, &error));
}

void stand_in_close(stand_in *host) {
    commands_free(&host->ring);
    device_close(&host->d);
}

trl_recording stand_in_begin(stand_in *host) {
    OK(commands_open(&host->ring, &error));
    return (trl_recording){.struct_size = sizeof(trl_recording),
                           .commands = host->ring.commands,
                           .slot = (uint32_t)(host->ring.serial % SUBMISSIONS)};
}

void stand_in_run(stand_in *host) {
    OK(commands_submit(&host->ring, &error));
    OK(commands_wait(&host->ring, host->ring.serial, &error));
}

allocation stand_in_fetch(stand_in *host, VkImage image, VkFormat format, uint32_t width,
                          uint32_t height, uint32_t layers) {
    allocation copy;
    OK(allocate_buffer(&host->d, (uint64_t)8 * width * height * layers, MEMORY_READBACK, &copy,
                       &error));
    VkBufferImageCopy region = {
        .imageSubresource = {whole_image(&(image_shape){.format = format}).aspectMask, 0, 0,
                             layers},
        .imageExtent = {width, height, 1}};
    ((PFN_vkCmdCopyImageToBuffer)real.GetDeviceProcAddr(host->d.handle, "vkCmdCopyImageToBuffer"))(
        host->ring.commands, image, VK_IMAGE_LAYOUT_GENERAL, copy.buffer, 1, &region);
    return copy;
}
