/* The least Vulkan engine that can draw a crate and its shadow, on two queues where the GPU has them. */
#ifndef HOST_H
#define HOST_H

#include <vulkan/vulkan.h>

#define FRAMES_IN_FLIGHT 3
#define READ_LAYOUT VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL

#define EYE 0.0, 2.6, 5.0
#define PITCH (-0.349066f)
#define FOV 50.0f
#define NEAR_M 0.2f
#define FAR_M 4000.0f
#define TO_SUN -0.8f, 0.48f, 0.36f
/* Irradiances, pre-exposed as the colour is. */
#define SUN 6.5f, 5.7f, 4.6f
#define SKY 0.7f, 1.0f, 1.5f

enum { COMPUTE, GRAPHICS };

typedef struct Target {
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
    VkImageAspectFlags aspect;
} Target;

typedef struct Host {
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkDevice device;
    uint32_t families[2];
    VkQueue queues[2];
    VkSemaphore timelines[2];
    VkCommandPool pools[2];
    VkCommandBuffer ring[2][FRAMES_IN_FLIGHT];
    VkCommandBuffer commands[2]; /* those of this frame */
    uint64_t submitted;

    uint32_t width, height;
    Target color, depth, shadow_map;
    VkPipelineLayout layout;
    VkPipeline pipelines[2]; /* without colour, and with it */
    double sun_from_world[16];
    float jitter[2];
    double walker[3];
} Host;

_Noreturn void fail(const char *message);
#define VK(call) ((call) == VK_SUCCESS ? (void)0 : fail(#call))

/* device.c */
void open_device(Host *host);
VkDeviceMemory allocate(const Host *host, VkMemoryRequirements needs, VkMemoryPropertyFlags flags);
void begin_frame(Host *host);
void submit_frame(Host *host);
void close_device(Host *host);

/* level.c */
float ground_height(double x, double z);
void open_level(Host *host);
void draw_level(const Host *host);
void close_level(const Host *host);

/* grass.c */
void grass_require(const Host *host, VkDeviceCreateInfo *info);
void grass_open(const Host *host, const char *scene);
float grass_cut(const double center[2], float radius, double time);
VkImage grass_draw(const Host *host, double time);
void grass_close(void);

#endif
