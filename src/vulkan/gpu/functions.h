/* The Vulkan functions that the renderer calls. It keeps its own table and links none of them, so
 * it cannot clash with a host that loads Vulkan itself. */
#ifndef VULKAN_GPU_FUNCTIONS_H
#define VULKAN_GPU_FUNCTIONS_H

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

/* clang-format off */
#define INSTANCE_FUNCTIONS(F) \
    F(CreateDevice) F(DestroyInstance) F(EnumeratePhysicalDevices) F(GetDeviceProcAddr) \
    F(GetPhysicalDeviceFeatures2) F(GetPhysicalDeviceMemoryProperties) \
    F(GetPhysicalDeviceProperties) F(GetPhysicalDeviceProperties2) \
    F(GetPhysicalDeviceQueueFamilyProperties)

#define DEVICE_FUNCTIONS(F) \
    F(AllocateCommandBuffers) F(AllocateDescriptorSets) F(AllocateMemory) F(BeginCommandBuffer) \
    F(BindBufferMemory) F(BindImageMemory) F(CmdBeginRendering) F(CmdBindDescriptorSets) \
    F(CmdBindIndexBuffer) F(CmdBindPipeline) F(CmdCopyBuffer) F(CmdCopyBufferToImage) \
    F(CmdCopyImage) F(CmdDispatch) F(CmdDispatchIndirect) F(CmdDrawIndexed) \
    F(CmdDrawIndexedIndirect) F(CmdEndRendering) \
    F(CmdFillBuffer) F(CmdPipelineBarrier) F(CmdPushConstants) \
    F(CmdResetQueryPool) F(CmdSetCullMode) F(CmdSetScissor) F(CmdSetViewport) F(CmdUpdateBuffer) \
    F(CmdWriteTimestamp) F(CreateBuffer) F(CreateBufferView) \
    F(CreateCommandPool) F(CreateComputePipelines) \
    F(CreateDescriptorPool) F(CreateDescriptorSetLayout) F(CreateFence) F(CreateGraphicsPipelines) \
    F(CreateImage) F(CreateImageView) F(CreatePipelineCache) F(CreatePipelineLayout) \
    F(CreateQueryPool) F(CreateSampler) \
    F(CreateShaderModule) F(DestroyBuffer) F(DestroyBufferView) \
    F(DestroyCommandPool) F(DestroyDescriptorPool) \
    F(DestroyDescriptorSetLayout) F(DestroyDevice) F(DestroyFence) F(DestroyImage) \
    F(DestroyImageView) F(DestroyPipeline) F(DestroyPipelineCache) F(DestroyPipelineLayout) \
    F(DestroyQueryPool) \
    F(DestroySampler) F(DestroyShaderModule) F(DeviceWaitIdle) F(EndCommandBuffer) F(FreeMemory) \
    F(GetBufferDeviceAddress) F(GetBufferMemoryRequirements) F(GetDeviceQueue) \
    F(GetImageMemoryRequirements) F(GetPipelineCacheData) F(GetQueryPoolResults) \
    F(MapMemory) F(QueueSubmit) \
    F(ResetCommandBuffer) F(ResetFences) F(UpdateDescriptorSets) F(WaitForFences)

typedef struct vulkan_functions {
#define DECLARE(name) PFN_vk##name name;
    INSTANCE_FUNCTIONS(DECLARE)
    DEVICE_FUNCTIONS(DECLARE)
#undef DECLARE
} vulkan_functions;
/* clang-format on */

#endif
