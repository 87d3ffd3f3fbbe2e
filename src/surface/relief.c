/* Evaluating relief, and bounding it. */
#include "surface/relief.h"

#define STEEPEST 1.5 /* swings a cell */

void relief_run(const relief *r, uint32_t first, uint32_t last, size_t count, const vector *sites,
                const double *cutoffs, relief_value *values) {
#ifdef __x86_64__
    if (r->lanes >= 4) {
        /* Up to four that are left over are done sooner by the narrower form, unless they can share
         * the others' hashes. */
        size_t wide = count >= FEWEST_SHARING_SITES ? count : MIN((count + 3) / 8 * 8, count);
        wide = r->lanes >= 8 ? wide : 0;
        if (wide)
            relief_run_avx512(r, first, last, wide, sites, cutoffs, values);
        relief_run_avx2(r, first, last, count - wide, sites + wide, cutoffs ? cutoffs + wide : NULL,
                        values + wide);
        return;
    }
#endif
    relief_run_scalar(r, first, last, count, sites, cutoffs, values);
}

void relief_clump_noise(const relief *r, size_t count, const vector *points, uint32_t seed,
                        double *values) {
    clump_runner *run = clump_noise_scalar;
#ifdef __x86_64__
    /* The wide forms number cells only as far as 32 bits with a sign reach. */
    bool is_near = true;
    for (size_t k = 0; k < count; k++)
        is_near &= dot(points[k], points[k]) < 0x1p61;
    if (r->lanes >= 4 && is_near)
        run = r->lanes >= 8 ? clump_noise_avx512 : clump_noise_avx2;
#else
    (void)r;
#endif
    run(count, points, seed, values);
}

vector relief_lattice(const relief_octave *o, vector site) {
    basis rows = {{o->x.x, o->x.y, o->x.z}, {o->y.x, o->y.y, o->y.z}, {o->z.x, o->z.y, o->z.z}};
    return into_basis(&rows, site);
}

lattice_anchor relief_anchor(const relief_octave *o, vector site) {
    vector p = relief_lattice(o, site);
    vector cell = {floor(p.x), floor(p.y), floor(p.z)};
    return (lattice_anchor){
        {(uint32_t)(int64_t)cell.x, (uint32_t)(int64_t)cell.y, (uint32_t)(int64_t)cell.z, 0},
        {(float)(p.x - cell.x), (float)(p.y - cell.y), (float)(p.z - cell.z), 0}};
}

uint32_t relief_octaves_above(const relief *r, double size) {
    uint32_t count = 0;
    while (count < r->count && r->octaves[count].size >= size)
        count++;
    return count;
}

static double share_below(const relief_octave *o, double cutoff) {
    return clamp(cutoff - o->log_size, 0, 1);
}

/* An octave strays by its whole swing over a long span, by its slope over one that is shorter than
 * its cells, and by its curvature over one that is shorter than its sharpest feature. */
static double swings_over(const relief *r, uint32_t octave, double span) {
    double cells = span / r->octaves[octave].size;
    return lesser(2, STEEPEST * cells * lesser(1, span / r->limits[octave].sharpest));
}

double relief_deviation(const relief *r, double span, double cutoff) {
    double sum = 0;
    for (uint32_t k = 0; k < r->count; k++)
        sum += r->limits[k].swing * share_below(&r->octaves[k], cutoff) * swings_over(r, k, span);
    return lesser(sum, r->high - r->low);
}

relief_gaps relief_between_samples(const relief *r, double spacing, double rugged, double cutoff) {
    /* By kind: an octave shows once its cells are so many samples wide, and until then it takes
     * this share of relief_deviation's bound. Gullies have rare, narrow spikes where they meet.
     * tests/rays/patch_test.c holds these to sampled ground. */
    static const double shows_from[OCTAVE_KINDS] = {4, 4, 4, 4, 128, 4};
    static const double shares[OCTAVE_KINDS] = {0.5, 0.5, 0.45, 0.5, 0.3, 0.45};
    const double more_rugged_per_metre = 0.02;
    rugged = lesser(1, 1.5 * rugged + more_rugged_per_metre * spacing);
    double diagonal = spacing * sqrt(2);
    relief_gaps gaps = {0};
    for (uint32_t k = 0; k < r->count; k++) {
        const relief_octave *o = &r->octaves[k];
        bool shows = o->size >= shows_from[o->kind] * spacing;
        /* A crater's rim may bend sharply between samples, though it strays little. */
        if (shows && r->limits[k].sharpest >= 2 * spacing)
            continue;
        double swing = r->limits[k].swing * shares[o->kind] * share_below(o, cutoff);
        if (o->kind == OCTAVE_GRAIN)
            swing *= (o->calm + o->rough * rugged) / (o->calm + o->rough);
        gaps.error += shows ? 0 : swing * swings_over(r, k, diagonal);
        gaps.curvature += swing * STEEPEST / (o->size * r->limits[k].sharpest);
    }
    return gaps;
}

double relief_swing(const relief *r, double cutoff) {
    double sum = 0;
    for (uint32_t k = 0; k < r->count; k++)
        sum += r->limits[k].swing * share_below(&r->octaves[k], cutoff);
    return sum;
}

double relief_fading(const relief *r, double least, double most) {
    double sum = 0;
    for (uint32_t k = 0; k < r->count && least < most; k++)
        sum += r->limits[k].swing *
               (share_below(&r->octaves[k], most) - share_below(&r->octaves[k], least));
    return sum;
}

double relief_mesh_error(const relief *r, double spacing, double rugged, double cutoff) {
    /* By kind, in amplitudes: the error of a mesh far too coarse, and its growth with spacing from
     * curves and from creases. tests/surface/relief_test.c holds them to sampled ground. */
    static const double whole[OCTAVE_KINDS] = {0, 0, 0.35, 0.43, 1.54, 0.71};
    static const double curves[OCTAVE_KINDS] = {0, 0, 0.7, 0.52, 6.9, 0.79};
    static const double creases[OCTAVE_KINDS] = {0, 0, 0.52, 0.08, 0.49, 0};
    double sum = 0;
    for (uint32_t k = r->shaped; k < r->count; k++) {
        const relief_octave *o = &r->octaves[k];
        /* Grain keeps the ruggedness of steep ground only, which so wide a chunk has not found. */
        if (o->kind == OCTAVE_GRAIN && o->style != 0 && o->size < spacing * 8)
            rugged *= 0.12;
        double cells = spacing / o->size;
        double bend = cells * (curves[o->kind] * cells + creases[o->kind] * lesser(1, cells * 6));
        sum += square((o->calm + o->rough * rugged) * share_below(o, cutoff) *
                      lesser(whole[o->kind], bend));
    }
    return sqrt(sum);
}
