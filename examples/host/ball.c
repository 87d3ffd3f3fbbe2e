/* The host's own object. It is drawn into Terrella's shadow maps, and then into its picture. */
#include "engine.h"

#include <math.h>

#define STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

static const uint32_t vertex_code[] =
#include "ball.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "ball.frag.inc"
    ;

typedef struct constants {
    float matrix[4][4], to_shadow[3][4], sun[3], cascade;
} constants;

static VkPipelineShaderStageCreateInfo stage_of(const engine *e, VkShaderStageFlagBits kind,
                                                const uint32_t *code, size_t size) {
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main"};
    check(
        vkCreateShaderModule(e->device,
                             &(VkShaderModuleCreateInfo){
                                 VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size, code},
                             NULL, &stage.module));
    return stage;
}

/* This host's depth runs from 0 at its near plane to 1 at its far one. A shadow map's grows toward
 * the sun. */
static VkPipeline make_pipeline(const ball *b, const engine *e, bool painter) {
    VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(e, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
        stage_of(e, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, sizeof fragment_code)};
    VkPipelineRenderingCreateInfo formats = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = painter,
        .pColorAttachmentFormats = &(VkFormat){VK_FORMAT_R8G8B8A8_SRGB},
        .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT};
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
    VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = painter ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_GREATER};
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = painter,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}};
    VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, .dynamicStateCount = 2,
        .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
                                             VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT}};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         &formats,
                                         0,
                                         painter ? 2 : 1,
                                         stages,
                                         &input,
                                         &assembly,
                                         NULL,
                                         &viewport,
                                         &raster,
                                         &samples,
                                         &depth,
                                         &blend,
                                         &dynamic,
                                         b->layout,
                                         VK_NULL_HANDLE,
                                         0,
                                         VK_NULL_HANDLE,
                                         0};
    VkPipeline pipeline;
    check(vkCreateGraphicsPipelines(e->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    for (int k = 0; k < 2; k++)
        vkDestroyShaderModule(e->device, stages[k].module, NULL);
    return pipeline;
}

void ball_open(ball *b, const engine *e) {
    check(vkCreateSampler(e->device,
                          &(VkSamplerCreateInfo){.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                          NULL, &b->sampler));
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, STAGES,
                                            &b->sampler};
    check(vkCreateDescriptorSetLayout(
        e->device,
        &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           NULL, 0, 1, &binding},
        NULL, &b->set_layout));
    VkDescriptorPoolSize size = {binding.descriptorType, FRAMES_IN_FLIGHT};
    check(vkCreateDescriptorPool(
        e->device,
        &(VkDescriptorPoolCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0,
                                      FRAMES_IN_FLIGHT, 1, &size},
        NULL, &b->descriptors));
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                       b->descriptors, 1, &b->set_layout};
    for (int k = 0; k < FRAMES_IN_FLIGHT; k++)
        check(vkAllocateDescriptorSets(e->device, &set, &b->sets[k]));
    VkPushConstantRange range = {STAGES, 0, sizeof(constants)};
    check(vkCreatePipelineLayout(
        e->device,
        &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1,
                                      &b->set_layout, 1, &range},
        NULL, &b->layout));
    b->caster = make_pipeline(b, e, false), b->painter = make_pipeline(b, e, true);
}

void ball_close(ball *b, const engine *e) {
    vkDestroyPipeline(e->device, b->caster, NULL);
    vkDestroyPipeline(e->device, b->painter, NULL);
    vkDestroyPipelineLayout(e->device, b->layout, NULL);
    vkDestroyDescriptorPool(e->device, b->descriptors, NULL);
    vkDestroyDescriptorSetLayout(e->device, b->set_layout, NULL);
    vkDestroySampler(e->device, b->sampler, NULL);
}

/* Puts the ball's place and size in front of `matrix`. The eye is taken off in double. */
static void place(const ball *b, const double eye[3], const float *matrix, float placed[4][4]) {
    for (int row = 0; row < 4; row++) {
        placed[3][row] = matrix[12 + row];
        for (int k = 0; k < 3; k++) {
            placed[k][row] = matrix[4 * k + row] * (float)b->radius;
            placed[3][row] += matrix[4 * k + row] * (float)(b->centre[k] - eye[k]);
        }
    }
}

static void draw(const ball *b, VkCommandBuffer commands, VkImageView colour, VkImageView depth,
                 VkExtent2D size, const constants *c) {
    VkRenderingAttachmentInfo colours = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = colour,
                                         .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD},
                              depths = colours;
    depths.imageView = depth;
    VkRenderingInfo pass = {VK_STRUCTURE_TYPE_RENDERING_INFO,
                            NULL,
                            0,
                            {.extent = size},
                            1,
                            0,
                            colour ? 1 : 0,
                            &colours,
                            &depths,
                            NULL};
    vkCmdBeginRendering(commands, &pass);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, colour ? b->painter : b->caster);
    vkCmdSetViewportWithCount(commands, 1,
                              &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1});
    vkCmdSetScissorWithCount(commands, 1, &pass.renderArea);
    vkCmdPushConstants(commands, b->layout, STAGES, 0, sizeof *c, c);
    vkCmdDraw(commands, 32 * 16 * 6, 1, 0, 0);
    vkCmdEndRendering(commands);
}

void ball_cast(const ball *b, VkCommandBuffer commands, const trl_shadow_maps *shadows) {
    for (uint32_t k = 0; k < shadows->count; k++) {
        constants c = {0};
        place(b, shadows->origin, (const float *)&shadows->cascades[k].matrix, c.matrix);
        draw(b, commands, VK_NULL_HANDLE, shadows->cascades[k].view,
             (VkExtent2D){shadows->side, shadows->side}, &c);
    }
}

void ball_paint(const ball *b, const engine *e, uint32_t slot, const float matrix[16],
                const trl_recorded *frame) {
    const trl_shadow_maps *shadows = frame->shadows;
    const double *sun = frame->picture->sun;
    constants c = {.sun = {(float)sun[0], (float)sun[1], (float)sun[2]}, .cascade = -1};
    place(b, shadows->origin, matrix, c.matrix);
    /* It is small, so one cascade serves all of it: the first that holds it. */
    for (uint32_t k = 0; k < shadows->count && c.cascade < 0; k++) {
        const trl_cascade *cascade = &shadows->cascades[k];
        double apart = 0;
        for (int axis = 0; axis < 3; axis++)
            apart = hypot(apart, b->centre[axis] - shadows->origin[axis] - cascade->centre[axis]);
        float placed[4][4];
        place(b, shadows->origin, (const float *)&cascade->matrix, placed);
        for (int n = 0; n < 12; n++)
            c.to_shadow[n / 4][n % 4] = placed[n % 4][n / 4];
        c.cascade = apart + b->radius < cascade->radius ? (float)k : -1;
    }
    VkDescriptorImageInfo image = {VK_NULL_HANDLE, shadows->view, VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = b->sets[slot], .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, .pImageInfo = &image};
    vkUpdateDescriptorSets(e->device, 1, &write, 0, NULL);
    vkCmdBindDescriptorSets(e->commands[slot], VK_PIPELINE_BIND_POINT_GRAPHICS, b->layout, 0, 1,
                            &b->sets[slot], 0, NULL);
    draw(b, e->commands[slot], frame->colour.view, frame->depth.view,
         (VkExtent2D){frame->picture->width, frame->picture->height}, &c);
}
