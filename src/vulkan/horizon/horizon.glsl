// The ground's shadows. A point follows the ground toward the sun, through the tiles of the chunks
// that cast, and keeps the highest horizon. That gives the share of the sun's disc directly, with
// no bias and no map. Nodes that cannot rise above the horizon so far are skipped whole.
#ifndef VULKAN_HORIZON_HORIZON_GLSL
#define VULKAN_HORIZON_HORIZON_GLSL

#include "vulkan/horizon/finding.glsl"

// Nearer than this many texels, a tile's facets would show as saw teeth, and the point's own smooth
// slope stands for the ground.
const float FIRST_RUN_TEXELS = 1.5;
// A prop that is less than this many texels under the tile's surface stands on it.
const float SUNKEN_TEXELS = 2.0;
const int MOST_VISITS = 4096; // far more than any track needs
const float IN_A_HOLE = -1e6; // metres

struct track {
    vec4 start, toward; // homogeneous
    float height;       // of the point that looks along it
    float run;          // metres so far
    float horizon;      // the tangent of the highest so far
    uint peak_node;     // which lies in this node,
    float peak_run;     // so far along
};

// ---- Heights ----

struct tile_place {
    float base, step_size; // a texel's height is base + step_size * its value
    uint first_texel, res;
    float morph;
};

tile_place tile_of_node(uint node) {
    uvec4 words = node_words(node, NODE_TILE);
    uint slot = words.z & ((1u << SAMPLES_SHIFT) - 1u);
    return tile_place(uintBitsToFloat(words.x), uintBitsToFloat(words.y), slot * HEIGHT_TEXELS,
                      words.z >> SAMPLES_SHIFT, uintBitsToFloat(words.w));
}

// The height, and the share of the texels there that are holes.
vec2 sample_tile(tile_place tile, vec2 place) {
    uvec2 a, b, c;
    vec3 weights = lattice_triangle(tile.res, place, a, b, c);
    uvec3 values = uvec3(height_texel(tile.first_texel, tile.res, a),
                         height_texel(tile.first_texel, tile.res, b),
                         height_texel(tile.first_texel, tile.res, c));
    return vec2(tile.base + tile.step_size * dot(weights, vec3(values >> 1u)),
                dot(weights, vec3(values & HEIGHT_HOLE)));
}

// `weights` are the node's three, times any factor. `own` is its tile.
vec2 sample_node(uint node, tile_place own, vec3 weights) {
    vec2 place = weights.yz / (weights.x + weights.y + weights.z);
    vec2 found = sample_tile(own, place);
    if (own.morph < 1.0) {
        tile_place parent = tile_of_node(node_words(node, NODE_ACROSS).w);
        found.x =
            mix(sample_tile(parent, weights_in_parent(node % 4u, place)).x, found.x, own.morph);
    }
    return found;
}

// ---- Following the ground ----

// Samples the tile where the track enters it, and then where it crosses the lattice's lines. Those
// places move smoothly from pixel to pixel. Lines that the tile is too gentle to reach are skipped.
void cross_tile(inout track t, uint node, node_bounds bounds, vec3 entry, vec3 rates, float span,
                float enough) {
    tile_place tile = tile_of_node(node);
    float sum = entry.x + entry.y + entry.z;
    float sum_rate = rates.x + rates.y + rates.z;
    vec3 lines = ((entry + rates * span) / (sum + sum_rate * span) - entry / sum) * float(tile.res);
    // The family of lines that it crosses most often.
    vec3 counts = abs(lines);
    vec3 family = counts.x >= max(counts.y, counts.z)
                      ? vec3(1.0, 0.0, 0.0)
                      : vec3(0.0, counts.y >= counts.z, counts.y < counts.z);
    float count = dot(family, counts);
    float turn = dot(family, lines) < 0.0 ? -1.0 : 1.0;
    float weight = dot(family, entry) * turn;
    float rate = dot(family, rates) * turn;
    float line = weight / sum * float(tile.res);
    float last_line = line + count;
    float lines_per_metre = count / max(span, 1e-9);

    float further = 0.0;
    bool goes_on;
    do {
        float run = t.run + further;
        vec2 found = sample_node(node, tile, entry + rates * further);
        float tangent = elevation_tangent(t.height, found.y > 0.5 ? IN_A_HOLE : found.x, run);
        t.peak_node = tangent > t.horizon ? node : t.peak_node;
        t.peak_run = tangent > t.horizon ? run : t.peak_run;
        t.horizon = max(t.horizon, tangent);
        float clear = (t.horizon - tangent) * run / max(bounds.slope - t.horizon, 1e-9);
        line = floor(line + max(clear * lines_per_metre, 1.0));
        float share = line / float(tile.res);
        further = clamp((share * sum - weight) / (rate - share * sum_rate), further, span);
        goes_on = line < last_line && t.horizon < enough &&
                  may_rise_above(t.horizon, t.height, bounds.top, t.run + further, t.run + span);
    } while (goes_on);
}

