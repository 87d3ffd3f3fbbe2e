/* The proportions of landforms, which their rules, their steps and their bounds share. */
#ifndef LAYERS_LANDFORM_SIZES_H
#define LAYERS_LANDFORM_SIZES_H

#define BLOCK_SIDE 0.3f /* the share of a cell over which one block gives way to the next */
#define BLOCK_GAIN 0.4

/* Noise is folded at 0, and the fold is rounded over this much of it. */
#define FOLD_SOFTNESS 0.03
#define FOLD_MEAN 0.16
#define FOLD_GAIN 1.7

#define GULLY_TURNS 0.9
#define LEVEL_SLOPE 0.07 /* on which gullies have no one direction */
#define GULLY_SIDES 5.5  /* their slope, times their size over their height */
/* Of their size: the depth at which earlier ones count as a hollow. */
#define BEFORE_SOFTNESS 0.063

#define DUNES_IN_CELL 2.2
#define DUNE_LEAN 0.33

/* In cells. A point strays no farther than the first, and the slab reaches the second each way. Its
 * ejecta reach one diameter from its middle, and must stay in the cells around its corner. */
#define CRATER_JITTER 0.3
#define CRATER_SLAB 0.27
#define CRATER_SLAB_EDGE 0.005
#define WIDEST_CRATER 0.6
#define CRATER_WOBBLE 0.06 /* of its radius */
#define RIM_PER_DEPTH 0.22
#define DEPTH_LOST_WITH_AGE 0.8
#define PEAK_RADIUS 0.25
#define FRESH_AGE 0.25

#define NARROWEST_RISER 0.1 /* as shares of a step */
#define WIDEST_RISER 0.4
#define RISER_SHARE 0.8 /* of the rise; the rest slopes across the tread */

#define BED_EDGE 0.4 /* the share of a bed over which it gives way to the next */

#define LEAST_SLOPE 0.01 /* it is rounded there */

#endif
