#include "props/plant_parts.h"

void leafy(builtin_part *part, float cutoff) {
    part->material.alpha_cutoff = cutoff;
    part->material.roughness = 0.9f;
    part->material.translucency = 0.3f;
    part->material.flags = TRL_MATERIAL_TWO_SIDED | TRL_MATERIAL_KEEP_NORMALS;
}

void limb(builtin *b, const vector *points, const double *radii, uint32_t count, uint32_t sides) {
    double along = 0, girth = greater(1, round(radii[0] * 8));
    vector side = perpendicular(normalised(subtract(points[1], points[0])));
    for (uint32_t k = 0; k < count; k++) {
        vector axis = normalised(subtract(points[MIN(k + 1, count - 1)], points[k ? k - 1 : 0]));
        side = normalised(add_scaled(side, axis, -dot(side, axis)));
        along += k ? distance(points[k], points[k - 1]) : 0;
        for (uint32_t s = 0; s <= sides; s++) {
            vector turn = around(2 * PI * (s % sides) / sides),
                   out = add_scaled(scaled(side, turn.x), cross(axis, side), turn.y);
            builtin_vertex(b, &b->parts[0], add_scaled(points[k], out, radii[k]), out,
                           girth * s / sides, -along / 1.1,
                           grey(mix(1, 0.55, smoothstep(1, 6, points[k].z))));
        }
    }
    builtin_sheet(b, &b->parts[0], sides + 1, count);
}

void leaf_cards(builtin *b, const crown *c, vector twig) {
    for (int k = 0; k < c->cards; k++) {
        vector away = random_direction(&b->random),
               middle = add_scaled(twig, away, c->card * builtin_random(b, 0.3, 1.2));
        middle.z -= (middle.z - twig.z) * c->flatness;
        vector outward = normalised(subtract(middle, c->centre));
        vector facing = normalised(add(add_scaled(random_direction(&b->random), outward, 0.7),
                                       scaled(up, 0.45 + 2 * c->flatness)));
        vector right = normalised(cross(add_scaled(away, outward, 0.5), facing)),
               along = cross(facing, right);
        double half = c->card * builtin_random(b, 0.75, 1.15), shade = builtin_random(b, 0.78, 1);
        middle.z = greater(middle.z, half * 0.5);
        for (int corner = 0; corner < 4; corner++) {
            double x = corner & 1, y = corner >> 1;
            vector p = add_scaled(add_scaled(middle, right, (2 * x - 1) * half), along,
                                  (2 * y - 1) * half),
                   from = subtract(p, c->centre);
            vector normal = add(add_scaled(normalised(from), normalised(subtract(p, twig)), 0.6),
                                add_scaled(scaled(up, 0.35), facing, 0.3));
            double open = smoothstep(0.25, 1.1, length(from) / c->radius) *
                          mix(0.65, 1, smoothstep(-0.7, 0.5, from.z / c->radius));
            builtin_vertex(b, &b->parts[1], p, normal, x, 1 - y, grey(shade * mix(0.3, 1, open)));
        }
        builtin_sheet(b, &b->parts[1], 2, 2);
    }
}

void branch(builtin *b, const crown *c, vector start, vector direction, double reach, double radius,
            int depth) {
    vector points[3] = {start};
    for (int k = 1; k < 3; k++) {
        points[k] = add_scaled(points[k - 1], direction, reach / 2);
        direction = normalised(
            add_scaled(add_scaled(direction, random_direction(&b->random), 0.25), up, c->rise));
    }
    limb(b, points, (double[]){radius, radius * 0.8, radius * (depth ? 0.62 : 0.25)}, 3,
         depth > 1 ? 6
         : depth   ? 4
                   : 3);
    if (depth < 2)
        leaf_cards(b, c, points[2]);
    vector side = perpendicular(direction);
    double turn = builtin_random(b, 0, 2 * PI);
    for (int k = 0; k < 3 && depth; k++) {
        vector spin = around(turn + k * 2 * PI / 3),
               out = add_scaled(scaled(side, spin.x), cross(direction, side), spin.y);
        vector onward = normalised(add_scaled(direction, out, builtin_random(b, 0.55, 1.15)));
        branch(b, c, points[k ? 2 : 1], onward, reach * builtin_random(b, 0.55, 0.78),
               radius * 0.56, depth - 1);
    }
}

void dress(builtin *b) {
    static const float tints[TRL_BUILTIN_VARIANTS][3] = {
        {1, 1, 1}, {1.15f, 1.05f, 0.85f}, {0.8f, 0.9f, 1}};
    b->parts[0].painted = PAINTING_BARK;
    b->parts[1].painted = PAINTING_LEAVES;
    leafy(&b->parts[1], 0.5f);
    for (int k = 0; k < 3; k++)
        b->parts[1].material.tint[k] = tints[b->variant][k];
}

void tint_part(builtin_part *part, vector tint) {
    const double factors[3] = {tint.x, tint.y, tint.z};
    for (int k = 0; k < 3; k++)
        part->material.tint[k] *= (float)factors[k];
}

void feather(builtin *b, builtin_part *part, const feather_shape *f) {
    vector out = around(f->angle);
    vector side = normalised(add_scaled(cross(out, up), up, builtin_random(b, -0.3, 0.3)));
    vector spine = f->root;
    for (uint32_t row = 0; row < f->rows; row++) {
        double t = (double)row / (f->rows - 1);
        double pitch = f->pitch - f->droop * t;
        vector along = add_scaled(scaled(out, cos(pitch)), up, sin(pitch));
        vector top = cross(side, along);
        for (int column = -1; column <= 1; column++) {
            vector p = add_scaled(add_scaled(spine, side, column * f->half_width), top,
                                  -column * column * f->half_width * f->arch);
            vector normal =
                add_scaled(add_scaled(add_scaled(up, top, 0.6), out, 0.3), side, column * 0.4);
            builtin_vertex(b, part, p, normal, 0.5 + column * 0.5, 1 - t,
                           scaled(f->colour, mix(0.55, 1, t)));
        }
        spine = add_scaled(spine, along, f->length / (f->rows - 1));
    }
    builtin_sheet(b, part, 3, f->rows);
}
