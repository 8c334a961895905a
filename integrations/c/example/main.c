/* A Vulkan program with heights and a crate of its own. It grows grass on them, tramples it and cuts it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "host.h"

/* Frames after these are timed. */
#define WARM_UP 30

static double now_ms(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

/* An engine with a window would present the picture. */
static void save(Host *host, VkImage picture, const char *path) {
    size_t pixels = (size_t)host->width * host->height;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, NULL, 0, 4 * pixels, VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    VK(vkCreateBuffer(host->device, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(host->device, buffer, &needs);
    VkDeviceMemory memory = allocate(host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(host->device, buffer, memory, 0));

    begin_frame(host);
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {host->width, host->height, 1}};
    vkCmdCopyImageToBuffer(host->commands[GRAPHICS], picture, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &region);
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(host->commands[GRAPHICS], VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    submit_frame(host);
    VK(vkDeviceWaitIdle(host->device));

    void *bytes;
    VK(vkMapMemory(host->device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    FILE *file = fopen(path, "wb");
    if (!file) fail("the picture's file cannot be made");
    fprintf(file, "P6 %u %u 255\n", host->width, host->height);
    for (size_t pixel = 0; pixel < pixels; pixel++) fwrite((const char *)bytes + 4 * pixel, 1, 3, file);
    if (ferror(file) | fclose(file)) fail("the picture cannot be written");
    vkDestroyBuffer(host->device, buffer, NULL);
    vkFreeMemory(host->device, memory, NULL);
}

int main(int count, char **args) {
    if (count != 6 || atoi(args[3]) < 1 || atoi(args[4]) < 1 || atoi(args[5]) < 1) fail("usage: crate SCENE FILE.ppm WIDTH HEIGHT FRAMES");
    Host host = {.width = (uint32_t)atoi(args[3]), .height = (uint32_t)atoi(args[4])};
    int frames = atoi(args[5]);
    open_device(&host);
    printf("queues: %d\n", host.families[COMPUTE] == host.families[GRAPHICS] ? 1 : 2);
    grass_open(&host, args[1]);
    open_level(&host);
    printf("stubble: %.2f m\n", grass_cut((double[]){-2.2, 1.2}, 0.7f, -10.0));

    VkImage picture = VK_NULL_HANDLE;
    double started_ms = 0;
    for (int frame = 0; frame < frames; frame++) {
        if (frame == WARM_UP) {
            VK(vkDeviceWaitIdle(host.device));
            started_ms = now_ms();
        }
        /* Roberts's sequence R2. */
        host.jitter[0] = (float)fmod(frame * 0.7548777, 1.0) - 0.5f;
        host.jitter[1] = (float)fmod(frame * 0.5698403, 1.0) - 0.5f;
        host.walker[0] = 1.8 + frame / 60.0, host.walker[2] = 1.8;
        begin_frame(&host);
        draw_level(&host);
        picture = grass_draw(&host, frame / 60.0);
        submit_frame(&host);
    }
    VK(vkDeviceWaitIdle(host.device));
    if (frames > WARM_UP) printf("%.2fms a frame\n", (now_ms() - started_ms) / (frames - WARM_UP));
    save(&host, picture, args[2]);
    grass_close();
    close_level(&host);
    close_device(&host);
    return EXIT_SUCCESS;
}
