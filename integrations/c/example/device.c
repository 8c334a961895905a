/* The host's device, and its ring of frames. */
#include <stdio.h>
#include <stdlib.h>

#include "host.h"

_Noreturn void fail(const char *message) {
    fprintf(stderr, "error: %s\n", message);
    exit(EXIT_FAILURE);
}

static void choose_gpu(Host *host) {
    VkPhysicalDevice gpus[16];
    uint32_t count = 16;
    if (vkEnumeratePhysicalDevices(host->instance, &count, gpus) < 0 || count == 0) fail("there is no Vulkan device");
    host->gpu = gpus[0];
    for (uint32_t index = count; index-- > 0;) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(gpus[index], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) host->gpu = gpus[index];
    }

    VkQueueFamilyProperties families[16];
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(host->gpu, &count, families);
    host->families[COMPUTE] = UINT32_MAX;
    for (uint32_t index = count; index-- > 0;) {
        VkQueueFlags flags = families[index].queueFlags;
        if (flags & VK_QUEUE_COMPUTE_BIT) host->families[flags & VK_QUEUE_GRAPHICS_BIT ? GRAPHICS : COMPUTE] = index;
    }
    if (host->families[COMPUTE] == UINT32_MAX) host->families[COMPUTE] = host->families[GRAPHICS];
}

void open_device(Host *host) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VK(vkCreateInstance(&instance, NULL, &host->instance));
    choose_gpu(host);

    /* It has features of its own, one in the struct of its version of Vulkan and one apart. */
    VkPhysicalDeviceDynamicRenderingFeatures rendering = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, NULL, VK_TRUE};
    VkPhysicalDeviceVulkan12Features core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &rendering, .timelineSemaphore = VK_TRUE};
    const float priority = 1.0f;
    VkDeviceQueueCreateInfo queues[2];
    for (int queue = 0; queue < 2; queue++) {
        queues[queue] = (VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, host->families[queue], 1, &priority};
    }
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &core, 0, host->families[0] == host->families[1] ? 1 : 2, queues};
    grass_require(host, &info);
    VK(vkCreateDevice(host->gpu, &info, NULL, &host->device));

    for (int queue = 0; queue < 2; queue++) {
        vkGetDeviceQueue(host->device, host->families[queue], 0, &host->queues[queue]);
        VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL, VK_SEMAPHORE_TYPE_TIMELINE};
        VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline};
        VK(vkCreateSemaphore(host->device, &semaphore, NULL, &host->timelines[queue]));
        VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, host->families[queue]};
        VK(vkCreateCommandPool(host->device, &pool, NULL, &host->pools[queue]));
        VkCommandBufferAllocateInfo buffers = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, host->pools[queue], VK_COMMAND_BUFFER_LEVEL_PRIMARY, FRAMES_IN_FLIGHT};
        VK(vkAllocateCommandBuffers(host->device, &buffers, host->ring[queue]));
    }
}

VkDeviceMemory allocate(const Host *host, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(host->gpu, &offered);
    for (uint32_t type = 0; type < offered.memoryTypeCount; type++) {
        if (!(needs.memoryTypeBits >> type & 1) || (offered.memoryTypes[type].propertyFlags & flags) != flags) continue;
        VkDeviceMemory memory;
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
        VK(vkAllocateMemory(host->device, &info, NULL, &memory));
        return memory;
    }
    fail("the GPU has no such memory");
}

/* A timeline is at N + 1 once its queue has finished frame N. This is its value some frames before the next. */
static uint64_t before(const Host *host, uint64_t frames) { return host->submitted + 1 > frames ? host->submitted + 1 - frames : 0; }

void begin_frame(Host *host) {
    uint64_t oldest = before(host, FRAMES_IN_FLIGHT);
    VkSemaphoreWaitInfo wait = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &host->timelines[GRAPHICS], &oldest};
    VK(vkWaitSemaphores(host->device, &wait, UINT64_MAX));
    for (int queue = 0; queue < 2; queue++) {
        host->commands[queue] = host->ring[queue][host->submitted % FRAMES_IN_FLIGHT];
        VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        VK(vkBeginCommandBuffer(host->commands[queue], &begin));
    }
}

void submit_frame(Host *host) {
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    for (int queue = COMPUTE; queue <= GRAPHICS; queue++) {
        uint64_t awaited = before(host, queue == COMPUTE ? 2 : 0), signalled = before(host, 0);
        VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1, &awaited, 1, &signalled};
        VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &host->timelines[1 - queue], &stages, 1, &host->commands[queue], 1, &host->timelines[queue]};
        VK(vkEndCommandBuffer(host->commands[queue]));
        VK(vkQueueSubmit(host->queues[queue], 1, &info, VK_NULL_HANDLE));
    }
    host->submitted++;
}

void close_device(Host *host) {
    for (int queue = 0; queue < 2; queue++) {
        vkDestroyCommandPool(host->device, host->pools[queue], NULL);
        vkDestroySemaphore(host->device, host->timelines[queue], NULL);
    }
    vkDestroyDevice(host->device, NULL);
    vkDestroyInstance(host->instance, NULL);
}
