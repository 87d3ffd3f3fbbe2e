/* The Vulkan renderer (pkg-config name terrella-vulkan). It needs Vulkan 1.3, and no display. Here
 * it makes its own device and brings pictures to host memory; embed.h puts it on yours.
 *
 * A renderer is used by one thread at a time, and several can share a world, each on its own
 * thread. The world must not change during a submit, nor between the submit and the receive of a
 * frame that must settle, since that may be drawn again. */
#ifndef TERRELLA_VULKAN_H
#define TERRELLA_VULKAN_H

#include <terrella/terrella.h>

TRL_BEGIN_DECLS

#define TRL_FRAMES_IN_FLIGHT 3
#define TRL_MAX_SAMPLES 256
#define TRL_MAX_CAMERAS 1024     /* in one call */
#define TRL_MAX_PIXELS 134217728 /* in one image; unless it settles, a device may allow fewer */

typedef struct trl_renderer trl_renderer;

typedef struct trl_gpu_info {
    char name[256];
    char missing[64];      /* a feature that it lacks, or empty if it can be used */
    uint64_t memory_bytes; /* of its largest heap */
    bool software;
    bool compute_raster; /* it has the 64-bit atomics that the compute rasteriser needs */
    uint64_t _spare[8];
} trl_gpu_info;

/* Describes up to `capacity` devices, and sets *count to how many there are. With no driver
 * it fails with TRL_ERROR_DEVICE. */
TRL_API trl_status trl_list_gpus(trl_gpu_info *gpus, size_t capacity, size_t *count,
                                 trl_error *error);

typedef enum trl_raster {
    TRL_RASTER_AUTO, /* compute where the device can, else hardware */
    TRL_RASTER_HARDWARE
} trl_raster;

typedef enum trl_instancing {
    TRL_INSTANCING_GPU,    /* resident matrices; culling and LOD in compute */
    TRL_INSTANCING_CLUSTER /* whole clusters culled, and bucketed by LOD, on the CPU each frame */
} trl_instancing;

typedef struct trl_renderer_desc {
    size_t struct_size;
    bool choose_gpu; /* if false, the fastest kind that can be used is taken */
    uint32_t gpu;    /* its place in trl_list_gpus */
    /* A cap on the device memory that it allocates, in bytes, which leaves out the driver's own. On
     * a host's device, buffers that were replaced can exceed it until their frames finish. With 0
     * it takes what the scene needs. */
    uint64_t memory;
    trl_raster raster;
    trl_instancing instancing;
    uint32_t chunks_per_update; /* as in trl_view_desc */
    /* Runs under the validation layer, with its synchronisation checks, and logs what it says as
     * TRL_LOG_ERROR. */
    bool validate;
    /* An existing folder in which compiled shaders are kept between runs, or NULL. */
    const char *cache_folder;
} trl_renderer_desc;

/* It uses the world's host and workers, so the world must outlive it. `desc` may be NULL. */
TRL_API trl_status trl_renderer_create(trl_world *world, const trl_renderer_desc *desc,
                                       trl_renderer **renderer, trl_error *error);

/* Waits for its frames, unless it is on a host's device. */
TRL_API void trl_renderer_destroy(trl_renderer *renderer);

#define TRL_OUTPUT_COLOUR 1u
#define TRL_OUTPUT_DEPTH 2u
#define TRL_OUTPUT_IDS 4u
#define TRL_OUTPUT_RADIANCE 8u
#define TRL_OUTPUT_MOTION 16u
#define TRL_OUTPUT_SUNLIT 32u
#define TRL_OUTPUT_NORMALS 64u
#define TRL_OUTPUT_CLASSES 128u
#define TRL_OUTPUT_CLOUD_OPACITY 256u

/* The first word of a pixel's ids. */
#define TRL_ID_SKY 0u
#define TRL_ID_GROUND 1u
#define TRL_ID_WATER 2u
#define TRL_ID_BUILDING 3u
#define TRL_ID_BRIDGE 4u
#define TRL_ID_FIRST_LAYER 16u

#define TRL_SHOW_LODS 1u /* colours chunks by level, and props by LOD */
#define TRL_SHOW_WIREFRAME 2u

