/* The renderer on a host's own Vulkan device (pkg-config name terrella-vulkan). It records into the
 * host's command buffers, and never submits or waits for the GPU. It links no Vulkan function.
 *
 * The rules of vulkan.h for threads hold. Submit what is recorded in the order it was recorded, to
 * one queue. Before trl_renderer_destroy, wait until it has all finished. */
#ifndef TERRELLA_EMBED_H
#define TERRELLA_EMBED_H

#include <terrella/vulkan.h>

#include <vulkan/vulkan_core.h>

TRL_BEGIN_DECLS

#define TRL_MAX_CASCADES 8

/* A device needs the features for every renderer, and those of at least one rasteriser. */
typedef enum trl_feature_use {
    TRL_FEATURE_ALWAYS,
    TRL_FEATURE_COMPUTE_RASTER,
    TRL_FEATURE_HARDWARE_RASTER
} trl_feature_use;

typedef struct trl_vulkan_feature {
    const char *name;
    trl_feature_use use;
    VkStructureType type; /* of the struct that holds it */
    size_t offset;        /* of its VkBool32, in bytes from the start of that struct */
} trl_vulkan_feature;

/* Static data, or NULL past the last. No extension is needed. */
TRL_API const trl_vulkan_feature *trl_vulkan_feature_at(size_t index);

/* The handles must outlive the renderer. */
typedef struct trl_vulkan_device {
    size_t struct_size;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance; /* made for Vulkan 1.3 or later */
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;                     /* of a queue for graphics and compute */
    const VkPhysicalDeviceFeatures2 *features; /* the chain that the device was made with */
    /* Optional, in place of the desc's cache_folder. Workers use it at any time, so it must not be
     * externally synchronised, nor the destination of a merge. */
    VkPipelineCache pipeline_cache;
} trl_vulkan_device;

/* As trl_renderer_create, but the desc must not choose a GPU or validate. If a feature is missing,
 * it fails with TRL_ERROR_DEVICE and names it. It waits for the coarsest chunks, and so for any
 * pyramid to be built. The renderer takes trl_renderer_record in place of submit and receive. */
TRL_API trl_status trl_renderer_embed(trl_world *world, const trl_vulkan_device *device,
                                      const trl_renderer_desc *desc, trl_renderer **renderer,
                                      trl_error *error);

typedef struct trl_recording {
    size_t struct_size;
    /* Being recorded, outside any render pass. The renderer places barriers against all that comes
     * before and after, and leaves its own pipeline, descriptors and dynamic state bound. */
    VkCommandBuffer commands;
    /* The host's frame in flight, below TRL_FRAMES_IN_FLIGHT. What was last recorded with this
     * number must have finished on the GPU. */
    uint32_t slot;
    /* The depth image holds depth[0] + depth[1] / (metres, as in trl_picture), clamped to 0 and
     * 1, as trl_camera_from_matrices gives them. Zeros: as in trl_camera_to_matrix. The sky has the
     * depth of infinity. With parallel rays it holds depth[0] + depth[1] * metres, and zeros stand
     * for 0 and 1e-12. */
    double depth[2];
    /* The nearest that the host's own objects come to the eye, so that shadows are fine enough
     * there; 0: they are fitted to the ground alone. */
    double nearest_object;
    /* Leaves the ground out of the shadow maps, which saves time and memory. The host then needs
     * trl_renderer_record_light_probes for the ground's shadows. */
    bool maps_without_ground;
} trl_recording;

typedef struct trl_cascade {
    VkImageView view; /* of its one layer, to draw into */
    /* From a position less the maps' origin to clip space. Its depth grows toward the sun. */
    trl_mat4 matrix;
    float centre[3], radius; /* a point takes the first cascade whose sphere holds it */
    float texel;             /* metres */
    uint32_t _spare[7];
} trl_cascade;

/* The maps hold what can shade the points in view, and may lack the rest. Those are the points
 * between the eye and what the renderer drew, or the sky. A point is lit where the map holds no
 * more than its own depth. To cast a shadow, draw both faces with VK_COMPARE_OP_GREATER. */
typedef struct trl_shadow_maps {
    VkImage image;    /* VK_FORMAT_D32_SFLOAT, with a layer for each cascade */
    VkImageView view; /* of the whole array, to sample */
    uint32_t side;    /* texels */
    uint32_t count;   /* 0 with shadows off, or from far above */
    double origin[3]; /* the eye */
    double metres_per_depth;
    trl_cascade cascades[TRL_MAX_CASCADES];
} trl_shadow_maps;

/* It can be sampled, copied from and drawn into. Both handles are null if it was not asked for. */
typedef struct trl_target {
    VkImage image;
    VkImageView view;
    VkFormat format;
} trl_target;

