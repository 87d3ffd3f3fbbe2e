#include "vulkan/gpu/pipelines.h"

#include "shaders.h" /* made by the build: the words of each shader */

typedef struct shader_code {
    const uint32_t *words;
    size_t size;
} shader_code;
#define CODE(name)                                                                                 \
    { name, sizeof(name) }

#define RASTER (FEATURE_SHADOW_PASS | FEATURE_CUTOUTS)

static const struct {
    uint32_t features;
    shader_code stages[2];
} programs[] = {
    [PROGRAM_REALIZE] = {FEATURE_RELIEF | FEATURE_CRATERS | FEATURE_REGOLITH | FEATURE_OCEAN |
                             FEATURE_CANOPY | FEATURE_SOFTWARE,
                         {CODE(realize_comp)}},
    [PROGRAM_SKY] = {0, {CODE(sky_comp)}},
    [PROGRAM_POSE] = {0, {CODE(pose_comp)}},
    [PROGRAM_RECEIVERS] = {FEATURE_HARDWARE | FEATURE_OCEAN, {CODE(receivers_comp)}},
    [PROGRAM_CULL_RUNS] = {FEATURE_SHADOW_PASS, {CODE(cull_runs_comp)}},
    [PROGRAM_CULL_BINS] = {FEATURE_SHADOW_PASS, {CODE(cull_bins_comp)}},
    [PROGRAM_BINS] = {0, {CODE(bins_comp)}},
    [PROGRAM_HIZ] = {FEATURE_HARDWARE, {CODE(hiz_comp)}},
    [PROGRAM_RASTER_TERRAIN] = {RASTER | FEATURE_PROPS, {CODE(raster_terrain_comp)}},
    [PROGRAM_RASTER_PROPS] = {RASTER | FEATURE_PROPS, {CODE(raster_props_comp)}},
    [PROGRAM_RASTER_LARGE] = {RASTER | FEATURE_PROPS | FEATURE_CLIPPING, {CODE(raster_large_comp)}},
    [PROGRAM_SHADE] = {FEATURE_HARDWARE | FEATURE_PROPS | FEATURE_SHADOWS | FEATURE_ATMOSPHERE |
                           FEATURE_OCEAN | FEATURE_REGOLITH | FEATURE_SHOW |
                           FEATURE_GROUND_TEXTURES | FEATURE_IDS | FEATURE_RADIANCE |
                           FEATURE_MOTION | FEATURE_HALVES | FEATURE_SHADOW_IMAGE,
                       {CODE(shade_comp)}},
    [PROGRAM_TEMPORAL] = {FEATURE_HARDWARE, {CODE(temporal_comp)}},
    [PROGRAM_TERRAIN] = {RASTER, {CODE(terrain_vert), CODE(terrain_frag)}},
    [PROGRAM_MESH] = {RASTER | FEATURE_DIRECT, {CODE(mesh_vert), CODE(mesh_frag)}},
    [PROGRAM_IMPOSTOR] = {FEATURE_SHADOW_PASS | FEATURE_DIRECT,
                          {CODE(impostor_vert), CODE(impostor_frag)}},
};

trl_status pipelines_init(pipelines *p, const device *d, job_pool *jobs, VkPipelineCache cache,
                          trl_error *error) {
    p->d = d, p->jobs = jobs, p->cache = cache;
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    TRY_VULKAN(d, CreateSampler, d->handle, &sampler, NULL, &p->nearest);
    sampler.magFilter = sampler.minFilter = VK_FILTER_LINEAR;
    sampler.mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR;
    TRY_VULKAN(d, CreateSampler, d->handle, &sampler, NULL, &p->smooth);
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t k = 0; k < BINDING_COUNT; k++)
        bindings[k] = (VkDescriptorSetLayoutBinding){k, binding_type(k), 1, ALL_STAGES, NULL};
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = BINDING_COUNT,
                                           .pBindings = bindings};
    TRY_VULKAN(d, CreateDescriptorSetLayout, d->handle, &set, NULL, &p->set_layout);
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &p->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){ALL_STAGES, 0, sizeof(gpu_push)}};
    TRY_VULKAN(d, CreatePipelineLayout, d->handle, &layout, NULL, &p->layout);
    return TRL_OK;
}

void pipelines_free(pipelines *p) {
    const device *d = p->d;
    if (!d)
        return;
    for (size_t k = 0; k < p->made.count; k++) {
        jobs_cancel(p->jobs, &p->made.items[k]->work);
        d->vk.DestroyPipeline(d->handle, p->made.items[k]->pipeline, NULL);
        host_free(d->host, p->made.items[k]);
    }
    ARRAY_FREE(d->host, &p->made);
    d->vk.DestroyPipelineLayout(d->handle, p->layout, NULL);
    d->vk.DestroyDescriptorSetLayout(d->handle, p->set_layout, NULL);
    d->vk.DestroySampler(d->handle, p->smooth, NULL);
    d->vk.DestroySampler(d->handle, p->nearest, NULL);
}

