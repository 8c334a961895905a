/* What the host has of its own: heights, and a red crate with a shadow. */
#include <math.h>

#include "host.h"

#define SHADOW_SIDE 512
#define COLOR_FORMAT VK_FORMAT_R16G16B16A16_SFLOAT
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

typedef struct Constants {
    float clip_from_world[16], to_sun[4], sun[4], sky[4];
} Constants;

static const uint32_t VERTEX_CODE[] =
#include "crate.vert.inc"
    ;
static const uint32_t FRAGMENT_CODE[] =
#include "crate.frag.inc"
    ;

float ground_height(double x, double z) { return (float)(0.6 * sin(x / 11.0) * sin(z / 13.0)); }

static Target make_target(const Host *host, VkFormat format, uint32_t width, uint32_t height, VkImageViewType type) {
    int is_depth = format == DEPTH_FORMAT;
    Target target = {.aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT};
    VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, NULL, 0, VK_IMAGE_TYPE_2D, format, {width, height, 1}, 1, 1, VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT | (is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
    VK(vkCreateImage(host->device, &image, NULL, &target.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(host->device, target.image, &needs);
    target.memory = allocate(host, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VK(vkBindImageMemory(host->device, target.image, target.memory, 0));
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, NULL, 0, target.image, type, format, .subresourceRange = {target.aspect, 0, 1, 0, 1}};
    VK(vkCreateImageView(host->device, &view, NULL, &target.view));
    return target;
}

static VkPipeline make_pipeline(const Host *host, uint32_t color_count, uint32_t width, uint32_t height) {
    VkShaderModuleCreateInfo code[2] = {{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, sizeof VERTEX_CODE, VERTEX_CODE},
                                        {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, sizeof FRAGMENT_CODE, FRAGMENT_CODE}};
    VkPipelineShaderStageCreateInfo stages[2];
    for (int stage = 0; stage < 2; stage++) {
        stages[stage] = (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                          .stage = stage ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT, .pName = "main"};
        VK(vkCreateShaderModule(host->device, &code[stage], NULL, &stages[stage].module));
    }
    const VkFormat format = COLOR_FORMAT;
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, NULL, 0, color_count, &format, DEPTH_FORMAT},
        0, 1 + color_count, stages,
        &(VkPipelineVertexInputStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        &(VkPipelineInputAssemblyStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        NULL,
        &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0,
                                             1, &(VkViewport){0, 0, (float)width, (float)height, 0, 1}, 1, &(VkRect2D){{0, 0}, {width, height}}},
        &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .cullMode = VK_CULL_MODE_BACK_BIT, .lineWidth = 1},
        &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, NULL, 0, VK_SAMPLE_COUNT_1_BIT},
        &(VkPipelineDepthStencilStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, NULL, 0, VK_TRUE, VK_TRUE, VK_COMPARE_OP_LESS},
        &(VkPipelineColorBlendStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = color_count,
                                               &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}},
        .layout = host->layout};
    VkPipeline pipeline;
    VK(vkCreateGraphicsPipelines(host->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    for (int stage = 0; stage < 2; stage++) vkDestroyShaderModule(host->device, stages[stage].module, NULL);
    return pipeline;
}

void open_level(Host *host) {
    host->color = make_target(host, COLOR_FORMAT, host->width, host->height, VK_IMAGE_VIEW_TYPE_2D);
    host->depth = make_target(host, DEPTH_FORMAT, host->width, host->height, VK_IMAGE_VIEW_TYPE_2D);
    host->shadow_map = make_target(host, DEPTH_FORMAT, SHADOW_SIDE, SHADOW_SIDE, VK_IMAGE_VIEW_TYPE_2D_ARRAY);
    VkPushConstantRange range = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Constants)};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .pushConstantRangeCount = 1, &range};
    VK(vkCreatePipelineLayout(host->device, &layout, NULL, &host->layout));
    host->pipelines[0] = make_pipeline(host, 0, SHADOW_SIDE, SHADOW_SIDE);
    host->pipelines[1] = make_pipeline(host, 1, host->width, host->height);

    /* The sun sees 16 m across and 60 m deep, round the origin. */
    const double sun[3] = {TO_SUN}, level = hypot(sun[0], sun[2]);
    const double right[3] = {sun[2] / level, 0, -sun[0] / level}, down[3] = {sun[1] * sun[0] / level, -level, sun[1] * sun[2] / level};
    for (int axis = 0; axis < 3; axis++) {
        double *column = &host->sun_from_world[4 * axis];
        column[0] = right[axis] / 8, column[1] = down[axis] / 8, column[2] = -sun[axis] / 60;
    }
    host->sun_from_world[14] = 0.5, host->sun_from_world[15] = 1;
}