// Raises the track's horizon, but stops once it is above `enough`, or past `reach` metres. The
// result may be off by `tolerance` radians.
void follow(inout track t, uint node, float reach, float enough, float tolerance) {
    int visits = 0;
    do {
        mat3x4 planes = planes_of_node(node);
        node_bounds bounds = bounds_of_node(node);
        vec4 here = t.start + t.toward * t.run;
        vec3 entry = here * planes;
        vec3 rates = t.toward * planes;
        vec3 spans = mix(vec3(FAR_AWAY), -entry / rates, lessThan(rates, vec3(0.0)));
        float to_edge = min(spans.x, min(spans.y, spans.z));
        float span = clamp(to_edge, 0.0, reach - t.run);

        bool matters = to_edge > 0.0 && bounds.slope > t.horizon &&
                       may_rise_above(t.horizon, t.height, bounds.top, t.run, t.run + span);
        if (matters && bounds.children != NO_NODE && bounds.error > tolerance * t.run) {
            node = child_under(bounds.children, here);
        } else {
            if (matters)
                cross_tile(t, node, bounds, entry, rates, span, enough);
            uvec4 across = node_words(node, NODE_ACROSS);
            node = to_edge == spans.x ? across.x : (to_edge == spans.y ? across.y : across.z);
            t.run += span;
        }
        visits++;
    } while (node != NO_NODE && t.run < reach && t.horizon < enough && visits < MOST_VISITS);
}

// ---- The sun ----

// The share of a disc that lies above a straight horizon, which is so many radii above its centre.
float share_of_disc(float radii) {
    float x = clamp(radii, -1.0, 1.0);
    float share = saturate((acos(x) - x * sqrt(1.0 - x * x)) / PI);
    return abs(radii) >= 1.0 ? step(radii, 0.0) : share;
}

// The sea hides the sun too. So does the bulk of a planet with air, which is taken to lie no deeper
// than this; at night that saves following the ground far down from each peak.
float level_horizon(float height) {
    const float DEEPEST_GROUND = -12e3; // metres
    bool has_sea = HAS(FEATURE_OCEAN) && !HAS(FEATURE_SEA_MAP);
    float above =
        height + frame.horizon.reference_height - (has_sea ? frame.shot.sea_level : DEEPEST_GROUND);
    if (!(has_sea || HAS(FEATURE_ATMOSPHERE)) || above < 0.0)
        return -FAR_AWAY;
    above *= frame.horizon.curvature;
    return -sqrt(above * (2.0 + above));
}

// The share of the sun's disc that a point sees past the ground. For a point of the ground itself,
// `node` is a caster that holds it, and `normal` is the ground's. For any other, it is NO_NODE.
float sun_within(float tolerance, vec3 p, uint node, vec3 normal) {
    const float LONGEST_TRACK = 1e8; // metres
    const float LEAST_UPRIGHT = 1e-3;
    bool is_ground = node != NO_NODE;
    sun_in_sky sun = sun_at(p);
    float lower_edge = tangent_beside(sun, -frame.shot.sun_radius);
    float upper_edge = tangent_beside(sun, frame.shot.sun_radius);
    track t;
    t.height = precise_height(p, sun.up);
    t.start = vec4(p - sun.up * t.height, 1.0);
    t.toward = vec4(sun.toward, 0.0);
    t.peak_node = NO_NODE;
    t.peak_run = 0.0;
    t.horizon = max(lower_edge, level_horizon(t.height));
    if (is_ground)
        t.horizon =
            max(t.horizon, -dot(normal, sun.toward) / max(dot(normal, sun.up), LEAST_UPRIGHT));
    else
        node = HAS(FEATURE_PROPS) ? node_around(t.start) : root_under(t.start);

    // Down to the finest node, unless a coarser one knows that the point is above every shadow.
    node_bounds bounds = bounds_of_node(node);
    vec4 reach = node_floats(node, NODE_REACH);
    while (bounds.children != NO_NODE && (is_ground || t.height <= max(reach.y, bounds.top))) {
        node = child_under(bounds.children, t.start);
        bounds = bounds_of_node(node);
        reach = node_floats(node, NODE_REACH);
    }

    bool may_be_shaded = is_ground ? reach.x > 0.0 : t.height <= max(reach.y, bounds.top);
    if (may_be_shaded && t.horizon < upper_edge) {
        tile_place tile = tile_of_node(node);
        float texel = node_floats(node, NODE_CIRCLE).w * sqrt(3.0) / float(tile.res);
        vec2 ground = sample_node(node, tile, t.start * planes_of_node(node));
        bool is_buried = !is_ground && t.height < ground.x - SUNKEN_TEXELS * texel;
        if (is_buried && ground.y < 0.5)
            return 0.0;
        t.height = is_ground || !is_buried && t.height < ground.x ? ground.x : t.height;
        t.run = FIRST_RUN_TEXELS * texel;
        float furthest = min(is_buried ? FAR_AWAY : reach.x, LONGEST_TRACK);
        if (t.run < furthest)
            follow(t, node, furthest, upper_edge, tolerance);
    }
    if (t.horizon <= lower_edge)
        return 1.0;
    float above_centre =
        (t.horizon * sun.cosine - sun.sine) * inversesqrt(1.0 + t.horizon * t.horizon);
    return share_of_disc(above_centre / frame.shot.sun_radius);
}

float sun_past_ground(vec3 p, uint node, vec3 normal) {
    return sun_within(frame.horizon.tolerance, p, node, normal);
}

// For a point of fog or cloud, where no shadow has a sharp edge.
float sun_in_air(vec3 p) {
    const float TOLERANCE = 0.02; // radians
    return sun_within(TOLERANCE, p, NO_NODE, vec3(0.0));
}

#endif
