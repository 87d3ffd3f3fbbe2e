#include "props/sketch.h"

#include "base/four.h"

void sketch_begin(sketch *s, vector from) {
    vector right = normalised(cross((vector){0, 0, 1}, from));
    s->axes = (basis){right, cross(right, from), from};
    for (size_t k = 0; k < (size_t)s->side * s->side; k++)
        s->nearness[k] = -INFINITY;
}

/* To x and y in pixels, whose centres land on whole numbers, and to nearness. */
typedef struct projection {
    four centre, from_x, from_y, from_z, middle;
} projection;

static projection projection_of(const sketch *s) {
    vector right = scaled(s->axes.x, s->side / (2 * s->radius));
    vector down = scaled(s->axes.y, s->side / (2 * s->radius));
    vector out = scaled(s->axes.z, 1 / s->radius);
    double middle = s->side / 2.0 - 0.5;
    return (projection){four_of_vector(s->centre), four_of_vector((vector){right.x, down.x, out.x}),
                        four_of_vector((vector){right.y, down.y, out.y}),
                        four_of_vector((vector){right.z, down.z, out.z}),
                        four_of_vector((vector){middle, middle, 0})};
}

static inline four project(const projection *p, const trl_vertex *v) {
    four from = (four){v->position[0], v->position[1], v->position[2], 0} - p->centre;
    return p->middle + p->from_x * from[0] + p->from_y * from[1] + p->from_z * from[2];
}

/* Along one side of an image that repeats. */
static inline four_flags texels_at(four coordinates, uint32_t side) {
    four scaled = coordinates * (float)side;
    four_flags whole = __builtin_convertvector(scaled, four_flags);
    whole += __builtin_convertvector(whole, four) > scaled;
    return whole & (int32_t)(side - 1);
}

/* A triangle that is being drawn. */
typedef struct shape {
    four first, to_second, to_third; /* as projected */
    four uv, uv_to_second, uv_to_third;
    float per_area;
    sketch_pixel pixel;
} shape;

/* Of four points with those weights, a bit for each that is not cut out. */
static inline unsigned lanes_kept(const cutout *cut, const shape *t, four b, four c) {
    uint32_t side = cut->image.width;
    four_flags x = texels_at(t->uv[0] + t->uv_to_second[0] * b + t->uv_to_third[0] * c, side);
    four_flags y = texels_at(t->uv[1] + t->uv_to_second[1] * b + t->uv_to_third[1] * c, side);
    four_flags alpha;
    for (int k = 0; k < 4; k++)
        alpha[k] = cut->image.pixels[4 * ((size_t)y[k] * side + (size_t)x[k]) + 3];
    return four_bits(__builtin_convertvector(alpha, four) >= cut->cutoff * 255);
}

/* Draws it on four pixels of a row, from `x`. */
static inline void draw_four(sketch *s, const shape *t, const cutout *cut, int x, int y) {
    four across = (four){0, 1, 2, 3} + ((float)x - t->first[0]);
    float down = (float)y - t->first[1];
    four b = (across * t->to_third[1] - down * t->to_third[0]) * t->per_area;
    four c = (t->to_second[0] * down - t->to_second[1] * across) * t->per_area;
    four nearness = t->first[2] + b * t->to_second[2] + c * t->to_third[2];
    size_t place = (size_t)y * s->side + (size_t)x;
    unsigned drawn =
        four_bits((b >= 0) & (c >= 0) & (b + c <= 1) & (nearness > four_load(s->nearness + place)));
    if (drawn && cut->image.pixels)
        drawn &= lanes_kept(cut, t, b, c);
    for (; drawn; drawn &= drawn - 1) {
        size_t k = (size_t)__builtin_ctz(drawn);
        s->nearness[place + k] = nearness[k];
        if (s->pixels)
            s->pixels[place + k] = (sketch_pixel){b[k], c[k], t->pixel.part, t->pixel.corners};
    }
}

static inline four uv_of(const trl_vertex *v) {
    return (four){v->uv[0], v->uv[1], 0, 0};
}

void sketch_draw(sketch *s, const trl_vertex *vertices, const uint32_t *indices, size_t count,
                 const cutout *cut, uint32_t part) {
    const projection p = projection_of(s);
    const four last = four_of(s->side - 1.0);
    for (const uint32_t *corners = indices; corners < indices + count; corners += 3) {
        const trl_vertex *v[3] = {&vertices[corners[0]], &vertices[corners[1]],
                                  &vertices[corners[2]]};
        four a = project(&p, v[0]);
        four b = project(&p, v[1]);
        four c = project(&p, v[2]);
        four low = four_min(four_max(four_min(a, four_min(b, c)), four_of(0)), last) + 0.9999f;
        four high = four_max(four_min(four_max(a, four_max(b, c)), last), four_of(0));
        int left = (int)low[0];
        int top = (int)low[1];
        int right = (int)high[0];
        int bottom = (int)high[1];
        shape t = {a,
                   b - a,
                   c - a,
                   uv_of(v[0]),
                   uv_of(v[1]) - uv_of(v[0]),
                   uv_of(v[2]) - uv_of(v[0]),
                   .pixel = {.part = part, .corners = corners}};
        float area = t.to_second[0] * t.to_third[1] - t.to_second[1] * t.to_third[0];
        if (left > right || area == 0)
            continue;
        t.per_area = 1 / area;
        left = MIN(left, (int)s->side - 4);
        for (int y = top; y <= bottom; y++)
            for (int x = left; x <= right; x += 4)
                draw_four(s, &t, cut, MIN(x, (int)s->side - 4), y);
    }
}

size_t sketch_covered(const sketch *s) {
    size_t covered = 0;
    for (size_t k = 0; k < (size_t)s->side * s->side; k++)
        covered += s->nearness[k] > -INFINITY;
    return covered;
}
