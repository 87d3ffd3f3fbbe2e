// Runs one of a chunk's programs of generator 2 at one sample. layer_lanes.h does the same on the
// CPU. The includer first defines take_output().
#ifndef VULKAN_GROUND_LAYERS_GLSL
#define VULKAN_GROUND_LAYERS_GLSL

#include "vulkan/ground/relief.glsl"

#define word_of(x) uint(int(x))
#include "layers/step_rules.h"

struct layer_sample {
    uint chunk_job, number; // the word at which that starts, and the sample's number
    vec2 weights;
    vec3 offset, up;
    float cutoff;
    vec4 finished; // the inputs from INPUT_HEIGHT on
};

field field_from(vec4 v) {
    return field(v.x, v.y, v.z, v.w);
}

vec4 vector_from(field f) {
    return vec4(f.value, f.x, f.y, f.z);
}

job_step job_step_at(uint at) {
    uvec4 first = input_quad(at);
    uvec4 second = input_quad(at + 4u);
    vec4 third = input_vector(at + 8u);
    return job_step(layer_step(first.x, first.y, first.z, first.w, second.x, second.y, second.z,
                               second.w, third.x, third.y, third.z, third.w, input_vector(at + 12u),
                               input_vector(at + 16u), input_vector(at + 20u),
                               input_vector(at + 24u)),
                    input_quad(at + 28u), input_vector(at + 32u));
}

vec4 folded_value(job_step j, vec2 w) {
    vec3 b = vec3(1.0 - w.x - w.y, w);
    return mat3x4(j.step.x, j.step.y, j.step.z) * (b * (2.0 * b - 1.0)) +
           mat3x4(j.step.more, uintBitsToFloat(j.cell), j.fraction) * (4.0 * b * b.yzx);
}

vec4 input_value(job_step j, layer_sample at) {
    if (j.step.seed >= SAMPLED_INPUTS)
        return vec4(at.finished[j.step.seed - SAMPLED_INPUTS], vec3(0.0));
    uvec4 words = at.chunk_job + at.number + j.cell;
    uvec4 bits = uvec4(input_word(words.x), uvec3(0u));
    if (j.cell.y != 0u)
        bits.yzw = uvec3(input_word(words.y), input_word(words.z), input_word(words.w));
    return uintBitsToFloat(bits);
}

cell_place place_in(job_step j, vec3 offset) {
    vec3 p = j.fraction.xyz + offset * mat3(j.step.x.xyz, j.step.y.xyz, j.step.z.xyz);
    uvec3 cell = j.cell.xyz + uvec3(ivec3(floor(p)));
    p -= floor(p);
    return cell_place(cell.x, cell.y, cell.z, p.x, p.y, p.z);
}

// Most steps are sums and masks that need no gradient, so the two are kept apart.
float values[REGISTERS];
vec3 gradients[REGISTERS];

field register_field(uint number) {
    return field_from(vec4(values[number], gradients[number]));
}

void run_step(job_step j, layer_sample at) {
    layer_step s = j.step;
    vec4 sum = (s.flags & STEP_FIRST) != 0u ? vec4(0.0) : vector_from(register_field(s.to));
    step_inputs given = step_inputs(field_from(sum), register_field(s.from), register_field(s.by),
                                    field_from(vec4(0.0, at.offset)), field_from(vec4(0.0, at.up)));
    if (s.op == OP_FOLDED) {
        sum += folded_value(j, at.weights);
    } else if (s.op == OP_INPUT) {
        sum += input_value(j, at);
    } else if (s.op >= LATTICE_OPS) {
        sum += vector_from(plain_step(s, given));
    } else if (values[s.gate] != 0.0) {
        cell_place p = place_in(j, at.offset + gradients[s.warp]);
        lattice_result r = read_lattice(s, p, given, step_share(s, at.cutoff));
        if (s.op == OP_CRATERS)
            values[s.from] += r.ejecta;
        sum += vector_from(r.value);
    }
    values[s.to] = sum.x;
    gradients[s.to] = sum.yzw;
}

// `job` is the word at which it starts in the input.
void run_layers(uint job, layer_sample at) {
    values[REGISTER_ONE] = 1.0;
    gradients[REGISTER_ONE] = vec3(0.0);
    uint end = job + LAYER_JOB_WORDS + JOB_STEP_WORDS * input_word(job);
    for (uint where = job + LAYER_JOB_WORDS; where < end; where += JOB_STEP_WORDS) {
        // Each branch reads only the words that it uses.
        layer_step s = job_step_at(where).step;
        if ((s.op == OP_ADD || s.op == OP_RAMP) && (s.flags & STEP_SLOPED) == 0u) {
            float t = (values[s.from] - s.origin) * s.scale;
            t = s.op == OP_RAMP ? rounded_ramp(job_step_at(where).step, t).value : t;
            float before = (s.flags & STEP_FIRST) != 0u ? 0.0 : values[s.to];
            values[s.to] = before + t * s.amount * values[s.by];
        } else if (s.op == OP_OUTPUT) {
            take_output(job_step_at(where).step, values[s.from] - s.origin);
        } else {
            run_step(job_step_at(where), at);
        }
    }
}

#endif
