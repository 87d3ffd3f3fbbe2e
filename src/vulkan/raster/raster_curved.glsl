// The compute rasteriser under a curved lens, where a triangle's edges are not straight in the
// picture. It bounds the triangle, and tests each pixel's own ray against the planes through the
// eye and its edges. So coverage and depth are exact, and nothing is resampled.
#ifndef VULKAN_RASTER_RASTER_CURVED_GLSL
#define VULKAN_RASTER_RASTER_CURVED_GLSL

#include "vulkan/raster/raster.glsl"

// In the picture, a triangle lies within `slack` pixels of the straight one between its corners.
struct outline {
    mat3x2 corners;
    vec2 slack;
    rectangle bounds;
};

// In the camera's axes, from the eye.
struct curved_triangle {
    mat3 edges;    // normals that point inward, opposite each corner
    vec3 plane;    // its dot with a ray is the depth that is stored there
    float nearest; // no stored depth is greater
    vec4 cone;     // a unit vector, and the farthest that its unit rays lie from that
    bool is_drawn; // it faces the right way, and may be in the picture
    bool is_bounded;
    outline drawn; // if it is
};

// Neighbours get exactly opposite normals, so no pixel falls between them.
vec3 edge_normal(vec3 from, vec3 to) {
    precise vec3 sum = from + to;
    precise vec3 along = to - from;
    precise vec3 normal = sum.yzx * along.zxy - sum.zxy * along.yzx;
    return normal;
}

// By its corners and the middles of its edges, widened by how far the lens bends those.
outline outline_of(mat3 rays) {
    vec2 first = lens_pixel(rays[0]);
    mat3x2 corners =
        mat3x2(first, unwrapped(lens_pixel(rays[1]), first), unwrapped(lens_pixel(rays[2]), first));
    rectangle r = rectangle(first, first);
    vec2 bend = vec2(0.0);
    [[unroll]] for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        vec2 middle = unwrapped(lens_pixel(rays[k] + rays[next]), first);
        bend = max(bend, abs(middle - 0.5 * (corners[k] + corners[next])));
        r = rectangle(min(r.low, min(corners[k], middle)), max(r.high, max(corners[k], middle)));
    }
    return outline(corners, 2.0 * bend + pixel_doubt(), widened(r, bend));
}

// The corners are as project() gives them.
curved_triangle curved_triangle_of(vec4 clip_a, vec4 clip_b, vec4 clip_c, float facing) {
    vec3 a = clip_a.xyw;
    vec3 b = clip_b.xyw;
    vec3 c = clip_c.xyw;
    vec3 normal = cross(b - a, c - a);
    float volume = dot(a, normal); // negative for a front face
    mat3 rays = mat3(normalize(a), normalize(b), normalize(c));

    curved_triangle t;
    t.edges = mat3(edge_normal(b, c), edge_normal(c, a), edge_normal(a, b)) * sign(volume);
    t.plane = normal * (NEAR_PLANE / volume);
    t.cone = vec4(rays[0], max(distance(rays[0], rays[1]), distance(rays[0], rays[2])));
    vec3 depths = depth_is_range() ? rays[0] * mat3(a, b, c) : vec3(a.z, b.z, c.z);
    t.nearest = NEAR_PLANE / max(min(depths.x, min(depths.y, depths.z)), NEAR_PLANE);

    const float ANGLE_PER_CHORD = 1.03; // up to WIDEST_BOUNDED
    bool is_narrow = t.cone.w < WIDEST_BOUNDED;
    t.is_drawn = volume != 0.0 && volume * facing <= 0.0 &&
                 !(is_narrow && is_out_of_field(rays[0], t.cone.w * ANGLE_PER_CHORD));
    t.is_bounded = false;
    t.drawn = outline(mat3x2(0.0), vec2(0.0), whole_picture());
    if (t.is_drawn && is_narrow) {
        t.drawn = outline_of(rays);
        t.is_bounded = !is_too_wide(t.drawn.bounds);
    }
    return t;
}

void draw_curved_pixel(raster_target target, curved_triangle t, mat3x2 uvs, ivec2 pixel) {
    vec3 ray = lens_ray(pixel);
    precise vec3 weights = ray * t.edges;
    float depth = dot(ray, t.plane);
    if (min(weights.x, min(weights.y, weights.z)) >= 0.0 && depth <= 1.0) {
        vec4 here = vec4(uvs * weights, dot(weights, vec3(1.0)), min(depth, t.nearest));
        draw_pixel(target, pixel_index(CAMERA_VIEW, pixel), here);
    }
}

// The outline's three sides, pushed out by its slack. At x and y pixels from a box's first, inside
// is where x * across + y * down + first has no negative.
struct sides {
    vec3 across, down, first;
};

sides sides_of(outline o, pixel_box box, int piece) {
    vec2 origin = vec2(box.low) + 0.5 - piece_shift(o.bounds, piece);
    vec3 x = vec3(o.corners[0].x, o.corners[1].x, o.corners[2].x) - origin.x;
    vec3 y = vec3(o.corners[0].y, o.corners[1].y, o.corners[2].y) - origin.y;
    sides s;
    s.across = y - y.yzx;
    s.down = x.yzx - x;
    float turn = s.across.x * s.down.y < s.across.y * s.down.x ? -1.0 : 1.0;
    s.across *= turn;
    s.down *= turn;
    s.first = abs(s.across) * o.slack.x + abs(s.down) * o.slack.y - s.across * x - s.down * y;
    return s;
}

