#include "vulkan/ground/sampling.h"

#include "layers/climate.h"

#include <string.h>

static uint32_t sample_count(const chunk_job *job) {
    return (job->samples + 4) * (job->samples + 5) / 2;
}

static uint32_t plane_words(const chunk_job *job) {
    return (uint32_t)(align_16(sample_count(job) * sizeof(uint32_t)) / sizeof(uint32_t));
}

static uint32_t byte_plane_words(const chunk_job *job) {
    return (uint32_t)(align_16(sample_count(job)) / sizeof(uint32_t));
}

static uint32_t rule_outputs(const uint32_t *words) {
    const uint32_t *rules = words + ((const chunk_job *)words)->rules;
    const job_step *steps = (const job_step *)(rules + LAYER_JOB_WORDS);
    uint32_t outputs = 0;
    for (uint32_t k = 0; rules != words && k < *rules; k++)
        outputs += steps[k].step.op == OP_OUTPUT;
    return outputs;
}

size_t sampled_job_words(const terrain_upload *job) {
    const chunk_job *header = (const chunk_job *)job->words;
    size_t new_planes = (size_t)!header->heights + !header->weights;
    return job->count + new_planes * plane_words(header) +
           (size_t)rule_outputs(job->words) * byte_plane_words(header);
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

static void take_samples(const sampling *s, uint32_t lanes, sampling_pass pass) {
#ifdef __x86_64__
    if (lanes >= 8) {
        take_samples_avx512(s, pass);
        return;
    }
    if (lanes >= 4) {
        take_samples_avx2(s, pass);
        return;
    }
#endif
    (void)lanes;
    take_samples_plain(s, pass);
}

/* As gradient_at in realize.comp, but as if the chunk were flat. The outer ring's are 0. */
static void find_slopes(sampling *s) {
    const float degrees_per_radian = (float)(1 / DEGREE);
    uint32_t res = s->job->samples;
    double scale = (s->radius > 0 ? s->radius : 1.0) / res;
    vector normal = {s->normal.x, s->normal.y, s->normal.z};
    vector one = scaled(cross(normal, (vector){s->edge_1.x, s->edge_1.y, s->edge_1.z}), scale);
    vector other = scaled(cross(normal, (vector){s->edge_2.x, s->edge_2.y, s->edge_2.z}), scale);
    double gain = slope_gain(length(one)) / (6 * length(cross(one, other)));
    memset(s->slopes, 0, s->count * sizeof *s->slopes);
    for (uint32_t i = 0; i <= res; i++) {
        uint32_t first = grid_index(res + 3, i + 1, 1);
        const float *before = s->heights + grid_index(res + 3, i, 1);
        const float *here = s->heights + first;
        const float *after = s->heights + grid_index(res + 3, i + 2, 1);
        for (int j = 0; j <= (int)(res - i); j++) {
            double along_1 = after[j] - before[j];
            double along_2 = here[j + 1] - here[j - 1];
            double across = before[j + 1] - after[j - 1];
            vector gradient = add_scaled(scaled(other, 2 * along_1 + along_2 - across), one,
                                         -(2 * along_2 + along_1 + across));
            s->slopes[first + (uint32_t)j] =
                atanf((float)(length(gradient) * gain)) * degrees_per_radian;
        }
    }
}

/* Leaves only their outputs, each with a plane from the word `end` on. */
static void shorten_rules(uint32_t *job, uint32_t end) {
    const chunk_job *header = (const chunk_job *)job;
    uint32_t *rules = job + header->rules;
    job_step *steps = (job_step *)(rules + LAYER_JOB_WORDS);
    uint32_t kept = 0;
    for (uint32_t k = 0; k < *rules; k++)
        if (steps[k].step.op == OP_OUTPUT) {
            steps[kept] = steps[k];
            steps[kept].cell.x = end + kept * byte_plane_words(header);
            kept++;
        }
    *rules = kept;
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
    if (!header->weights) {
        header->weights = end;
        end += plane_words(header);
    }

    sampling s;
    s.job = (const chunk_job *)job->words;
    s.land = ground->land.octaves;
    s.detail = ground->detail.octaves;
    s.has_layers = ground->layers != NULL;
    s.sampled_job = to;
    s.count = sample_count(header);
    s.heights = (float *)(to + header->heights);
    s.traits = to + header->weights;
    place_chunk(chunk, &s);
    place_samples(&s);
    take_samples(&s, lanes, SAMPLE_GROUND);
    if (!header->rules)
        return;
    find_slopes(&s);
    shorten_rules(to, end);
    take_samples(&s, lanes, SAMPLE_RULES);
}
