#version 460
// A lidar's rays against invented ground, as far as trace_props.comp let them go. As in
// rays/ground_rays.c, each steps over the height function itself wherever it is in a square's box.
// At a grazing angle a tenth of a millimetre in height is centimetres in range, so the relief is
// evaluated in doubles.
#include "vulkan/lidar/long_rays.glsl"

#define real double
#define word uint
#define REAL(x) double(x)
#define whole floor
#define root sqrt
#define lower min
#define upper max
#define real_of double
#include "surface/relief_rules.h"
#undef root

LIST_OF(octave_list, relief_octave, readonly);

// These are in metres, and mean what they do in rays/ground_rays.c.
const float DEEPEST_GRAZE = 0.0008;
const float HIT_TOLERANCE = 0.0005;
const float ON_THE_GROUND = 1e-7;
const float LEAST_OVERSHOOT = 0.002;
const float OVERSHOOT = 1.06;
const float NORMAL_STEP = 0.001;
const uint MOST_SAMPLES = 400u;

lattice_point point_in(relief_octave o, dvec3 site) {
    dvec3 p =
        dvec3(dot(dvec3(o.x.xyz), site), dot(dvec3(o.y.xyz), site), dot(dvec3(o.z.xyz), site));
    dvec3 cell = floor(p);
    p -= cell;
    // Cells are numbered modulo 2^32.
    uvec3 number = uvec3(cell - floor(cell * (1.0 / 4294967296.0)) * 4294967296.0);
    return lattice_point(number.x, number.y, number.z, p.x, p.y, p.z);
}

dvec3 up_at(gpu_trace world, dvec3 position) {
    return world.radius > 0.0 ? position / length(position) : dvec3(0.0, 0.0, 1.0);
}

// How far a point is above the ground.
float clearance_at(gpu_trace world, dvec3 position, out relief_state s) {
    dvec3 up = up_at(world, position);
    dvec3 site = world.radius > 0.0 ? up * world.radius : dvec3(position.xy, 0.0);
    relief_place at = relief_place(up.x, up.y, up.z, site.x, site.y, 0.0, 100.0);
    s = relief_state(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
    for (uint k = 0u; k < world.octave_count; k++) {
        relief_octave o = octave_list(in_heap(world.octaves)).at[k];
        lattice_point p = point_in(o, site);
        if (o.kind == OCTAVE_FIELDS)
            s = add_fields(s, o, p);
        else if (o.kind == OCTAVE_SHAPE)
            s = add_shape(s, o, at);
        else if (o.kind == OCTAVE_CRATERS)
            s = add_craters(s, o, p, at);
        else if (o.kind == OCTAVE_HILLS)
            s = add_hills(s, o, p);
        else if (o.kind == OCTAVE_GULLIES)
            s = add_gullies(s, o, p, at);
        else
            s = add_grain(s, o, p, at);
    }
    return float(dot(position - site, up) - s.height + ON_THE_GROUND);
}

// The stretch of the ray that is in one box. Its distances count from `start`.
struct ground_span {
    float start, end;
    float slope, curvature;
    float climb;
    vec2 safe, across; // each is a distance and a clearance
    bool has_safe, has_across;
    float wanted;
    uint steps;
};

// False when no box is left. A span runs to `range` whatever has been hit, and belongs to the
// stretch in which it starts, so that its samples are the same for a team as for one thread.
bool start_span(float range, out ground_span span) {
    uint child = CHILD_EMPTY;
    float child_entry = 0.0;
    while (take_child(child, child_entry)) {
        if (child >> CHILD_SHIFT == CHILD_NODE)
            child = enter_node(child, child_entry);
        if (child >> CHILD_SHIFT != CHILD_GROUND)
            continue;
        gpu_trace_body body = body_list(in_heap(child)).at[0];
        child = CHILD_EMPTY;
        ray_in_boxes own = aim_at(body);
        vec3 middle = -own.origin * own.per_metre;
        vec3 entries = middle - abs(own.per_metre);
        vec3 exits = middle + abs(own.per_metre);
        float entry = max(max(max(entries.x, entries.y), entries.z), -own.start);
        float exit = min(min(min(exits.x, exits.y), exits.z), range - own.start);
        float from = own.start + entry;
        if (entry < exit && from <= far && from >= stretch.x && from < stretch.y) {
            span = ground_span(own.start, exit, uintBitsToFloat(body.row_x.w),
                               uintBitsToFloat(body.row_y.w), 0.0, vec2(0.0), vec2(0.0), false,
                               false, entry, 0u);
            return true;
        }
    }
    return false;
}

// False at the end of the span.
bool plan_step(inout ground_span span) {
    float reach = sqrt(abs(span.safe.y) + DEEPEST_GRAZE) + sqrt(DEEPEST_GRAZE);
    float room = reach * reach / 4.0;
    float divisor = span.slope + sqrt(span.slope * span.slope + 4.0 * span.curvature * room);
    float stride = 2.0 * room / max(divisor, 1e-12);
    if (span.climb * span.safe.y < 0.0)
        stride = min(stride, -span.safe.y / span.climb * OVERSHOOT + LEAST_OVERSHOOT);
    span.wanted = min(span.safe.x + stride, span.end);
    return span.safe.x < span.end;
}

// Regula falsi. False once `wanted` is the crossing, well enough.
bool plan_closing_in(inout ground_span span) {
    const uint steps_between_halvings = 6u;
    float width = span.across.x - span.safe.x;
    float drop = span.safe.y - span.across.y;
    float share = span.safe.y / drop;
    float stray = 4.0 * share * (1.0 - share) * width * (span.slope + span.curvature * width);
    bool is_known = width <= HIT_TOLERANCE || stray * width <= HIT_TOLERANCE * abs(drop);
    bool halves = !is_known && span.steps % steps_between_halvings == 0u;
    span.wanted = span.safe.x + width * (halves ? 0.5 : share);
    return !is_known;
}

// Takes the sample that was wanted, and says whether it wants another.
bool advance(inout ground_span span, float clearance) {
    vec2 taken = vec2(span.wanted, clearance);
    if (span.has_safe && (clearance > 0.0) != (span.safe.y > 0.0)) {
        span.across = taken;
        span.has_across = true;
    } else {
        if (span.has_safe && taken.x > span.safe.x)
            span.climb = (clearance - span.safe.y) / (taken.x - span.safe.x);
        span.safe = taken;
        span.has_safe = true;
    }
    span.steps++;
    return span.has_across ? plan_closing_in(span) : plan_step(span);
}

// Level axes at a point, and up.
mat3 axes_at(gpu_trace world, dvec3 position) {
    vec3 up = vec3(up_at(world, position));
    vec3 first = normalize(cross(abs(up.z) < 0.9 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0), up));
    return mat3(first, cross(up, first), up);
}