/* Equal depths go to the later triangle, as they go to the greater identity in compute. */
static trl_status create_graphics(const pipelines *p, const VkPipelineShaderStageCreateInfo *stages,
                                  compiled *c, trl_error *error) {
    bool shadow = c->features & FEATURE_SHADOW_PASS;
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                      VK_DYNAMIC_STATE_CULL_MODE};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext =
            &(VkPipelineRenderingCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                .colorAttachmentCount = !shadow,
                .pColorAttachmentFormats = &(VkFormat){VK_FORMAT_R32_UINT},
                .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT},
        .stageCount =
            shadow && !(c->features & FEATURE_CUTOUTS) && c->which != PROGRAM_IMPOSTOR ? 1 : 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = VK_TRUE,
                .depthWriteEnable = VK_TRUE,
                .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = !shadow,
                .pAttachments =
                    &(VkPipelineColorBlendAttachmentState){.colorWriteMask =
                                                               VK_COLOR_COMPONENT_R_BIT}},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = COUNT_OF(dynamic),
                .pDynamicStates = dynamic},
        .layout = p->layout};
    TRY_VULKAN(p->d, CreateGraphicsPipelines, p->d->handle, p->cache, 1, &info, NULL, &c->pipeline);
    return TRL_OK;
}

static trl_status create(const pipelines *p, VkPipelineShaderStageCreateInfo *stages, compiled *c,
                         trl_error *error) {
    const device *d = p->d;
    /* The other two shape realize.comp: samples a thread, and threads. */
    const uint32_t values[] = {c->features, d->info.software ? 5 : 1, d->info.software ? 160 : 256};
    const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}};
    VkSpecializationInfo constants = {COUNT_OF(entries), entries, sizeof values, values};
    for (int k = 0; k <= program_draws(c->which); k++) {
        const shader_code *code = &programs[c->which].stages[k];
        VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = code->size,
                                         .pCode = code->words};
        VkShaderModule module;
        TRY_VULKAN(d, CreateShaderModule, d->handle, &info, NULL, &module);
        stages[k] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .module = module,
            .pName = "main",
            .pSpecializationInfo = &constants,
            .stage = k                         ? VK_SHADER_STAGE_FRAGMENT_BIT
                     : program_draws(c->which) ? VK_SHADER_STAGE_VERTEX_BIT
                                               : VK_SHADER_STAGE_COMPUTE_BIT};
    }
    if (program_draws(c->which))
        return create_graphics(p, stages, c, error);
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stages[0],
                                        .layout = p->layout};
    TRY_VULKAN(d, CreateComputePipelines, d->handle, p->cache, 1, &info, NULL, &c->pipeline);
    return TRL_OK;
}

static void compile(job *work) {
    compiled *c = CONTAINER_OF(work, compiled, work);
    const device *d = c->set->d;
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    if (create(c->set, stages, c, &c->error) != TRL_OK)
        c->pipeline = VK_NULL_HANDLE;
    for (int k = 0; k < 2; k++)
        d->vk.DestroyShaderModule(d->handle, stages[k].module, NULL);
}

static compiled *find_or_start(pipelines *p, program which, uint32_t features) {
    features &= programs[which].features;
    for (size_t k = 0; k < p->made.count; k++)
        if (p->made.items[k]->which == which && p->made.items[k]->features == features)
            return p->made.items[k];
    compiled *c = ARRAY_RESERVE(p->d->host, &p->made, p->made.count + 1)
                      ? NEW(p->d->host, compiled, 1)
                      : NULL;
    if (!c)
        return NULL;
    c->set = p, c->which = which, c->features = features;
    p->made.items[p->made.count++] = c;
    jobs_submit(p->jobs, &c->work, compile);
    return c;
}

trl_status pipelines_start(pipelines *p, program which, uint32_t features, trl_error *error) {
    return find_or_start(p, which, features) ? TRL_OK : FAIL_MEMORY(error);
}

trl_status pipelines_get(pipelines *p, program which, uint32_t features, VkPipeline *pipeline,
                         trl_error *error) {
    compiled *c = find_or_start(p, which, features);
    if (!c)
        return FAIL_MEMORY(error);
    if (!job_done(&c->work))
        jobs_finish(p->jobs, &c->work);
    /* A failure is reported once, and then tried again. */
    if (!c->pipeline && c->error.status == TRL_OK)
        compile(&c->work);
    *pipeline = c->pipeline;
    trl_status status = c->pipeline ? TRL_OK : error_copy(error, &c->error);
    c->error.status = TRL_OK;
    return status;
}
