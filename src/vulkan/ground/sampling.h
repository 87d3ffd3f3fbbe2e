/* Running a chunk's relief on the CPU, for a software driver. That would run realize.comp's relief
 * on the same cores, but in narrower vectors, and down both sides of every branch. */
#ifndef VULKAN_GROUND_SAMPLING_H
#define VULKAN_GROUND_SAMPLING_H

#include "vulkan/shot/shot.h"

/* The length in words of what sample_job writes. It is a multiple of four. */
size_t sampled_job_words(const terrain_upload *job);

/* Copies a chunk_job to `to`, in its sampled form; see chunk_job.h. The result has the same bits
 * for any `lanes`, which are as processor_lanes gives them. */
void sample_job(const surface *ground, uint32_t lanes, const trl_chunk_gpu *chunk,
                const terrain_upload *job, uint32_t *to);

/* The rest is shared with the forms that work in lanes. */

#define MOST_SAMPLING_LANES 16

typedef struct sampling {
    const chunk_job *job; /* as surveyed, with its planes after it */
    const relief_octave *land, *detail;
    bool has_layers;             /* in their place */
    vec3 normal, edge_1, edge_2; /* as in realize.comp */
    float radius;
    uint32_t count;
    /* The weights of corners 1 and 2 at each sample, and zeros to fill the last lanes. */
    float weights[2][CHUNK_MAX_SAMPLES + MOST_SAMPLING_LANES];
    float *heights;
    uint32_t *traits;
    /* For generator 2's rules, if the job has any. Each of their outputs gets a plane of bytes. */
    float slopes[CHUNK_MAX_SAMPLES]; /* in degrees */
    uint32_t *sampled_job;
} sampling;

/* The rules come once the ground's slopes are known. */
typedef enum sampling_pass { SAMPLE_GROUND, SAMPLE_RULES } sampling_pass;

void take_samples_plain(const sampling *s, sampling_pass pass);
void take_samples_avx2(const sampling *s, sampling_pass pass);
void take_samples_avx512(const sampling *s, sampling_pass pass);

#endif