// One thread tests the pixels within the sides, a span at a time, as draw_small() does.
void draw_curved_small(raster_target target, curved_triangle t, mat3x2 uvs, pixel_box box,
                       int piece) {
    const float NEARLY_LEVEL = 1e-7; // in place of a smaller step
    sides s = sides_of(t.drawn, box, piece);
    bvec3 is_level = lessThan(abs(s.across), vec3(NEARLY_LEVEL));
    vec3 to_zero = -1.0 / mix(s.across, vec3(NEARLY_LEVEL), is_level);
    bvec3 is_left = lessThan(to_zero, vec3(0.0));
    vec3 row = s.first + vec3(is_level) * (NEARLY_LEVEL * float(SMALL_AREA));
    float last_x = float(box.high.x - box.low.x);
    int y = box.low.y - 1;
    float x = 1.0;
    float end = 0.0;
    do {
        if (x > end) {
            vec3 left = mix(vec3(0.0), row * to_zero, is_left);
            vec3 right = mix(row * to_zero, vec3(last_x), is_left);
            x = ceil(max(max(left.x, left.y), max(left.z, 0.0)));
            end = min(min(right.x, right.y), min(right.z, last_x));
            row += s.down;
            y++;
        }
        if (x <= end)
            draw_curved_pixel(target, t, uvs, ivec2(box.low.x + int(x), y));
        x += 1.0;
    } while (x <= end || y < box.high.y);
}

// A team of `lanes` threads shares the box's pixels, and this is thread `lane`.
void draw_curved_large(raster_target target, curved_triangle t, mat3x2 uvs, pixel_box box,
                       int piece, int lane, int lanes) {
    sides s = sides_of(t.drawn, box, piece);
    ivec2 size = max(box.high - box.low + 1, 0);
    vec3 greatest =
        s.first + max(s.across, 0.0) * float(size.x - 1) + max(s.down, 0.0) * float(size.y - 1);
    bool is_beside = any(lessThan(greatest, vec3(0.0)));
    float per_row = 1.0 / float(size.x);
    int k = lane;
    if (k < size.x * size.y && !is_beside) {
        do {
            int y = int((float(k) + 0.5) * per_row);
            int x = k - y * size.x;
            vec3 inside = s.first + s.across * float(x) + s.down * float(y);
            if (min(inside.x, min(inside.y, inside.z)) >= 0.0)
                draw_curved_pixel(target, t, uvs, box.low + ivec2(x, y));
            k += lanes;
        } while (k < size.x * size.y);
    }
}

bool may_touch(curved_triangle t, vec4 cone) {
    const float ROUNDING = 1e-5;
    vec3 inside = vec3(dot(cone.xyz, normalize(t.edges[0])), dot(cone.xyz, normalize(t.edges[1])),
                       dot(cone.xyz, normalize(t.edges[2])));
    // Past a chord of 1, the corners' cone need not hold the edges.
    bool is_near = t.cone.w > 1.0 || distance(cone.xyz, t.cone.xyz) <= cone.w + t.cone.w + ROUNDING;
    return cone.w >= 0.0 && is_near && !any(lessThan(inside, vec3(-cone.w - ROUNDING)));
}

// Queues each tile of the picture whose rays may meet it.
void queue_unbounded(curved_triangle t, triangle_source source) {
    ivec2 last = lens_tile_count() - 1;
    ivec2 tile = ivec2(0);
    do {
        if (may_touch(t, lens_cone(tile)))
            queue_large(source, tile * LENS_TILE, tile * LENS_TILE, false);
        tile = next_in_rectangle(tile, ivec2(0), last);
    } while (tile.y <= last.y);
}

void rasterise_curved(raster_target target, vec4 a, vec4 b, vec4 c, mat3x2 uvs,
                      triangle_source source) {
    curved_triangle t = curved_triangle_of(a, b, c, target.facing);
    if (t.is_drawn && !t.is_bounded)
        queue_unbounded(t, source);
    for (int piece = t.is_bounded ? pieces_of(t.drawn.bounds) - 1 : -1; piece >= 0; piece--) {
        pixel_box box = piece_of(t.drawn.bounds, piece);
        if (is_empty(box))
            continue;
        if (HAS(FEATURE_PROPS) && push.occlusion != 0u &&
            is_occluded(CAMERA_VIEW, box.low, box.high, t.nearest))
            continue;
        ivec2 size = box.high - box.low + 1;
        if (size.x * size.y > SMALL_AREA)
            queue_large(source, box.low, box.high, false);
        else
            draw_curved_small(target, t, uvs, box, piece);
    }
}

// The corners are as project() gives them.
void rasterise(raster_target target, vec4 a, vec4 b, vec4 c, mat3x2 uvs, triangle_source source) {
    if (draws_curved())
        rasterise_curved(target, a, b, c, uvs, source);
    else
        rasterise_straight(target, a, b, c, uvs, source);
}

#endif
