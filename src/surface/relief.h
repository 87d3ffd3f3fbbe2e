/* Relief generators: their tables of octaves, their evaluation in double, and their bounds. */
#ifndef SURFACE_RELIEF_H
#define SURFACE_RELIEF_H

#include "surface/body.h"
#include "surface/relief_octave.h"

#include <terrella/world.h>

#define RELIEF_FIELDS 8
#define NO_CUTOFF 100.0
/* See shared_cell in relief_lanes.h. */
#define FEWEST_SHARING_SITES 17

/* A relief_state, outside the code that works in lanes. */
typedef union relief_value {
    struct {
        double height, slope[3], rugged, moisture, crest, room;
    };
    double fields[RELIEF_FIELDS];
} relief_value;

/* How far one octave can bend the ground, in metres. */
typedef struct relief_limit {
    double swing;    /* the most it adds or takes, at any ruggedness */
    double sharpest; /* the narrowest feature it makes */
} relief_limit;

typedef struct relief {
    trl_body body;
    uint32_t count;  /* 0: no relief */
    uint32_t shaped; /* the octaves that must run before there is a height */
    uint32_t lanes;  /* the sites that it may run at once: 1, 4 with AVX2, or 8 with AVX-512 */
    double low, high;
    relief_octave octaves[RELIEF_MAX_OCTAVES];
    relief_limit limits[RELIEF_MAX_OCTAVES];
} relief;

/* `land` is a whole landscape; `detail` is the grain that goes over measured ground. */
void relief_tables(trl_relief kind, const trl_body *body, uint32_t seed, relief *land,
                   relief *detail);

/* Runs octaves `first` to `last` - 1 on `values`, which start zeroed. `cutoffs` may be NULL. */
void relief_run(const relief *r, uint32_t first, uint32_t last, size_t count, const vector *sites,
                const double *cutoffs, relief_value *values);

/* The forms of relief_run, which give the same bits. */
typedef void relief_runner(const relief *r, uint32_t first, uint32_t last, size_t count,
                           const vector *sites, const double *cutoffs, relief_value *values);
relief_runner relief_run_scalar, relief_run_avx2, relief_run_avx512;

/* clump_noise_at for many points, with the same bits, in as many lanes as the relief may use. */
void relief_clump_noise(const relief *r, size_t count, const vector *points, uint32_t seed,
                        double *values);
typedef void clump_runner(size_t count, const vector *points, uint32_t seed, double *values);
clump_runner clump_noise_scalar, clump_noise_avx2, clump_noise_avx512;

vector relief_lattice(const relief_octave *octave, vector site);
lattice_anchor relief_anchor(const relief_octave *octave, vector site);

/* How many octaves, from the first, have cells of at least `size`. */
uint32_t relief_octaves_above(const relief *r, double size);

/* A bound on how far the relief strays from a straight line between sites `span` apart. */
double relief_deviation(const relief *r, double span, double cutoff);

/* What a square grid of samples can miss of the relief. */
typedef struct relief_gaps {
    double error;     /* metres from the grid's triangles */
    double curvature; /* times a chord's length squared: metres from that chord */
} relief_gaps;

/* Of the octaves that are too short to show in the grid's second differences. `rugged` is the most
 * that the samples end with. */
relief_gaps relief_between_samples(const relief *r, double spacing, double rugged, double cutoff);

/* The most that the relief adds or takes, with that cutoff. It is for grain over sources. */
double relief_swing(const relief *r, double cutoff);

/* A bound on how much the relief changes at one site as its cutoff goes from `least` to `most`. */
double relief_fading(const relief *r, double least, double most);

/* The error that 99% of a mesh with that `spacing` stays within, on ground that `rugged`
 * after the octaves of at least eight spacings. */
double relief_mesh_error(const relief *r, double spacing, double rugged, double cutoff);

#endif
