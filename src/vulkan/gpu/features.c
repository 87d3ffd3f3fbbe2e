#include "vulkan/gpu/features.h"

#include "base/host.h"

#define CORE(name)                                                                                 \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, offsetof(VkPhysicalDeviceFeatures2, features.name)
#define IN_STRUCT(type, group, name)                                                               \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type##_FEATURES,                                           \
        offsetof(VkPhysicalDevice##group##Features, name)

/* A host may have enabled one through the struct of the extension that it came from. */
static const struct {
    trl_vulkan_feature published;
    VkStructureType other_type;
    size_t other_offset;
} features[] = {
    {{"bufferDeviceAddress", TRL_FEATURE_ALWAYS,
      IN_STRUCT(VULKAN_1_2, Vulkan12, bufferDeviceAddress)},
     IN_STRUCT(BUFFER_DEVICE_ADDRESS, BufferDeviceAddress, bufferDeviceAddress)},
    {{"shaderInt64", TRL_FEATURE_COMPUTE_RASTER, CORE(shaderInt64)}, CORE(shaderInt64)},
    {{"shaderBufferInt64Atomics", TRL_FEATURE_COMPUTE_RASTER,
      IN_STRUCT(VULKAN_1_2, Vulkan12, shaderBufferInt64Atomics)},
     IN_STRUCT(SHADER_ATOMIC_INT64, ShaderAtomicInt64, shaderBufferInt64Atomics)},
    /* Fragment shaders need it to read the primitive's number. */
    {{"geometryShader", TRL_FEATURE_HARDWARE_RASTER, CORE(geometryShader)}, CORE(geometryShader)},
    {{"dynamicRendering", TRL_FEATURE_HARDWARE_RASTER,
      IN_STRUCT(VULKAN_1_3, Vulkan13, dynamicRendering)},
     IN_STRUCT(DYNAMIC_RENDERING, DynamicRendering, dynamicRendering)}};

const trl_vulkan_feature *trl_vulkan_feature_at(size_t index) {
    return index < COUNT_OF(features) ? &features[index].published : NULL;
}

void features_link(feature_chain *f) {
    *f = (feature_chain){
        {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &f->v12},
        {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &f->v13},
        {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES}};
}

static VkBool32 *find_flag(const void *chain, VkStructureType type, size_t offset) {
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link ? (VkBool32 *)((char *)link + offset) : NULL;
}

static bool is_enabled(const void *chain, VkStructureType type, size_t offset) {
    const VkBool32 *flag = find_flag(chain, type, offset);
    return flag && *flag;
}

void features_enable(feature_chain *chain, trl_feature_use use) {
    for (size_t k = 0; k < COUNT_OF(features); k++) {
        VkBool32 *flag = find_flag(chain, features[k].published.type, features[k].published.offset);
        if (flag && features[k].published.use == use)
            *flag = VK_TRUE;
    }
}

const char *feature_missing(const VkPhysicalDeviceFeatures2 *chain, trl_feature_use use) {
    for (size_t k = 0; k < COUNT_OF(features); k++) {
        const trl_vulkan_feature *f = &features[k].published;
        bool enabled = is_enabled(chain, f->type, f->offset) ||
                       is_enabled(chain, features[k].other_type, features[k].other_offset);
        if (f->use == use && !enabled)
            return f->name;
    }
    return NULL;
}