typedef struct trl_draw {
    size_t struct_size;
    uint32_t outputs; /* TRL_OUTPUT_*; with none, the frame is only drawn */
    uint32_t samples; /* for colour and radiance; the rest are taken at the pixel's centre. 0: 1 */
    /* Antialiases colour from earlier frames instead, by sampling each frame up to half a pixel
     * off centre, its other outputs too. A settled frame ignores it. */
    bool temporal;
    double exposure; /* multiplies radiance before tone mapping; 0: to suit the light */
    double time;     /* seconds; moves the waves, and all that the weather moves */
    uint32_t show;   /* TRL_SHOW_* */
    /* Looks from here at what was selected and culled for the frame's camera; or NULL. */
    const trl_camera *observer;
    /* What motion is measured from. NULL: the camera of the frame before, or none for a settled
     * frame. Its principal point is taken to be this frame's, so jitter is no motion. Props add the
     * moves that were made since this renderer's last frame. In a settled frame that has a
     * `previous`, movers add their last move however old it is. */
    const trl_camera *previous;
    /* Leaves the outputs on an NVIDIA GPU: the picture's pointers are then CUDA's, in the primary
     * context of its `cuda_device`. Finish reading them before they cease to last. Such a frame is
     * never drawn in tiles. */
    bool for_cuda;
    /* Seconds since the frame that motion is measured from, for what the wind moves. 0: since the
     * frame before, or none for a settled frame. */
    double interval;
} trl_draw;

typedef enum trl_pass {
    TRL_PASS_UPLOAD,
    TRL_PASS_REALIZE,
    TRL_PASS_SHADOWS,
    TRL_PASS_TERRAIN,
    TRL_PASS_CULL,
    TRL_PASS_PROPS,
    TRL_PASS_SHADE,
    TRL_PASS_READBACK,
    TRL_PASS_BOUNCE, /* what of it runs alongside the shadows of props counts as theirs */
    /* What is smaller than a pixel: lamps, stars, rain and snow. Clouds and fog too, unless they
     * run alongside shadows or bounce. */
    TRL_PASS_WEATHER
} trl_pass;

/* A static string, or NULL past the last pass. */
TRL_API const char *trl_pass_name(trl_pass pass);

/* It belongs to the renderer. It lasts until its next receive, render or capture, or until a submit
 * that leaves TRL_FRAMES_IN_FLIGHT waiting. Rows run from the
 * top, with no padding. Outputs that were not asked for are NULL. */
typedef struct trl_picture {
    uint32_t width, height;
    const uint8_t *colour; /* sRGB and alpha 255 */
    const float *depth;    /* metres along the optical axis, or as lens.h says; NaN for sky */
    const uint32_t *ids;   /* three a pixel: TRL_ID_*, and the instance id's low and high words */
    const float *radiance; /* linear RGB; 1 is white ground that faces the sun, with no air */
    const float *motion;   /* two a pixel: where its point was, less where it is, in pixels */

    const char *device;  /* its name */
    bool compute_raster; /* else the hardware drew it */
    bool settled;        /* nothing was missing or coarsened */
    bool preloaded;      /* as in trl_plan */
    bool overflowed;     /* some props or triangles found no room. It is then not settled */
    double coarsening;   /* above 1 if memory was short: the pixel error was multiplied by it */
    double sun[3];       /* toward the sun that was used, in world axes */
    double exposure;     /* that was used */
    uint32_t chunks, deepest_level, draw_calls;
    uint32_t chunks_realized;
    uint64_t samples_realized; /* heights, each with a normal and a colour */
    uint64_t octaves_realized; /* of relief, summed over those samples */
    uint64_t triangles;        /* that the camera drew; an impostor counts as one */
    uint64_t instances_resident, instances_tested, instances_drawn; /* tested: one by one */
    uint64_t gpu_memory_bytes, uploaded_bytes;
    double plan_ms;   /* on the CPU: selection, the cache and the plan */
    double record_ms; /* on the CPU: turning the plan into commands */
    double gpu_ms;    /* by the device's timestamps, which software drivers can get wrong */
    /* By trl_pass. Work that overlaps counts once: new chunks may count as shading or props, and
     * temporal antialiasing as readback. */
    double pass_ms[16];

    /* The share of the sun's disc that each pixel's point sees past ground and props, from 0 to 1.
     * It is 1 with shadows off, and NaN for sky. */
    const float *sunlit;
    /* Three a pixel: the unit normal that it is shaded with, in the camera's axes; NaN for sky. */
    const float *normals;
    /* 1, or more if it was too large to draw at once. Its counts and times are then sums over the
     * tiles, and `deepest_level`, `instances_resident` and `gpu_memory_bytes` are the greatest. */
    uint32_t tiles;
    const uint32_t *classes; /* a trl_class, or one of the world's own */

    /* These are set by trl_renderer_capture alone. */
    const uint16_t *levels; /* `channels` a pixel, each from 0 to 2^bits - 1 */
    uint32_t channels, bits;
    uint32_t moments; /* into which the shutter's time was cut */

    int32_t cuda_device; /* if it was drawn `for_cuda` */

    /* The share of the light from each pixel's point, or from the sky, that clouds stop. */
    const float *cloud_opacity;
    double luminance; /* candelas a square metre, of a radiance of 1 */
} trl_picture;

