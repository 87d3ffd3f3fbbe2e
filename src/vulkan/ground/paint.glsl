// Which paints lie on the ground at a pixel. surface/paint.h says how they are kept.
#ifndef VULKAN_GROUND_PAINT_GLSL
#define VULKAN_GROUND_PAINT_GLSL

#include "vulkan/ground/tile.glsl"

layout(binding = BINDING_PAINT) uniform usamplerBuffer paint_texels;

const uint PAINT_NUMBER_MASK = PAINTS - 1u;

struct paint {
    vec4 colour; // sRGB and opacity
    uint kind;
    float half_width; // negative in pixels
};

paint paint_numbered(uint number) {
    uvec2 words = texelFetch(paint_texels, int(number)).xy;
    return paint(unpackUnorm4x8(words.x), words.y & PAINT_KIND_MASK,
                 uintBitsToFloat(words.y & ~PAINT_KIND_MASK));
}

uvec2 paint_pair(uint slot, uint index) {
    return texelFetch(paint_texels, int(PAINTS + slot * PAINT_TEXELS + index)).xy;
}

// The three texels around a place on a chunk.
struct paint_cell {
    bool has_texels;
    uvec2 words[3];
    vec3 weights;
    mat3x2 from_texels; // metres to the place, in the chunk's plane
    mat2 metres;        // of the chunk's first two edges
    float texel;
    bool is_upper; // half of its square
    float geoid;
};

paint_cell paint_cell_at(uint slot, uint res, vec2 place) {
    vec2 first = uintBitsToFloat(paint_pair(slot, 0u));
    vec2 second = uintBitsToFloat(paint_pair(slot, 1u));
    vec2 third = uintBitsToFloat(paint_pair(slot, 2u));
    vec2 fourth = uintBitsToFloat(paint_pair(slot, 3u));
    paint_cell cell;
    cell.has_texels = first.x != 0.0;
    cell.texel = first.y;
    cell.metres = mat2(second.x, 0.0, second.y, third.x);
    cell.geoid = third.y + dot(fourth - third.y, place);
    uvec2 corners[3];
    cell.weights = lattice_triangle(res, place, corners[0], corners[1], corners[2]);
    cell.is_upper = corners[0].x == corners[1].x;
    [[unroll]] for (int k = 0; k < 3; k++) {
        uvec2 words = paint_pair(slot, PAINT_HEADER + grid_index(res, corners[k]));
        cell.words[k] = cell.has_texels ? words : uvec2(0u);
        cell.from_texels[k] = cell.metres * (place - vec2(corners[k]) / float(res));
    }
    return cell;
}

// -FAR_AWAY on dry land.
float sea_level_in(paint_cell cell) {
    uvec3 flags = uvec3(cell.words[0].y, cell.words[1].y, cell.words[2].y);
    bool is_dry = dot(cell.weights, vec3(notEqual(flags & PAINT_DRY, uvec3(0u)))) > 0.5;
    return is_dry ? -FAR_AWAY : frame.shot.sea_datum + cell.geoid;
}

// The share of a pixel that a stripe covers. All three are in one unit, across the stripe.
float stripe_share(float from_middle, float half_width, float pixel) {
    return saturate(
        (min(half_width, from_middle + 0.5 * pixel) - max(-half_width, from_middle - 0.5 * pixel)) /
        pixel);
}

// ---- Lines ----

// Lengths are in metres.
struct line_place {
    uint number; // of its paint, or 0
    float half_width;
    float across, along;
    vec2 pixel; // its size across the line, and along it
    bool at_junction;
};

