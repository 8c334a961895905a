/* Makes the mistakes that a user would, and checks each code and message. It stands in for the example's grass.c. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sward.h>

#include "host.h"

static SwardGpu gpu = {SWARD_VERSION, vkGetInstanceProcAddr};
static int failures;

static void expect(int holds, const char *what) {
    if (!holds) failures++, fprintf(stderr, "failed: %s\n  last message: %s\n", what, sward_message());
}

#define HOLDS(fact) expect(fact, #fact)
#define PASSES(call) expect((call) == SWARD_OK, #call)
#define FAILS(call, code, words) expect((call) == SWARD_ERROR_##code && strstr(sward_message(), words), #call)

void grass_require(const Host *host, VkDeviceCreateInfo *info) {
    FAILS(sward_add_requirements(NULL, info), NULL, "`gpu`");
    FAILS(sward_add_requirements(&gpu, info), NULL, "`instance`");
    gpu.instance = host->instance, gpu.physical_device = host->gpu;
    FAILS(sward_add_requirements(&gpu, NULL), NULL, "`info`");
    PASSES(sward_add_requirements(&gpu, info));
}

static float level(void *user, double x, double z, double spacing) { return hypot(x, z) < 3 ? *(const float *)user : 0.0f; }

static SwardWorld *open_world(float *middle) {
    const char *settings[] = {"render.quality=low", "grass.density=0.1", "wind.sped=3"};
    SwardWorldDesc desc = {SWARD_VERSION + 1, "meadw", settings, 3, level, NULL, middle};
    SwardWorld *world = (SwardWorld *)&desc;
    FAILS(sward_create_world(NULL, &world), NULL, "`desc`");
    HOLDS(world == NULL);
    FAILS(sward_create_world(&desc, NULL), NULL, "`world`");
    FAILS(sward_create_world(&desc, &world), VERSION, "SWARD_VERSION");
    FAILS(sward_create_world(&(SwardWorldDesc){SWARD_VERSION}, &world), NULL, "`scene`");
    desc.version = SWARD_VERSION;
    FAILS(sward_create_world(&desc, &world), SCENE, "meadow");
    desc.scene = "field";
    FAILS(sward_create_world(&desc, &world), SCENE, "speed");
    desc.setting_count = 2;
    PASSES(sward_create_world(&desc, &world));
    return world;
}

static void check_world(const SwardWorld *world, float *middle) {
    SwardPoint point = {0};
    FAILS(sward_query(world, 0, 0, 0, &point), VERSION, "`point`");
    point.version = SWARD_VERSION;
    FAILS(sward_query(NULL, 0, 0, 0, &point), NULL, "`world`");
    FAILS(sward_query(world, 0, 0, NAN, &point), INVALID, "time");
    PASSES(sward_query(world, 0, 0, 5, &point));
    HOLDS(point.ground == 0 && point.grass_height > 0.3f);
    *middle = -1;
    PASSES(sward_invalidate(world, -3, -3, 3, 3));

    uint8_t *saved = NULL;
    size_t size = 0;
    PASSES(sward_save_marks(world, 0, &saved, &size));
    FAILS(sward_mark(world, &(SwardMark){SWARD_VERSION, 9}), INVALID, "kind");
    SwardMark cut = {SWARD_VERSION, SWARD_MARK_CUT, 1, NULL, 2, -1};
    FAILS(sward_mark(world, &cut), NULL, "`points`");
    cut.points = (double[]){-1, 0, 1, 0};
    FAILS(sward_mark(world, &cut), INVALID, "width");
    cut.radius = 0.5f;
    PASSES(sward_mark(world, &cut));
    FAILS(sward_restore_marks(world, saved, size / 2), INVALID, "marks");
    PASSES(sward_query(world, 0, 0, 5, &point));
    HOLDS(point.ground == -1 && point.grass_height < 0.06f);
    PASSES(sward_restore_marks(world, saved, size));
    PASSES(sward_query(world, 0, 0, 5, &point));
    HOLDS(point.grass_height > 0.3f);
    sward_free_saved(saved, size);
}

static void check_renderer(Host *host, const SwardWorld *world) {
    SwardRendererDesc desc = {SWARD_VERSION, &gpu, host->device, host->families[GRAPHICS], 99, FRAMES_IN_FLIGHT, 0, 36};
    SwardRenderer *views[2];
    FAILS(sward_create_renderer(&desc, NULL, views), NULL, "`world`");
    FAILS(sward_create_renderer(&desc, world, views), INVALID, "queue family");
    desc.compute_family = host->families[COMPUTE];
    FAILS(sward_create_renderer(&desc, world, views), INVALID, "0x36");
    desc.width = 64;
    PASSES(sward_create_renderer(&desc, world, views));
    FAILS(sward_resize(views[0], 64, 0), INVALID, "64x0");
    FAILS(sward_create_view(views[0], 0, 0, &views[1]), INVALID, "0x0");
    PASSES(sward_create_view(views[0], 32, 32, &views[1]));

    begin_frame(host);
    SwardFrame frame = {SWARD_VERSION, .stage = SWARD_STAGE_GBUFFER, .camera.position = {0, 2, 0}};
    SwardOutputs outputs = {SWARD_VERSION};
    FAILS(sward_record(NULL, &frame, &outputs), NULL, "`renderer`");
    FAILS(sward_record(views[0], &frame, NULL), NULL, "`outputs`");
    FAILS(sward_record(views[0], &frame, &outputs), NULL, "`graphics`");
    frame.graphics = host->commands[GRAPHICS], frame.compute = host->commands[COMPUTE];
    FAILS(sward_record(views[0], &frame, &outputs), INVALID, "orientation");
    frame.camera.orientation[3] = 1, frame.lamp_count = 1;
    FAILS(sward_record(views[0], &frame, &outputs), NULL, "`lamps`");
    frame.lamps = &(SwardLamp){{0, 1, -2}, {1, 1, 1}, 5};
    FAILS(sward_record_shadow(views[0], &(SwardShadowTarget){SWARD_VERSION}, frame.graphics), NULL, "`view`");
    PASSES(sward_record(views[0], &frame, &outputs));
    HOLDS(outputs.albedo.image && outputs.depth.format == VK_FORMAT_R32_SFLOAT && !outputs.picture.image);
    frame.stage = SWARD_STAGE_LIT;
    PASSES(sward_record(views[1], &frame, &outputs));
    HOLDS(outputs.color.view && !outputs.albedo.image);
    submit_frame(host);
    VK(vkDeviceWaitIdle(host->device));
    for (int index = 0; index < 2; index++) sward_destroy_renderer(views[index]);
}

int main(void) {
    Host host = {0};
    float middle = 0;
    open_device(&host);
    SwardWorld *world = open_world(&middle);
    check_world(world, &middle);
    check_renderer(&host, world);
    sward_destroy_world(world);
    sward_destroy_world(NULL);
    sward_destroy_renderer(NULL);
    close_device(&host);
    return failures != 0;
}
