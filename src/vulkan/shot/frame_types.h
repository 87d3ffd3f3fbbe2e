/* The two things that the parts add to together: a frame's features, and its constants. This is the
 * only file that includes the folders that come after its own. */
#ifndef VULKAN_SHOT_FRAME_TYPES_H
#define VULKAN_SHOT_FRAME_TYPES_H

#include "vulkan/air/air_types.h"
#include "vulkan/bounce/bounce_types.h"
#include "vulkan/exact/exact_types.h"
#include "vulkan/glints/glints_types.h"
#include "vulkan/ground/ground_types.h"
#include "vulkan/horizon/horizon_types.h"
#include "vulkan/lamps/lamps_types.h"
#include "vulkan/light/light_types.h"
#include "vulkan/models/models_types.h"
#include "vulkan/night/night_types.h"
#include "vulkan/picture/picture_types.h"
#include "vulkan/props/props_types.h"
#include "vulkan/raster/raster_types.h"
#include "vulkan/shot/shot_types.h"
#include "vulkan/water/water_types.h"
#include "vulkan/weather/weather_types.h"

/* Each part's NAME_features says which of its own a frame has. Shaders test them with HAS(), and
 * are compiled without the code that a frame does not need. */
#define FEATURE_RELIEF FEATURE(0) /* ground */
#define FEATURE_CRATERS FEATURE(1)
#define FEATURE_REGOLITH FEATURE(2)
#define FEATURE_CANOPY FEATURE(3)
#define FEATURE_GROUND_TEXTURES FEATURE(4)
#define FEATURE_PROPS FEATURE(5)    /* props */
#define FEATURE_HARDWARE FEATURE(6) /* raster */
#define FEATURE_SHADOWS FEATURE(7)
#define FEATURE_SHADOW_IMAGE FEATURE(8) /* they are read from the depth image */
#define FEATURE_ATMOSPHERE FEATURE(9)   /* air */
#define FEATURE_OCEAN FEATURE(10)       /* water */
#define FEATURE_SHOW FEATURE(11)        /* picture */
#define FEATURE_IDS FEATURE(12)
#define FEATURE_SHADOW_MAPS FEATURE(13) /* raster */
#define FEATURE_SOFTWARE FEATURE(14)    /* raster: work is shared out to suit a CPU */
#define FEATURE_LAND FEATURE(15)        /* ground: it has land cover, or tints */
#define FEATURE_BOUNCE FEATURE(16)      /* bounce */
/* Those above are the PLAIN_FEATURES. */
#define FEATURE_RADIANCE FEATURE(17) /* picture */
#define FEATURE_HALF_RADIANCE FEATURE(18)
#define FEATURE_MOTION FEATURE(19)
#define FEATURE_SUNLIT FEATURE(20)
#define FEATURE_NORMALS FEATURE(21)
#define FEATURE_HALF_NORMALS FEATURE(22)
#define FEATURE_CURVED_LENS FEATURE(23)    /* lens */
#define FEATURE_TILE_HEIGHTS FEATURE(24)   /* ground */
#define FEATURE_GROUND_IN_MAPS FEATURE(25) /* raster: for a host; shading ignores it */
#define FEATURE_MOVERS FEATURE(26)         /* props: some have colours or motion of their own */
#define FEATURE_CLASSES FEATURE(27)        /* picture */
#define FEATURE_PAINT FEATURE(28)          /* ground */
#define FEATURE_BUILDINGS FEATURE(29)      /* props */
#define FEATURE_INLAND_WATER FEATURE(30)   /* water */
#define FEATURE_SEA_MAP FEATURE(31)        /* the sea's level differs from place to place */
#define FEATURE_NIGHT FEATURE(32)          /* night: the moon, the stars and the glow of towns */
#define FEATURE_NIGHT_MAP FEATURE(33)
#define FEATURE_LAMPS FEATURE(34)  /* lamps */
#define FEATURE_CLOUDS FEATURE(35) /* weather */
#define FEATURE_FOG FEATURE(36)
#define FEATURE_WET_OR_WHITE FEATURE(37)
#define FEATURE_WIND FEATURE(38)
#define FEATURE_GLINTS FEATURE(39)        /* glints */
#define FEATURE_HAPKE FEATURE(40)         /* light */
#define FEATURE_EXACT FEATURE(41)         /* exact */
#define FEATURE_CLOUD_OPACITY FEATURE(42) /* picture */
#define FEATURE_LAYERS FEATURE(43)        /* ground: its relief is generator 2's */
#define FEATURE_RULED_TEXTURES FEATURE(44)
#define FEATURE_SEASONS FEATURE(45)
#define FEATURE_RIVERS FEATURE(46)

/* Those that daylight_under_weather() and haze_along() test. */
#define SKY_FEATURES (FEATURE_ATMOSPHERE | FEATURE_NIGHT | FEATURE_CLOUDS | FEATURE_FOG)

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
    gpu_weather weather;
    gpu_night night;
    gpu_light light;
    gpu_lamps lamps;
    gpu_glints glints;
    gpu_bounce bounce;
    gpu_exact exact;
    gpu_water water;
    gpu_picture picture;
};

#endif
