#include "props/sketch.h"

#include "base/four.h"

#define MOST_RUNS 64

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

/* Most triangles cover a pixel or two, and a processor cannot guess which. So runs of four pixels
 * are first listed, with no branch, if a triangle covers any of them, and drawn later. */
typedef struct pixel_run {
    four b, c;
    four nearness; /* -infinity outside the triangle */
    const uint32_t *corners;
    size_t place;
} pixel_run;

typedef struct drawing {
    sketch *s;
    const trl_vertex *vertices;
    const cutout *cut;
    uint32_t part;
    pixel_run runs[MOST_RUNS];
} drawing;

static inline four along_triangle(const drawing *d, const pixel_run *run, int axis) {
    float first = d->vertices[run->corners[0]].uv[axis];
    float to_second = d->vertices[run->corners[1]].uv[axis] - first;
    float to_third = d->vertices[run->corners[2]].uv[axis] - first;
    return first + to_second * run->b + to_third * run->c;
}

/* Those of its pixels that are not cut out. */
static inline four_flags lanes_kept(const drawing *d, const pixel_run *run) {
    uint32_t side = d->cut->image.width;
    four_flags x = texels_at(along_triangle(d, run, 0), side);
    four_flags y = texels_at(along_triangle(d, run, 1), side);
    four_flags alpha;
    for (int k = 0; k < 4; k++)
        alpha[k] = d->cut->image.pixels[4 * ((size_t)y[k] * side + (size_t)x[k]) + 3];
    return __builtin_convertvector(alpha, four) >= d->cut->cutoff * 255;
}

static inline void store_where(four_flags flags, four values, void *to) {
    four merged = four_where(flags, values, four_load(to));
    memcpy(to, &merged, sizeof merged);
}

static void draw_runs(const drawing *d, size_t count) {
    const sketch s = *d->s;
    for (const pixel_run *run = d->runs; run < d->runs + count; run++) {
        four_flags drawn = run->nearness > four_load(s.nearness + run->place);
        if (d->cut->image.pixels)
            drawn &= lanes_kept(d, run);
        store_where(drawn, s.pixels ? run->nearness : four_of(INFINITY), s.nearness + run->place);
        if (!s.pixels)
            continue;
        unsigned lanes = four_bits(drawn);
        for (size_t k = 0; k < 4; k++) {
            sketch_pixel unused;
            sketch_pixel *to = lanes >> k & 1 ? &s.pixels[run->place + k] : &unused;
            *to = (sketch_pixel){run->b[k], run->c[k], d->part, run->corners};
        }
    }
}

/* A triangle, as projected. */
typedef struct shape {
    four first, to_second, to_third;
    float per_area;
} shape;

/* For four pixels of a row, from `x`. Says whether the triangle may show on any. */
static inline bool cover_run(const sketch *s, const shape *t, int x, int y, pixel_run *run) {
    four across = (four){0, 1, 2, 3} + ((float)x - t->first[0]);
    float down = (float)y - t->first[1];
    four b = (across * t->to_third[1] - down * t->to_third[0]) * t->per_area;
    four c = (t->to_second[0] * down - t->to_second[1] * across) * t->per_area;
    four nearness = t->first[2] + b * t->to_second[2] + c * t->to_third[2];
    size_t place = (size_t)y * s->side + (size_t)x;
    four_flags shows =
        (b >= 0) & (c >= 0) & (b + c <= 1) & (nearness > four_load(s->nearness + place));
    run->b = b;
    run->c = c;
    run->nearness = four_where(shows, nearness, four_of(-INFINITY));
    run->place = place;
    return four_bits(shows) != 0;
}

void sketch_draw(sketch *s, const trl_vertex *vertices, const uint32_t *indices, size_t count,
                 const cutout *cut, uint32_t part) {
    const projection p = projection_of(s);
    const four last = four_of(s->side - 1.0);
    const int last_run = (int)s->side - 4;
    drawing d;
    d.s = s;
    d.vertices = vertices;
    d.cut = cut;
    d.part = part;
    size_t listed = 0;
    for (const uint32_t *corners = indices; corners < indices + count; corners += 3) {
        four a = project(&p, &vertices[corners[0]]);
        four b = project(&p, &vertices[corners[1]]);
        four c = project(&p, &vertices[corners[2]]);
        four low = four_min(four_max(four_min(a, four_min(b, c)), four_of(0)), last) + 0.9999f;
        four high = four_max(four_min(four_max(a, four_max(b, c)), last), four_of(0));
        int left = (int)low[0];
        int top = (int)low[1];
        int right = (int)high[0];
        int bottom = (int)high[1];
        shape t = {.first = a, .to_second = b - a, .to_third = c - a};
        float area = t.to_second[0] * t.to_third[1] - t.to_second[1] * t.to_third[0];
        if ((left > right) | (top > bottom) | (area == 0))
            continue;
        t.per_area = 1 / area;
        for (int x = MIN(left, last_run); x <= right; x += 4)
            for (int y = top; y <= bottom; y++) {
                d.runs[listed].corners = corners;
                listed += cover_run(s, &t, MIN(x, last_run), y, &d.runs[listed]);
                if (listed == MOST_RUNS) {
                    draw_runs(&d, listed);
                    listed = 0;
                }
            }
    }
    draw_runs(&d, listed);
}

size_t sketch_covered(const sketch *s) {
    size_t covered = 0;
    for (size_t k = 0; k < (size_t)s->side * s->side; k++)
        covered += s->nearness[k] > -INFINITY;
    return covered;
}
