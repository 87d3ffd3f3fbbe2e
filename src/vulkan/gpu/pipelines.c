#include "vulkan/gpu/pipelines.h"

#include "vulkan/gpu/shared.h"

#define ALL_CHANNELS                                                                               \
    (VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |              \
     VK_COLOR_COMPONENT_A_BIT)

typedef struct compilation {
    job work;
    const pipelines *owner;
    shader which;
    feature_set features;
    VkPipeline pipeline; /* null if it failed */
    trl_error error;     /* of a failure that has yet to be reported */
} compilation;

typedef struct stage_list {
    VkPipelineShaderStageCreateInfo items[2];
    uint32_t count;
    const VkSpecializationInfo *constants;
} stage_list;

trl_status pipelines_init(pipelines *p, const device *d, job_pool *jobs, VkPipelineCache cache,
                          VkDescriptorSetLayout set_layout, trl_error *error) {
    p->d = d;
    p->jobs = jobs;
    p->cache = cache;
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges =
                                             &(VkPushConstantRange){ALL_STAGES, 0, MAX_PUSH_BYTES}};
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
}

/* Equal depths go to the later triangle, as they go to the greater identity in compute. */
static trl_status create_graphics(compilation *c, const stage_list *stages, trl_error *error) {
    const pipelines *p = c->owner;
    const program *source = c->which.program;
    uint32_t colour_count = source->colour_format ? 1 : 0;
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                      VK_DYNAMIC_STATE_CULL_MODE};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext =
            &(VkPipelineRenderingCreateInfo){.sType =
                                                 VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = colour_count,
                                             .pColorAttachmentFormats = &source->colour_format,
                                             .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT},
        .stageCount = stages->count,
        .pStages = stages->items,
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
                .attachmentCount = colour_count,
                .pAttachments =
                    &(VkPipelineColorBlendAttachmentState){.colorWriteMask = ALL_CHANNELS}},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = COUNT_OF(dynamic),
                .pDynamicStates = dynamic},
        .layout = p->layout};
    TRY_VULKAN(p->d, CreateGraphicsPipelines, p->d->handle, p->cache, 1, &info, NULL, &c->pipeline);
    return TRL_OK;
}

static trl_status create_compute(compilation *c, const stage_list *stages, trl_error *error) {
    const pipelines *p = c->owner;
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stages->items[0],
                                        .layout = p->layout};
    TRY_VULKAN(p->d, CreateComputePipelines, p->d->handle, p->cache, 1, &info, NULL, &c->pipeline);
    return TRL_OK;
}

/* Adds nothing for a stage that the program lacks. */
static trl_status add_stage(const device *d, stage_list *stages, VkShaderStageFlagBits stage,
                            shader_code code, trl_error *error) {
    if (!code.words)
        return TRL_OK;
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.size,
                                     .pCode = code.words};
    VkShaderModule module;
    TRY_VULKAN(d, CreateShaderModule, d->handle, &info, NULL, &module);
    stages->items[stages->count] = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = module,
        .pName = "main",
        .pSpecializationInfo = stages->constants};
    stages->count++;
    return TRL_OK;
}

static trl_status create(compilation *c, stage_list *stages, trl_error *error) {
    const device *d = c->owner->d;
    const program *source = c->which.program;
    if (source->compute.words) {
        TRY(add_stage(d, stages, VK_SHADER_STAGE_COMPUTE_BIT, compute_code_for(source, c->features),
                      error));
        return create_compute(c, stages, error);
    }
    TRY(add_stage(d, stages, VK_SHADER_STAGE_VERTEX_BIT, source->vertex, error));
    TRY(add_stage(d, stages, VK_SHADER_STAGE_FRAGMENT_BIT, source->fragment, error));
    return create_graphics(c, stages, error);
}

static void compile(job *work) {
    compilation *c = CONTAINER_OF(work, compilation, work);
    const device *d = c->owner->d;
    const uint32_t values[SPECIALISED_CONSTANTS] = {
        [CONSTANT_FEATURES] = (uint32_t)c->features,
        [CONSTANT_HIGH_FEATURES] = (uint32_t)(c->features >> 32),
        [CONSTANT_VARIANT] = c->which.variant,
        [CONSTANT_TUNING_0] = c->which.program->tuning[0],
        [CONSTANT_TUNING_1] = c->which.program->tuning[1]};
    VkSpecializationMapEntry entries[SPECIALISED_CONSTANTS];
    for (uint32_t k = 0; k < SPECIALISED_CONSTANTS; k++)
        entries[k] = (VkSpecializationMapEntry){k, k * (uint32_t)sizeof *values, sizeof *values};
    VkSpecializationInfo constants = {SPECIALISED_CONSTANTS, entries, sizeof values, values};

    stage_list stages = {.constants = &constants};
    if (create(c, &stages, &c->error) != TRL_OK)
        c->pipeline = VK_NULL_HANDLE;
    for (uint32_t k = 0; k < stages.count; k++)
        d->vk.DestroyShaderModule(d->handle, stages.items[k].module, NULL);
}

/* NULL when out of memory. */
static compilation *find_or_start(pipelines *p, shader which, feature_set features) {
    features &= which.program->features;
    for (size_t k = 0; k < p->made.count; k++) {
        compilation *c = p->made.items[k];
        if (c->which.program == which.program && c->which.variant == which.variant &&
            c->features == features)
            return c;
    }
    compilation *c = NEW(p->d->host, compilation, 1);
    if (!c || !ARRAY_PUSH(p->d->host, &p->made, c)) {
        host_free(p->d->host, c);
        return NULL;
    }
    c->owner = p;
    c->which = which;
    c->features = features;
    jobs_submit(p->jobs, &c->work, compile);
    return c;
}

trl_status pipelines_start(pipelines *p, shader which, feature_set features, trl_error *error) {
    return find_or_start(p, which, features) ? TRL_OK : FAIL_MEMORY(error);
}

trl_status pipelines_get(pipelines *p, shader which, feature_set features, VkPipeline *pipeline,
                         trl_error *error) {
    compilation *c = find_or_start(p, which, features);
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
