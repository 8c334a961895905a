/* Sward's grass for C and C++. `docs/engines.md` is the guide, and `docs/embedding.md` says what the
 * images hold and how frames are synchronised.
 *
 * Start each struct that has a `version` as `{SWARD_VERSION}`: a field that is left 0 takes its default.
 * Lengths are metres. X is east, Y is up and Z is south. A world may be used from any threads at once,
 * and a renderer from one at a time. Pointers that you pass are not kept, but for `SwardWorldDesc.user`.
 */
#ifndef SWARD_H
#define SWARD_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Later versions only add fields at the ends of structs, and go on taking this one. */
#define SWARD_VERSION 1u

typedef struct SwardWorld SwardWorld;
typedef struct SwardRenderer SwardRenderer;

/* ---- Errors ---- */

typedef int32_t SwardResult;
enum {
    SWARD_OK = 0,
    SWARD_ERROR_NULL = 1,          /* a pointer or a handle that is needed is null */
    SWARD_ERROR_VERSION = 2,       /* a struct's `version` is not one that the library knows */
    SWARD_ERROR_INVALID = 3,       /* a value is out of its range */
    SWARD_ERROR_SCENE = 4,         /* the scene, or a file that it names, cannot be used */
    SWARD_ERROR_DEVICE = 5,        /* after this or a later code from recording, submit nothing of the frame, */
    SWARD_ERROR_OUT_OF_MEMORY = 6, /* and destroy the renderer */
    SWARD_ERROR_INTERNAL = 7       /* a fault in Sward */
};

/* The cause and remedy of this thread's last error, in UTF-8. It lasts until the next one. */
const char *sward_message(void);

/* ---- The device ---- */

typedef struct SwardGpu {
    uint32_t version;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance; /* made for Vulkan 1.3 */
    VkPhysicalDevice physical_device;
} SwardGpu;

/* Adds Sward's extensions and features to yours, whichever feature structs you chain; it writes to them.
 * What it adds lasts until this thread calls it again. Fails if the GPU cannot run Sward. */
SwardResult sward_add_requirements(const SwardGpu *gpu, VkDeviceCreateInfo *info);

/* ---- The world ---- */

/* A value of the ground, without features too fine for samples `spacing` apart. It is called from
 * several threads, and must give the same answer until `sward_invalidate` says otherwise. */
typedef float (*SwardGroundFunction)(void *user, double x, double z, double spacing);

typedef struct SwardWorldDesc {
    uint32_t version;
    const char *scene;           /* a built-in name, a scene file or a height file */
    const char *const *settings; /* keys to change, each as "wind.speed=8" */
    uint32_t setting_count;
    SwardGroundFunction height;  /* your ground; null for the scene's */
    SwardGroundFunction density; /* from 0 to 1, with `height`; null for 1 */
    void *user;                  /* must outlive the world and every renderer that has drawn it */
} SwardWorldDesc;

SwardResult sward_create_world(const SwardWorldDesc *desc, SwardWorld **world);
/* A renderer keeps what it needs of it. Null is ignored. */
void sward_destroy_world(SwardWorld *world);
/* Your heights or density have changed between two corners. */
SwardResult sward_invalidate(const SwardWorld *world, double x0, double z0, double x1, double z1);

enum { SWARD_MARK_CUT, SWARD_MARK_BURN, SWARD_MARK_FLATTEN, SWARD_MARK_BLAST, SWARD_MARK_DOWNWASH };

/* An event of the scene, as `docs/play.md` describes it. */
typedef struct SwardMark {
    uint32_t version;
    uint32_t kind;
    double time;
    const double *points; /* X and Z of each: one for a circle, and more for a stroke */
    uint32_t point_count;
    float radius;   /* of the circle, or to each side of the stroke */
    float height;   /* that a cut leaves; 0.05 */
    float spread;   /* how far a fire may spread; 2 */
    float speed;    /* of a blast or a downwash, in metres a second; 20 */
    float duration; /* of a downwash, in seconds; 10 */
} SwardMark;

SwardResult sward_mark(const SwardWorld *world, const SwardMark *mark);
/* Saves the marks for a saved game. Free `*bytes` with `sward_free_saved`. */
SwardResult sward_save_marks(const SwardWorld *world, double time, uint8_t **bytes, size_t *size);
void sward_free_saved(uint8_t *bytes, size_t size);
/* A damaged save changes nothing. */
SwardResult sward_restore_marks(const SwardWorld *world, const uint8_t *bytes, size_t size);

typedef struct SwardPoint {
    uint32_t version;
    float ground;
    float normal[3];
    float water; /* its level, or the ground's where there is none */
    float grass_height;
    float cover; /* from 0 to 1 */
    float wind[2];
    float burnt; /* from 0 to 1 */
    float heat;  /* from 0 to 1 */
} SwardPoint;

/* It needs no GPU. The first call in an area makes its ground. */
SwardResult sward_query(const SwardWorld *world, double x, double z, double time, SwardPoint *point);

/* ---- The renderer ---- */

typedef struct SwardRendererDesc {
    uint32_t version;
    const SwardGpu *gpu;
    VkDevice device; /* made with `sward_add_requirements` */
    uint32_t graphics_family;
    uint32_t compute_family; /* the same, with one queue */
    uint32_t frames_in_flight; /* from 1 to 16, counting the one being recorded */
    uint32_t width;
    uint32_t height;
    VkBool32 debug_utils; /* whether the instance has VK_EXT_debug_utils, for names and labels */
    VkPipelineCache pipeline_cache;
} SwardRendererDesc;

