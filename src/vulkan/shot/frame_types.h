/* The two things that the parts add to together: a frame's features, and its constants. This is the
 * only file that includes the folders that come after its own. */
#ifndef VULKAN_SHOT_FRAME_TYPES_H
#define VULKAN_SHOT_FRAME_TYPES_H

#include "vulkan/air/air_types.h"
#include "vulkan/ground/ground_types.h"
#include "vulkan/horizon/horizon_types.h"
#include "vulkan/models/models_types.h"
#include "vulkan/picture/picture_types.h"
#include "vulkan/props/props_types.h"
#include "vulkan/raster/raster_types.h"
#include "vulkan/shot/shot_types.h"
#include "vulkan/water/water_types.h"

/* Each part's NAME_features says which of its own a frame has. Shaders test them with HAS(), and
 * are compiled without the code that a frame does not need. */
#define FEATURE_RELIEF (1u << 0) /* ground */
#define FEATURE_CRATERS (1u << 1)
#define FEATURE_REGOLITH (1u << 2)
#define FEATURE_CANOPY (1u << 3)
#define FEATURE_GROUND_TEXTURES (1u << 4)
#define FEATURE_PROPS (1u << 5)    /* props */
#define FEATURE_HARDWARE (1u << 6) /* raster */
#define FEATURE_SHADOWS (1u << 7)
#define FEATURE_SHADOW_IMAGE (1u << 8) /* shadows are read from the depth image, not the buffer */
#define FEATURE_ATMOSPHERE (1u << 9)   /* air */
#define FEATURE_OCEAN (1u << 10)       /* water */
#define FEATURE_SHOW (1u << 11)        /* picture */
#define FEATURE_IDS (1u << 12)
#define FEATURE_RADIANCE (1u << 13)
#define FEATURE_HALF_RADIANCE (1u << 14)
#define FEATURE_MOTION (1u << 15)
#define FEATURE_SUNLIT (1u << 16)
#define FEATURE_NORMALS (1u << 17)
#define FEATURE_HALF_NORMALS (1u << 18)
#define FEATURE_CURVED_LENS (1u << 19)    /* lens */
#define FEATURE_TILE_HEIGHTS (1u << 20)   /* ground */
#define FEATURE_SHADOW_MAPS (1u << 21)    /* raster */
#define FEATURE_GROUND_IN_MAPS (1u << 22) /* for a host; shading leaves it out again */
#define FEATURE_SOFTWARE (1u << 23)       /* raster: work is shared out to suit a CPU */
#define FEATURE_MOVERS (1u << 24)         /* props: some have colours or motion of their own */
#define FEATURE_CLASSES (1u << 25)        /* picture */
#define FEATURE_LAND (1u << 26)           /* ground: it has land cover, or tints */
#define FEATURE_PAINT (1u << 27)
#define FEATURE_BUILDINGS (1u << 28)    /* props */
#define FEATURE_INLAND_WATER (1u << 29) /* water */
#define FEATURE_SEA_MAP (1u << 30)      /* the sea's level differs from place to place */

/* One uniform block, since the software driver reads that fastest. Each part's NAME_describe fills
 * in its own member, and no other. */
STRUCT(gpu_frame) {
    /* Mesa 22.3 takes the first word for a constant. A shader that read it would be compiled again,
     * and leaked, at every dispatch that follows a change of descriptor set. */
    vec4 never_read;
    gpu_shot shot;
    gpu_models models;
    gpu_ground ground;
    gpu_props props;
    gpu_raster raster;
    gpu_air air;
    gpu_horizon horizon;
    gpu_water water;
    gpu_picture picture;
};

#endif