/* It belongs to the renderer. The struct, its handles and their contents serve for the commands
 * that are recorded before the renderer's next frame. Images are in VK_IMAGE_LAYOUT_GENERAL; once
 * the frame is shaded, the host may leave them in any. */
typedef struct trl_recorded {
    trl_target colour;   /* R8G8B8A8_SRGB, tone mapped */
    trl_target radiance; /* R16G16B16A16_SFLOAT, in the units of trl_picture */
    trl_target depth;    /* D32_SFLOAT */
    trl_target motion;   /* R32G32_SFLOAT, as in trl_picture */
    VkBuffer ids;        /* as in trl_picture; it can be copied from, or bound as storage */
    const trl_shadow_maps *shadows;
    /* With no pixels. The GPU's counts and times are yet to come, and so is `overflowed`, which may
     * take `settled` back. */
    const trl_picture *picture;
    /* With no pixels: the complete figures of the frame that had this slot before, or NULL. */
    const trl_picture *finished;
    trl_target sunlit;        /* R32_SFLOAT, as in trl_picture */
    trl_target normals;       /* R16G16B16A16_SFLOAT, as in trl_picture */
    trl_target classes;       /* R32_UINT, as in trl_picture */
    trl_target cloud_opacity; /* R32_SFLOAT, as in trl_picture */
} trl_recorded;

/* Records a whole frame. `draw` is as for trl_renderer_submit, and names the targets. A frame that
 * must settle waits for workers and files. Any other waits only for shaders, when an effect, an
 * output or a kind of content first appears, and for the 20 coarsest chunks if the chunk pool is
 * resized or flat ground's roots move. If it fails, the command buffer is still fit to submit or to
 * drop; do either before the slot is used again. */
TRL_API trl_status trl_renderer_record(trl_renderer *renderer, const trl_frame *frame,
                                       const trl_draw *draw, const trl_recording *recording,
                                       const trl_recorded **recorded, trl_error *error);

/* The same in two steps, between which the host draws into the shadow maps and leaves them in their
 * layout. The targets are filled by the second, whose `commands` is the same buffer or a later one.
 * The world must not change in between. */
TRL_API trl_status trl_renderer_record_geometry(trl_renderer *renderer, const trl_frame *frame,
                                                const trl_draw *draw,
                                                const trl_recording *recording,
                                                const trl_recorded **recorded, trl_error *error);
TRL_API trl_status trl_renderer_record_shading(trl_renderer *renderer, VkCommandBuffer commands,
                                               trl_error *error);

/* A point of the host's, at which the light is wanted. */
typedef struct trl_light_probe {
    float position[3]; /* less the eye's */
    float _pad_0;
    float normal[3]; /* of its surface, which then shades it only if it faces away; or zeros */
    float _pad_1;
} trl_light_probe;

/* The light at a probe, in the units of radiance. Matte paint there looks like
 *     albedo * (direct * max(dot(normal, direction), 0) + ambient) * transmittance + inscatter. */
typedef struct trl_light_sample {
    float direction[3];        /* toward the sun, or at night the moon */
    float cloud_transmittance; /* the share of its light that clouds let through */
    float direct[3];           /* its light, past the air, clouds, fog, ground and props */
    float _pad_0;
    float ambient[3]; /* from the sky, from what is around and from lamps, for the probe's normal */
    float _pad_1;
    float transmittance[3]; /* from the probe to the eye, through air, fog and clouds */
    float _pad_2;
    float inscatter[3]; /* the light that those add */
    float _pad_3;
} trl_light_sample;

/* The addresses are of buffers with VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT. */
typedef struct trl_light_probes_desc {
    size_t struct_size;
    VkCommandBuffer commands; /* as for trl_renderer_record_shading */
    VkDeviceAddress points;   /* trl_light_probe, on a multiple of 16 */
    VkDeviceAddress shares;   /* gets a float for each */
    uint32_t count;
    /* Gets a trl_light_sample for each, on a multiple of 16. Either this or `shares` may be 0. */
    VkDeviceAddress lights;
} trl_light_probes_desc;

/* Finds the share of the sun's disc that each point sees, past the ground, props and the host's own
 * casters, as shading does for a pixel, and with `lights` all its light. Call it between the two
 * steps, any number of times, once those casters are drawn. Points out of view get only coarse
 * ground, and may lack props. */
TRL_API trl_status trl_renderer_record_light_probes(trl_renderer *renderer,
                                                    const trl_light_probes_desc *desc,
                                                    trl_error *error);

/* Says that the frame last recorded will not be submitted. The next one makes up for it. */
TRL_API void trl_renderer_drop_frame(trl_renderer *renderer);

TRL_END_DECLS
#endif
