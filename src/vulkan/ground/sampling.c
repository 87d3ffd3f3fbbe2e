#include "vulkan/ground/sampling.h"

#include <string.h>

static uint32_t sample_count(const chunk_job *job) {
    return (job->samples + 4) * (job->samples + 5) / 2;
}

static uint32_t plane_words(const chunk_job *job) {
    return (uint32_t)(align_16(sample_count(job) * sizeof(uint32_t)) / sizeof(uint32_t));
}

size_t sampled_job_words(const terrain_upload *job) {
    const chunk_job *header = (const chunk_job *)job->words;
    size_t new_planes = (size_t)!header->heights + !header->weights;
    return job->count + new_planes * plane_words(header);
}

/* As read_descriptor in realize.comp. */
static void place_chunk(const trl_chunk_gpu *chunk, sampling *s) {
    vector a = vector_of_floats(chunk->frame_a);
    vector to_b = subtract(vector_of_floats(chunk->frame_b), a);
    vector to_c = subtract(vector_of_floats(chunk->frame_c), a);
    const float *weights[3] = {chunk->bary0, chunk->bary1, chunk->bary2};
    vector corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = add_scaled(scaled(to_b, weights[k][0]), to_c, weights[k][1]);
    vector first = add(a, corners[0]);
    s->radius = chunk->frame_a[3];
    double scale = s->radius > 0 ? 1 / length(first) : 1;
    s->normal = vec3_of(normalised(s->radius > 0 ? first : cross(to_b, to_c)));
    s->edge_1 = vec3_of(scaled(subtract(corners[1], corners[0]), scale));
    s->edge_2 = vec3_of(scaled(subtract(corners[2], corners[0]), scale));
}

static void place_samples(sampling *s) {
    int res = (int)s->job->samples;
    float step = 1 / (float)res;
    float *next[2] = {s->weights[0], s->weights[1]};
    for (int i = -1; i <= res + 2; i++)
        for (int j = -1; i + j <= res + 1; j++) {
            *next[0]++ = (float)i * step;
            *next[1]++ = (float)j * step;
        }
    for (int k = 0; k < 2; k++)
        memset(next[k], 0, MOST_SAMPLING_LANES * sizeof(float));
}

static void take_samples(const sampling *s, uint32_t lanes) {
#ifdef __x86_64__
    if (lanes >= 8) {
        take_samples_avx512(s);
        return;
    }
    if (lanes >= 4) {
        take_samples_avx2(s);
        return;
    }
#endif
    (void)lanes;
    take_samples_plain(s);
}

void sample_job(const surface *ground, uint32_t lanes, const trl_chunk_gpu *chunk,
                const terrain_upload *job, uint32_t *to) {
    memcpy(to, job->words, job->count * sizeof(uint32_t));
    chunk_job *header = (chunk_job *)to;
    uint32_t end = (uint32_t)job->count;
    if (!header->heights) {
        header->heights = end;
        end += plane_words(header);
    }
    if (!header->weights)
        header->weights = end;

    sampling s;
    s.job = (const chunk_job *)job->words;
    s.land = ground->land.octaves;
    s.detail = ground->detail.octaves;
    s.count = sample_count(header);
    s.heights = (float *)(to + header->heights);
    s.traits = to + header->weights;
    place_chunk(chunk, &s);
    place_samples(&s);
    take_samples(&s, lanes);
}
