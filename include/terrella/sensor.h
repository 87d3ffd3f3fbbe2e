/* What stands between the light and a real camera's numbers: its shutter, optics and converter. */
#ifndef TERRELLA_SENSOR_H
#define TERRELLA_SENSOR_H

#include <terrella/base.h>

TRL_BEGIN_DECLS

#define TRL_MAX_SHUTTER_TIME 3600 /* seconds, of exposure or readout */
#define TRL_MAX_MOMENTS 1023
#define TRL_MAX_BLUR 32 /* pixels */
#define TRL_MAX_KERNEL_SIDE 65
#define TRL_MAX_ELECTRONS 1e9

/* The steps are taken in this order. Zeros are an ideal sensor of 8 bits. */
typedef struct trl_sensor {
    size_t struct_size;

    /* Seconds for which each row gathers light. It smears what moves, and does not brighten. */
    double exposure_time;
    double readout_time; /* seconds by which the bottom row is later than the top one */
    /* The shutter's time is drawn as moments between which nothing moves by more than half a pixel,
     * but as no more than this many. 0: 63. */
    uint32_t moments;

    double blur; /* the standard deviation of a Gaussian, in pixels */
    /* In place of that, the picture of a point: `kernel_side` squared weights, in rows from the
     * top. The side is odd, and the weights are scaled to add up to 1. */
    const double *kernel;
    uint32_t kernel_side;
    /* The share of light that is lost in the farthest corner, below 1. It follows the cos^4 law. */
    double vignetting;
    bool grey; /* one channel, of Rec. 709's luminance */

    /* Radiance times the exposure is a share of white, past which the sensor saturates. */
    double full_well;  /* the electrons that are white, which sets the shot noise; 0: no noise */
    double read_noise; /* its standard deviation, in electrons */
    uint64_t seed;

    bool linear;   /* levels are in proportion to light; else they follow sRGB's curve */
    uint32_t bits; /* 8 to 16; 0: 8 */
} trl_sensor;

TRL_END_DECLS
#endif