// One loop takes every sample, those for the normal too, so that threads take theirs together.
// False if the ray has been left to a team.
bool trace_ground(gpu_trace world, float range, inout gpu_ray_result result) {
    put_waiting(world.ground, 0.0);
    ground_span span;
    bool in_span = false;
    bool is_hit = false;
    uint normal_samples = 0u; // at the hit, and then a step along each level axis
    vec3 clearances = vec3(0.0);
    for (uint samples = 0u; normal_samples < 3u; samples++) {
        if (leave_to_team(samples))
            return false;
        if (!in_span && normal_samples == 0u)
            in_span = start_span(range, span);
        if (in_span && samples >= MOST_SAMPLES)
            doubt = 0.0;
        if (doubt == 0.0 || (!in_span && !is_hit))
            return true;
        double distance = in_span ? double(span.start) + double(span.wanted) : result.distance;
        dvec3 position = ray_origin + dvec3(ray_direction) * distance;
        if (normal_samples > 0u)
            position += dvec3(axes_at(world, position)[normal_samples - 1u] * NORMAL_STEP);
        relief_state state;
        float clearance = clearance_at(world, position, state);
        if (in_span) {
            in_span = advance(span, clearance);
            span.has_across = span.has_across && span.start + span.safe.x <= far;
            in_span = in_span && span.start + span.safe.x <= far;
            double crossing = double(span.start) + double(span.wanted);
            if (!in_span && span.has_across && float(crossing) <= far) {
                is_hit = true;
                result.distance = crossing;
                far = float(crossing);
            }
            continue;
        }
        clearances[normal_samples] = clearance;
        normal_samples++;
        result.first.w = floatBitsToUint(float(state.moisture));
        result.second.x = floatBitsToUint(float(state.crest));
    }
    mat3 axes = axes_at(world, ray_origin + dvec3(ray_direction) * result.distance);
    vec3 normal = normalize(axes * vec3(clearances.yz - clearances.x, NORMAL_STEP));
    result.first.xyz = floatBitsToUint(normal);
    result.outcome = RAY_HIT_GROUND;
    return true;
}

void main() {
    gpu_trace world;
    if (!take_ray(world))
        return;
    result_list results = result_list(push.results);
    uint of_props = results.at[ray_number].outcome;
    if (of_props == RAY_FOR_CPU)
        return;
    float range = far;
    far = float(results.at[ray_number].distance);
    for (uint k = 0u; k < LINKS_PER_RAY && of_props == RAY_NEEDS_LINKS; k++) {
        uint link =
            k < 4u ? results.at[ray_number].first[k] : results.at[ray_number].second[k % 4u];
        if (link != CHILD_EMPTY)
            note_missing(link, results.at[ray_number].albedo);
    }
    form_team();

    gpu_ray_result result = gpu_ray_result(double(NEVER), RAY_MISSED, 0.0, uvec4(0u), uvec4(0u));
    bool is_done = trace_ground(world, range, result);
    wait_for_team();
    bool is_nearest = float(result.distance) <= far;
    ask_for_missing_links(result);
    uint rank = result.outcome == RAY_NEEDS_LINKS ? 0u : doubt <= far ? 1u : is_nearest ? 2u : 3u;
    if (!has_best_of_team(rank) || !is_done || rank == 3u)
        return;
    if (rank != 1u)
        results.at[ray_number] = result;
    else if (of_props == RAY_NEEDS_LINKS)
        results.at[ray_number].outcome = RAY_FOR_CPU;
    else
        results.at[ray_number].outcome = of_props | RAY_GROUND_FOR_CPU;
}
