#include "props/sketch.h"

void sketch_begin(sketch *s, vector from) {
    vector right = normalised(cross((vector){0, 0, 1}, from));
    s->axes = (basis){right, cross(right, from), from};
    for (size_t k = 0; k < (size_t)s->side * s->side; k++)
        s->pixels[k].nearness = -INFINITY;
}

/* Pixel centres land on whole numbers. */
static vector project(const sketch *s, const trl_vertex *v) {
    vector p = scaled(into_basis(&s->axes, subtract(vertex_position(v), s->centre)), 1 / s->radius);
    return (vector){(p.x + 1) * s->side / 2 - 0.5, (p.y + 1) * s->side / 2 - 0.5, p.z};
}

void sketch_draw(sketch *s, const trl_vertex *vertices, const uint32_t *indices, size_t count,
                 const cutout *cut, uint32_t part) {
    for (const uint32_t *corners = indices; corners < indices + count; corners += 3) {
        vector a = project(s, &vertices[corners[0]]);
        vector u = subtract(project(s, &vertices[corners[1]]), a),
               v = subtract(project(s, &vertices[corners[2]]), a);
        double area = u.x * v.y - u.y * v.x, last = s->side - 1.0;
        if (area == 0)
            continue;
        int left = (int)(clamp(a.x + lesser(0, lesser(u.x, v.x)), 0, last) + 0.9999),
            right = (int)clamp(a.x + greater(0, greater(u.x, v.x)), 0, last);
        int top = (int)(clamp(a.y + lesser(0, lesser(u.y, v.y)), 0, last) + 0.9999),
            bottom = (int)clamp(a.y + greater(0, greater(u.y, v.y)), 0, last);
        area = 1 / area;
        for (int y = top; y <= bottom; y++)
            for (int x = left; x <= right; x++) {
                double b = ((x - a.x) * v.y - (y - a.y) * v.x) * area,
                       c = (u.x * (y - a.y) - u.y * (x - a.x)) * area;
                if (b < 0 || c < 0 || b + c > 1)
                    continue;
                sketch_pixel *pixel = &s->pixels[(size_t)y * s->side + (size_t)x];
                float nearness = (float)(a.z + b * u.z + c * v.z);
                if (nearness > pixel->nearness && cutout_passes(cut, vertices, corners, b, c))
                    *pixel = (sketch_pixel){nearness, (float)b, (float)c, part, corners};
            }
    }
}

size_t sketch_covered(const sketch *s) {
    size_t covered = 0;
    for (size_t k = 0; k < (size_t)s->side * s->side; k++)
        covered += s->pixels[k].nearness > -INFINITY;
    return covered;
}
