/* All that this program writes to add Sward. */
#include <math.h>
#include <sward.h>

#include "host.h"

#define CHECK(call) ((call) == SWARD_OK ? (void)0 : fail(sward_message()))

static SwardGpu gpu = {SWARD_VERSION, vkGetInstanceProcAddr};
static SwardWorld *world;
static SwardRenderer *renderer;

static float height(void *user, double x, double z, double spacing) { return ground_height(x, z); }

void grass_require(const Host *host, VkDeviceCreateInfo *info) {
    gpu.instance = host->instance, gpu.physical_device = host->gpu;
    CHECK(sward_add_requirements(&gpu, info));
}

void grass_open(const Host *host, const char *scene) {
    CHECK(sward_create_world(&(SwardWorldDesc){SWARD_VERSION, scene, .height = height}, &world));
    SwardRendererDesc desc = {SWARD_VERSION, &gpu, host->device, host->families[GRAPHICS],
                              host->families[COMPUTE], FRAMES_IN_FLIGHT, host->width, host->height};
    CHECK(sward_create_renderer(&desc, world, &renderer));
}

/* Cuts a circle, and returns the height of the grass that is left. */
float grass_cut(const double center[2], float radius, double time) {
    SwardPoint point = {SWARD_VERSION};
    CHECK(sward_mark(world, &(SwardMark){SWARD_VERSION, SWARD_MARK_CUT, time, center, 1, radius}));
    CHECK(sward_query(world, center[0], center[1], time, &point));
    return point.grass_height;
}

/* After the host has drawn its own surfaces and their shadows. */
VkImage grass_draw(const Host *host, double time) {
    const double *feet = host->walker;
    SwardBody walker = {{feet[0], feet[1], feet[2]}, {feet[0], feet[1] + 1.5, feet[2]}, 0.45f};
    SwardFrame frame = {
        SWARD_VERSION, SWARD_FRAME_JITTER | SWARD_FRAME_LIGHT | (time ? 0 : SWARD_FRAME_WAIT_FOR_GROUND),
        .graphics = host->commands[GRAPHICS], .compute = host->commands[COMPUTE], .time = time,
        .camera = {{EYE}, {sinf(PITCH / 2), 0, 0, cosf(PITCH / 2)}, FOV, .near_plane = NEAR_M, FAR_M},
        .jitter = {host->jitter[0], host->jitter[1]},
        .to_sun = {TO_SUN}, .sun_irradiance = {SUN}, .sky_irradiance = {SKY},
        .depth = {host->depth.view, READ_LAYOUT}, .color = {host->color.view, READ_LAYOUT},
        .shadow = {host->shadow_map.view, READ_LAYOUT}, .cascades = host->sun_from_world, 1,
        .bodies = &walker, 1};
    SwardOutputs outputs = {SWARD_VERSION};
    CHECK(sward_record(renderer, &frame, &outputs));
    return outputs.picture.image;
}

/* Once the GPU is idle. */
void grass_close(void) {
    sward_destroy_renderer(renderer);
    sward_destroy_world(world);
}