// `steps` are the metres to the next pixels.
line_place line_of_texel(uvec2 words, vec2 offset, float texel, mat2 steps) {
    const float SMALLEST_PIXEL = 1e-5;
    line_place line;
    line.number = words.y & PAINT_NUMBER_MASK;
    line.half_width = paint_numbered(line.number).half_width;
    line.at_junction = (words.y & PAINT_AT_JUNCTION) != 0u;
    float away = float(words.x & PAINT_DISTANCE_STEPS) / float(PAINT_DISTANCE_STEPS) *
                 (max(line.half_width, 0.0) + PAINT_REACH * texel);
    float turn = float((words.x >> PAINT_TURN_SHIFT) % PAINT_TURN_STEPS) *
                 (2.0 * PI / float(PAINT_TURN_STEPS));
    vec2 outward = vec2(cos(turn), sin(turn));
    vec2 onward = vec2(-outward.y, outward.x) * ((words.x & PAINT_RUNS_LEFT) != 0u ? 1.0 : -1.0);
    vec2 from_line = outward * away + offset;
    line.across =
        (words.y & PAINT_AT_POINT) != 0u ? length(from_line) : abs(dot(from_line, outward));
    line.along = float(words.x >> PAINT_PHASE_SHIFT) * (PAINT_PERIOD / float(PAINT_PHASE_STEPS)) +
                 dot(offset, onward);
    line.pixel = max(vec2(length(outward * steps), length(onward * steps)), SMALLEST_PIXEL);
    // One whose width is in pixels can be no wider than the texels know of.
    if (line.half_width < 0.0)
        line.half_width =
            min(-line.half_width * line.pixel.x, (0.4 * PAINT_REACH - line.half_width) * texel);
    return line;
}

// The one that the place is least outside of. Inside several, the nearest texel decides.
line_place line_in(paint_cell cell, mat2 steps) {
    const float TIE_TEXELS = 0.01;
    line_place best = line_place(0u, 0.0, FAR_AWAY, 0.0, vec2(1.0), false);
    float least = FAR_AWAY;
    [[unroll]] for (int k = 0; k < 3; k++) {
        line_place line = line_of_texel(cell.words[k], cell.from_texels[k], cell.texel, steps);
        float preference =
            (cell.words[k].y & PAINT_AT_POINT) != 0u ? cell.weights[k] - 1.0 : cell.weights[k];
        float gap = max(line.across - line.half_width, -line.pixel.x) -
                    preference * TIE_TEXELS * cell.texel;
        if (line.number != 0u && gap < least) {
            least = gap;
            best = line;
        }
    }
    return best;
}

// ---- Areas ----

// The paint at the pixel's centre covers `share` of it, and the other covers the rest.
struct area_place {
    uint number, other;
    float share;
};

// `steps` are the texels to the next pixels, along the chunk's first two edges.
area_place area_in(paint_cell cell, mat2 steps) {
    uvec3 words = uvec3(cell.words[0].y, cell.words[1].y, cell.words[2].y);
    uvec3 numbers = (words >> PAINT_AREA_SHIFT) & PAINT_NUMBER_MASK;
    vec3 edges = vec3((words >> PAINT_EDGE_SHIFT) & PAINT_EDGE_STEPS) + 0.25;
    // Column k is how far each texel is inside the area of texel k.
    mat3 inside;
    [[unroll]] for (int k = 0; k < 3; k++) {
        inside[k] = mix(-edges, edges, equal(numbers, uvec3(numbers[k])));
    }
    vec3 depths = cell.weights * inside;
    vec3 is_deepest = depths.x >= max(depths.y, depths.z)
                          ? vec3(1.0, 0.0, 0.0)
                          : vec3(0.0, depths.y >= depths.z, depths.y < depths.z);
    vec3 own = inside * is_deepest;
    vec2 gradient = cell.is_upper ? own.x - own.zy : own.yz - own.x;

    area_place area;
    area.number = uint(dot(vec3(numbers), is_deepest));
    area.other =
        numbers.x != area.number ? numbers.x : (numbers.y != area.number ? numbers.y : numbers.z);
    area.share = saturate(0.5 + dot(depths, is_deepest) / max(length(gradient * steps), 1e-6));
    return area;
}

#endif
