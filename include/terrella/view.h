/* A view turns a camera into a plan: the chunks and clusters to draw. The Vulkan renderer has one
 * inside it; a host with another graphics API makes its own.
 *
 * A view is used by one thread at a time. Several can share a world, each on its own thread, and
 * one view can serve several cameras in turn from one cache. */
#ifndef TERRELLA_VIEW_H
#define TERRELLA_VIEW_H

#include <terrella/chunk.h>
#include <terrella/cluster.h>
#include <terrella/lens.h>
#include <terrella/lights.h>
#include <terrella/props.h>
#include <terrella/world.h>

TRL_BEGIN_DECLS

#define TRL_CHUNK_RES 16 /* the `res` of a plan's chunks */

typedef struct trl_view trl_view;

typedef struct trl_view_desc {
    size_t struct_size;
    uint32_t chunk_slots;       /* the size of the chunk cache, at least 64; 0: 16384 */
    uint32_t chunks_per_update; /* the most new chunks in one plan, at least 20; 0: 512 */
} trl_view_desc;

/* Culling changes what is drawn, never which chunks are selected, nor the picture. */
typedef enum trl_cull {
    TRL_CULL_FULL,    /* by frustum, horizon and occlusion */
    TRL_CULL_FRUSTUM, /* by frustum alone */
    TRL_CULL_NONE     /* by nothing but `cull_distance` */
} trl_cull;

typedef enum trl_quality {
    TRL_QUALITY_FAST,
    /* Traces paths of light among the ground and props, however long that takes. It needs a frame
     * that settles, a world with shadows, and TRL_INSTANCING_GPU. */
    TRL_QUALITY_EXACT,
    /* For weaker GPUs. Both have no bounced light, and coarser geometry, shadows and clouds. The
     * second is the coarser, and draws a frame that need not settle at half its width and height,
     * and enlarges it. */
    TRL_QUALITY_FASTER,
    TRL_QUALITY_FASTEST
} trl_quality;

/* Pixels of a camera's picture, from its top left. */
typedef struct trl_rectangle {
    uint32_t x, y, width, height;
} trl_rectangle;

typedef struct trl_frame {
    size_t struct_size;
    trl_camera camera;
    double sun[3]; /* toward the sun, in world axes; zeros: behind the camera's left shoulder */
    /* Pixels that drawn geometry may lie from the true surface. 0: 1, or more at a lower quality.
     */
    double pixel_error;
    trl_cull cull;
    /* If false, coarser ground stands in for what is loading, and the call waits for no worker or
     * file, except for the root chunks when the cache has been emptied. If true, it waits, and the
     * result depends on nothing but the world and this struct. */
    bool settle;
    /* A camera whose ground and props are loaded too, when this one has all it needs; or NULL.
     * They are never waited for, so the next camera of a path hides a settled frame's loading. */
    const trl_camera *preload;
    trl_lens lens; /* of every camera in the frame */
    /* Draws only this part of the picture, with the detail that it has in the whole, so that
     * windows join with no seam, but for a faint line in fog and clouds. Zeros: all of it. */
    trl_rectangle window;
    trl_sky sky;
    trl_quality quality;
    uint32_t paths; /* that exact light traces for each pixel; 0: 256 */
} trl_frame;

typedef struct trl_plan_chunk {
    trl_chunk_gpu chunk;
    double anchor[3]; /* a world position at its corner 0, near the ground */
    /* Draw each vertex at mix(the parent's surface, its own, morph), and nothing pops. See
     * trl_chunk_morph_pairs. */
    float morph;
    uint32_t parent_slot;
    float skirt_depth; /* deep enough to meet its neighbours */
    uint32_t _spare[3];
} trl_plan_chunk;

typedef struct trl_plan_cluster {
    trl_instanced_cluster cluster;
    trl_layer layer;
    float lod_scale; /* multiply switch distances by this */
    /* The array of instances is the same for as long as both of these are. */
    uint64_t key, revision;
    uint64_t id_base; /* instance k has the id id_base + ids[k] */
    const uint32_t *ids;
    const uint8_t (*colours)[4]; /* sRGB, to multiply each one's albedo by; or NULL */
    uint64_t _spare[2];
} trl_plan_cluster;

/* It belongs to the view, and lasts until the view's next update or the world's next change. */
typedef struct trl_plan {
    /* Chunks that are new in their slots, to be realized before anything is drawn. */
    const trl_chunk_gpu *new_chunks;
    size_t new_chunk_count;
    /* What to draw, with no gap or overlap, in the order of face and path. */
    const trl_plan_chunk *chunks;
    size_t chunk_count;
    /* Those that may be in view and in range, by layer. */
    const trl_plan_cluster *clusters;
    size_t cluster_count;

    uint32_t deepest_level;
    size_t chunks_needed;      /* the slots that this frame uses, parents included */
    size_t instances_resident; /* in view or not */
    double coarsening; /* above 1 if the cache is too small: the pixel error was multiplied by it */
    /* Nothing is left to load. When settling, update until this is true, and realize the new chunks
     * of every plan on the way. */
    bool settled;
    bool preloaded; /* the same for the frame's `preload` camera */
} trl_plan;

/* Waits for the coarsest chunks, and so for any pyramid to be built. `desc` may be NULL. The world
 * must outlive the view. */
TRL_API trl_status trl_view_create(trl_world *world, const trl_view_desc *desc, trl_view **view,
                                   trl_error *error);

/* Waits for those of its loads that are running. */
TRL_API void trl_view_destroy(trl_view *view);

/* Fails if a source did, and tries it again next time. When settling, fails with TRL_ERROR_BUDGET
 * if the cache is too small; *plan then gives only `chunks_needed`. */
TRL_API trl_status trl_view_update(trl_view *view, const trl_frame *frame, const trl_plan **plan,
                                   trl_error *error);

TRL_END_DECLS
#endif