SwardResult sward_create_renderer(const SwardRendererDesc *desc, const SwardWorld *world, SwardRenderer **renderer);
/* Another view, which shares the first's ground, assets and marks. Submit the frames of all in order. */
SwardResult sward_create_view(const SwardRenderer *first, uint32_t width, uint32_t height, SwardRenderer **renderer);
/* Once the GPU has finished its frames, and before the device. Null is ignored. */
void sward_destroy_renderer(SwardRenderer *renderer);
SwardResult sward_resize(SwardRenderer *renderer, uint32_t width, uint32_t height);
SwardResult sward_set_world(SwardRenderer *renderer, const SwardWorld *world);

typedef struct SwardCamera {
    double position[3];
    float orientation[4];      /* a unit quaternion, X, Y, Z and W; unturned, it looks along -Z */
    float fov;                 /* vertical, in degrees; 60 */
    float shift[2];            /* of an off-centre view, right and up, in halves of its height */
    float aspect;              /* the picture's */
    float orthographic_height; /* 0 for a perspective */
    float near_plane;          /* both 0: reversed depth, from 0.05 to infinity */
    float far_plane;           /* may be INFINITY */
} SwardCamera;

/* One of your images. A null view says that there is none. */
typedef struct SwardInput {
    VkImageView view;
    VkImageLayout layout;
} SwardInput;

/* An unseen capsule that tramples. Keep each at the same index from frame to frame. */
typedef struct SwardBody {
    double a[3];
    double b[3];
    float radius;
} SwardBody;

typedef struct SwardLamp {
    double position[3];
    float intensity[3]; /* the irradiance at 1 m: in your units with SWARD_FRAME_LIGHT, or else in lux */
    float range;
    float direction[3];
    float cone[2]; /* a spot's inner and outer whole angles, in degrees; 0 for a point */
} SwardLamp;

/* A rotor's downwash if `outflow` is not 0, or else a jet. Speeds are metres a second. */
typedef struct SwardWind {
    double center[2];
    float radius;
    float velocity[2];
    float outflow;
} SwardWind;

enum { SWARD_STAGE_PICTURE, SWARD_STAGE_ANTIALIASED, SWARD_STAGE_LIT, SWARD_STAGE_GBUFFER };

enum {
    SWARD_FRAME_NO_TERRAIN = 1, /* you draw the ground */
    SWARD_FRAME_NO_SKY = 2,
    SWARD_FRAME_REVERSED_DEPTH = 4,
    SWARD_FRAME_JITTER = 8,          /* `jitter` is given */
    SWARD_FRAME_LIGHT = 16,          /* the two irradiances are given */
    SWARD_FRAME_WAIT_FOR_GROUND = 32 /* blocks until it has loaded in full detail */
};

typedef struct SwardFrame {
    uint32_t version;
    uint32_t flags;
    uint32_t stage;
    VkCommandBuffer graphics;
    VkCommandBuffer compute; /* null: the same */
    double time;             /* in seconds */
    SwardCamera camera;
    float jitter[2]; /* of your sample from the pixel's centre, in pixels right and down */
    float to_sun[3]; /* the scene's */
    float sun_irradiance[3];
    float sky_irradiance[3];
    SwardInput depth;
    SwardInput color;
    SwardInput shadow;      /* a 2D array of your sun's cascades, or with none a mask of the picture */
    const double *cascades; /* for each, 16 numbers by columns: from the world to Vulkan's clip space */
    uint32_t cascade_count; /* up to 4 */
    const SwardBody *bodies;
    uint32_t body_count; /* up to 1,048,576 */
    const SwardLamp *lamps;
    uint32_t lamp_count; /* up to 1,024 */
    const SwardWind *winds;
    uint32_t wind_count;
} SwardFrame;

/* In the GENERAL layout. It is all 0 if the stage does not have it. */
typedef struct SwardOutput {
    VkImage image;
    VkImageView view;
    VkFormat format;
} SwardOutput;

typedef struct SwardOutputs {
    uint32_t version;
    SwardOutput picture;
    SwardOutput color;
    SwardOutput depth;
    SwardOutput motion;
    SwardOutput albedo;
    SwardOutput normal;
    SwardOutput translucency;
    SwardOutput occlusion;
} SwardOutputs;

/* Records frame N, outside any render pass, once frame N - `frames_in_flight` has finished. On two queues,
 * graphics N waits for compute N, and compute N for graphics N - 2. Bind your own state again afterwards. */
SwardResult sward_record(SwardRenderer *renderer, const SwardFrame *frame, SwardOutputs *outputs);

typedef struct SwardShadowTarget {
    uint32_t version;
    VkImageView view; /* of one layer of depth */
    VkFormat format;
    VkImageLayout layout; /* VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL */
    uint32_t width;
    uint32_t height;
    double clip_from_world[16];
    VkBool32 canopy; /* whether the grass casts too */
} SwardShadowTarget;

/* Draws the last frame's trees, rock and meshes into one of your shadow maps of the sun, as a part of that frame. */
SwardResult sward_record_shadow(SwardRenderer *renderer, const SwardShadowTarget *target, VkCommandBuffer graphics);

#ifdef __cplusplus
}
#endif

#endif