static void change_layout(const Host *host, Target target, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    from, to, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, target.image, {target.aspect, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(host->commands[GRAPHICS], VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

/* The first target is depth, and the second, if there are two, is colour. Sward reads that only where there is depth. */
static void draw_pass(const Host *host, const Target *targets, uint32_t count, VkExtent2D size, const double clip_from_world[16]) {
    VkRenderingAttachmentInfo attachments[2];
    for (uint32_t index = 0; index < count; index++) {
        change_layout(host, targets[index], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
        attachments[index] = (VkRenderingAttachmentInfo){VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL, targets[index].view, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                                         .loadOp = index ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue.depthStencil.depth = 1};
    }
    Constants constants = {{0}, {TO_SUN}, {SUN}, {SKY}};
    for (int index = 0; index < 16; index++) constants.clip_from_world[index] = (float)clip_from_world[index];
    VkCommandBuffer commands = host->commands[GRAPHICS];
    vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, NULL, 0, {{0, 0}, size}, 1, 0, count - 1, &attachments[1], &attachments[0]});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, host->pipelines[count - 1]);
    vkCmdPushConstants(commands, host->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof constants, &constants);
    vkCmdDraw(commands, 36, 1, 0, 0);
    vkCmdEndRendering(commands);
    for (uint32_t index = 0; index < count; index++) change_layout(host, targets[index], VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, READ_LAYOUT);
}

void draw_level(const Host *host) {
    const double eye[3] = {EYE}, cosine = cos(PITCH), sine = sin(PITCH), focal = 1 / tan(FOV * acos(-1.0) / 360);
    const double right[4] = {1, 0, 0, -eye[0]};
    const double up[4] = {0, cosine, sine, -cosine * eye[1] - sine * eye[2]};
    const double ahead[4] = {0, sine, -cosine, cosine * eye[2] - sine * eye[1]};
    double clip[16];
    for (int axis = 0; axis < 4; axis++) {
        double *column = &clip[4 * axis];
        column[0] = (focal * host->height * right[axis] - 2 * host->jitter[0] * ahead[axis]) / host->width;
        column[1] = -focal * up[axis] - 2 * host->jitter[1] * ahead[axis] / host->height;
        column[2] = (ahead[axis] - (axis == 3 ? NEAR_M : 0)) * FAR_M / (FAR_M - NEAR_M);
        column[3] = ahead[axis];
    }
    draw_pass(host, &host->shadow_map, 1, (VkExtent2D){SHADOW_SIDE, SHADOW_SIDE}, host->sun_from_world);
    draw_pass(host, (Target[]){host->depth, host->color}, 2, (VkExtent2D){host->width, host->height}, clip);
}

void close_level(const Host *host) {
    const Target targets[] = {host->color, host->depth, host->shadow_map};
    for (int index = 0; index < 3; index++) {
        vkDestroyImageView(host->device, targets[index].view, NULL);
        vkDestroyImage(host->device, targets[index].image, NULL);
        vkFreeMemory(host->device, targets[index].memory, NULL);
    }
    for (int index = 0; index < 2; index++) vkDestroyPipeline(host->device, host->pipelines[index], NULL);
    vkDestroyPipelineLayout(host->device, host->layout, NULL);
}