/* Starts a frame. Up to TRL_FRAMES_IN_FLIGHT may be waiting to be received. A frame that must
 * settle and is too large for `memory` or the device is drawn in tiles, before this returns. If
 * even those do not fit, it fails with TRL_ERROR_BUDGET, and says how much is enough. A NULL `draw`
 * asks for colour. After any failure but TRL_ERROR_DEVICE_LOST, the next frame may be tried. */
TRL_API trl_status trl_renderer_submit(trl_renderer *renderer, const trl_frame *frame,
                                       const trl_draw *draw, trl_error *error);

/* Waits for the oldest frame that was submitted. One that must settle and overflowed is drawn
 * again. */
TRL_API trl_status trl_renderer_receive(trl_renderer *renderer, const trl_picture **picture,
                                        trl_error *error);

/* Submits and receives, with no other frame waiting. */
TRL_API trl_status trl_renderer_render(trl_renderer *renderer, const trl_frame *frame,
                                       const trl_draw *draw, const trl_picture **picture,
                                       trl_error *error);

/* Draws `count` frames, with no other frame waiting, and points pictures[k] at that of frames[k].
 * Each is settled, whatever its `settle`, preloads nothing, and has the bits that it would have
 * alone. They share the renderer's cache, which grows to hold what all of them need, and as far as
 * they can one submission. They may differ in anything. Each picture's times are an equal share of
 * the call's, and what they load together is counted in the first one's figures.
 *
 * `draw` is for them all. Its `previous` is NULL or has a camera for each, and it has no
 * `observer`. The pictures last until the renderer's next submit, render or capture. After a
 * failure there are no pictures, and the message names the camera. */
TRL_API trl_status trl_renderer_render_many(trl_renderer *renderer, size_t count,
                                            const trl_frame *frames, const trl_draw *draw,
                                            const trl_picture **pictures, trl_error *error);

typedef struct trl_capture {
    size_t struct_size;
    const trl_sensor *sensor;
    uint64_t number; /* such as the frame's; with the sensor's seed, it picks the noise */
    /* Sets the pose of frame->camera, and puts the world's movers, where they are `seconds` after
     * the frame's time, which may be negative. It is called on the calling thread, many times and
     * in any order, and last with 0. NULL if nothing moves. */
    trl_status (*move)(void *user, double seconds, trl_frame *frame, trl_error *error);
    void *user;
} trl_capture;

/* Draws a settled frame through a sensor, with no other frame waiting. The frame's time is the
 * middle of its middle row's exposure. It has no `window`, and `draw` no `observer`, `previous` or
 * `for_cuda`. Motion is measured over the draw's `interval`, which must not be negative.
 *
 * With TRL_OUTPUT_COLOUR the picture has `levels`, and `colour` is those in 8 bits. Radiance is the
 * mean over the exposure, before the optics. The other outputs are sharp, as each row sees them in
 * the middle of its exposure. Counts and times are those of the middle moment. */
TRL_API trl_status trl_renderer_capture(trl_renderer *renderer, const trl_frame *frame,
                                        const trl_draw *draw, const trl_capture *capture,
                                        const trl_picture **picture, trl_error *error);

/* From now on the lidar traces on a device of its own. Of the desc, which may be NULL, it reads the
 * choice of GPU, `validate` and `cache_folder`. It fails with TRL_ERROR_DEVICE, and the lidar stays
 * as it was, if the GPU has no doubles, or is a software driver that was not chosen by number.
 *
 * Ground from sources or under edits, and an ellipsoid's, is still traced on the CPU. */
TRL_API trl_status trl_lidar_use_gpu(trl_lidar *lidar, const trl_renderer_desc *desc,
                                     trl_error *error);

TRL_END_DECLS
#endif
