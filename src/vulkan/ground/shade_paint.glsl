// How roads, inland water and coloured lines and areas look.
#ifndef VULKAN_GROUND_SHADE_PAINT_GLSL
#define VULKAN_GROUND_SHADE_PAINT_GLSL

#include "vulkan/ground/paint.glsl"
#include "vulkan/shot/surface.glsl"

// The share of the ground's own grain that shows on each.
const float PAVED_GRAIN = 0.22;
const float DIRT_GRAIN = 0.8;
const vec2 INLAND_WAVES = vec2(0.012, 0.1); // metres, on a lake and on a river

// Metres. Those of a stripe are half its width.
const vec3 MARKING = vec3(0.55, 0.55, 0.52);
const float MARKING_STRIPE = 0.07;
const float EDGE_LINE_INSET = 0.35;
const float DASH = 1.5;
const float WHEEL_TRACK = 0.8; // from the middle of a lane
const float WHEEL_STRIPE = 0.35;
const float WHEEL_POLISH = 0.14;
const vec3 STEEL = vec3(0.22, 0.2, 0.19);
const vec3 SLEEPER = vec3(0.06, 0.048, 0.04);
const float HALF_GAUGE = 0.75;
const float RAIL_STRIPE = 0.04;
const float SLEEPER_REACH = 1.3;
const float SLEEPER_PERIOD = 0.6;
const float SLEEPER_STRIPE = 0.13;

// What is left of the ground, as paints are laid on it.
struct coat {
    vec3 albedo;
    float grain;        // the share of its grain that shows
    float smooth_share; // that has the grain of soil, whatever lies under it
    float water;
    vec3 water_colour;
    float waves;
};

bool is_water(paint p) {
    return p.kind >= PAINT_LAKE;
}

coat coated(coat under, paint p) {
    coat over = under;
    vec3 colour = linear_from_srgb(p.colour.rgb);
    if (is_water(p)) {
        over.water = 1.0;
        over.water_colour = colour;
        over.waves = p.kind == PAINT_LAKE ? INLAND_WAVES.x : INLAND_WAVES.y;
        return over;
    }
    float grain = p.kind == PAINT_DIRT || p.kind == PAINT_RAILS ? DIRT_GRAIN : PAVED_GRAIN;
    over.albedo = mix(under.albedo, colour, p.colour.a);
    over.grain = mix(under.grain, p.kind == PAINT_PLAIN ? 0.0 : grain, p.colour.a);
    over.smooth_share = mix(under.smooth_share, 1.0, p.colour.a);
    over.water *= 1.0 - p.colour.a;
    return over;
}

coat mixed(coat one, coat other, float share) {
    float water = mix(one.water, other.water, share);
    float of_water = share * other.water / max(water, 1e-6);
    return coat(mix(one.albedo, other.albedo, share), mix(one.grain, other.grain, share),
                mix(one.smooth_share, other.smooth_share, share), water,
                mix(one.water_colour, other.water_colour, of_water),
                mix(one.waves, other.waves, of_water));
}

// Its albedo is premultiplied.
vec4 overlay_of(paint p) {
    return p.kind == PAINT_PLAIN ? vec4(linear_from_srgb(p.colour.rgb), 1.0) * p.colour.a
                                 : vec4(0.0);
}

// Of stripes that repeat. Under a pixel as long as their period, it is their mean.
float dash_share(float along, float period, float half_length, float pixel) {
    float from_middle = abs(fract(along / period) - 0.5) * period;
    return mix(stripe_share(from_middle, half_length, pixel), 2.0 * half_length / period,
               saturate(pixel / period));
}

vec3 with_markings(vec3 albedo, uint kind, line_place line) {
    float pixel = line.pixel.x;
    bool has_lanes = kind == PAINT_MARKED;
    float in_lane = has_lanes ? abs(line.across - 0.5 * line.half_width) : line.across;
    float worn =
        stripe_share(abs(in_lane - WHEEL_TRACK), WHEEL_STRIPE, max(pixel, 2.0 * WHEEL_STRIPE));
    if (kind == PAINT_RAILS) {
        albedo = mix(albedo, SLEEPER,
                     stripe_share(line.across, SLEEPER_REACH, pixel) *
                         dash_share(line.along, SLEEPER_PERIOD, SLEEPER_STRIPE, line.pixel.y));
        return mix(albedo, STEEL, stripe_share(abs(line.across - HALF_GAUGE), RAIL_STRIPE, pixel));
    }
    if (line.at_junction || kind == PAINT_PLAIN || line.half_width < WHEEL_TRACK + WHEEL_STRIPE)
        return albedo;
    albedo *= 1.0 + WHEEL_POLISH * worn;
    float middle = stripe_share(line.across, MARKING_STRIPE, pixel) *
                   dash_share(line.along, PAINT_PERIOD, DASH, line.pixel.y);
    float side =
        stripe_share(abs(line.across - line.half_width + EDGE_LINE_INSET), MARKING_STRIPE, pixel);
    return mix(albedo, MARKING, has_lanes ? saturate(middle + side) : 0.0);
}

// `steps` are the changes of `place` to the next pixels. It sets the class, the id and the water of
// what is seen.
coat paint_ground(uint slot, uint res, vec2 place, mat2 steps, vec3 albedo, inout seen at) {
    coat bare = coat(albedo, 1.0, 0.0, at.inland_water, at.inland_colour, at.inland_waves);
    paint_cell cell = paint_cell_at(slot, res, place);
    if (HAS(FEATURE_SEA_MAP))
        at.sea_level = sea_level_in(cell);
    if (((cell.words[0].y | cell.words[1].y | cell.words[2].y) & ((1u << PAINT_EDGE_SHIFT) - 1u)) ==
        0u)
        return bare;

    line_place line = line_in(cell, cell.metres * steps);
    area_place area = area_in(cell, steps * float(res));
    float line_share = stripe_share(line.across, line.half_width, line.pixel.x);
    paint of_line = paint_numbered(line.number);
    paint of_area = paint_numbered(area.number);
    // A wide line is an area too, and must not be laid twice.
    if (line.number == area.number)
        area.share = max(area.share, line_share);
    else if (line.number == area.other)
        area.share = min(area.share, 1.0 - line_share);
    coat done = mixed(coated(bare, paint_numbered(area.other)), coated(bare, of_area), area.share);
    if (line.number != area.number && line.number != area.other)
        done = mixed(done, coated(done, of_line), line_share);
    if (line.across < line.half_width + line.pixel.x && !is_water(of_line))
        done.albedo = with_markings(done.albedo, of_line.kind, line);

    bool is_on_line = line.across < line.half_width && of_line.kind != PAINT_PLAIN;
    uint kind = is_on_line ? of_line.kind : of_area.kind;
    if (kind != PAINT_PLAIN)
        at.class_number = kind >= PAINT_LAKE ? CLASS_WATER : CLASS_ROAD;
    at.overlay = mix(overlay_of(paint_numbered(area.other)), overlay_of(of_area), area.share);
    if (line.number != area.number && line.number != area.other)
        at.overlay += line_share * (overlay_of(of_line) - at.overlay * overlay_of(of_line).a);
    at.inland_water = done.water;
    at.inland_colour = done.water_colour;
    at.inland_waves = done.waves;
    return done;
}

#endif
