/* Painting the built-in models' textures. Colours here are sRGB, from 0 to 255. */
#include "props/builtin.h"

#include "base/colour.h"

typedef struct canvas {
    uint8_t *pixels;
    uint32_t side;
} canvas;

static void lay_paint(uint8_t *pixel, vector colour, double cover) {
    double under = pixel[3] / 255.0 * (1 - cover), total = cover + under, values[3];
    vector_store(colour, values);
    for (int k = 0; k < 3; k++)
        pixel[k] = (uint8_t)clamp((values[k] * cover + pixel[k] * under) / total + 0.5, 0, 255);
    pixel[3] = byte_from_unit((float)total);
}

/* A line between two points of the unit square. With `pointed` it is a leaf, with a midrib and one
 * half paler than the other. */
static void stroke(const canvas *c, vector from, vector to, double half_width, bool pointed,
                   vector colour) {
    from = scaled(from, c->side), to = scaled(to, c->side), half_width *= c->side;
    vector along = subtract(to, from);
    double last = c->side - 2.0, margin = half_width + 1, size = length(along);
    for (int y = (int)clamp(lesser(from.y, to.y) - margin, 1, last);
         y <= (int)clamp(greater(from.y, to.y) + margin, 1, last); y++)
        for (int x = (int)clamp(lesser(from.x, to.x) - margin, 1, last);
             x <= (int)clamp(greater(from.x, to.x) + margin, 1, last); x++) {
            vector p = subtract((vector){x + 0.5, y + 0.5, 0}, from);
            /* Most of the box is far from the line, and this is quicker to tell. */
            if (fabs(cross(along, p).z) > margin * size)
                continue;
            double t = clamp(dot(p, along) / (size * size), 0, 1),
                   away = length(add_scaled(p, along, -t));
            if (away > margin)
                continue;
            double cover = clamp(
                (pointed ? half_width * 3.4 * sqrt(t) * (1 - t) * (0.6 + 0.5 * t) : half_width) -
                    away + 0.5,
                0, 1);
            double shade = !pointed                ? 1 + 0.25 * t
                           : away < 0.7            ? 1.2
                           : cross(along, p).z > 0 ? 1.05
                                                   : 0.9;
            if (cover > 0)
                lay_paint(c->pixels + 4 * ((size_t)y * c->side + (size_t)x), scaled(colour, shade),
                          cover);
        }
}

static vector heading(double angle, double size) {
    return (vector){sin(angle) * size, -cos(angle) * size, 0};
}

static void needled_twig(const canvas *c, uint64_t *random, vector from, double angle, double size,
                         int depth) {
    stroke(c, from, add(from, heading(angle, size)), 0.0016 + 0.0012 * depth, false,
           (vector){62, 50, 34});
    int shoots = depth ? (int)(size / (depth == 2 ? 0.024 : 0.03)) : 0,
        needles = (int)(size / 0.0024);
    for (int k = 1; k < shoots; k++) {
        double t = (double)k / shoots, own = depth == 2
                                                 ? 0.52 * (1.06 - t) * smoothstep(-0.25, 0.3, t)
                                                 : size * 0.42 * (1.15 - t);
        own *= random_between(random, 0.75, 1.05);
        needled_twig(c, random, add(from, heading(angle, size * t)),
                     angle + (k & 1 ? 1 : -1) * random_between(random, 0.6, 0.95), own, depth - 1);
    }
    for (int k = 0; k < needles; k++) {
        vector base = add(from, heading(angle, size * k / needles)),
               tip = add(base, heading(angle + (k & 1 ? 1 : -1) * random_between(random, 0.3, 1.0),
                                       0.018));
        stroke(c, base, tip, 0.0016, false,
               between((vector){46, 72, 38}, (vector){84, 108, 50},
                       random_unit(random) * (0.4 + 0.6 * k / needles)));
    }
}

static void needled_spray(const canvas *c) {
    uint64_t random = 1;
    needled_twig(c, &random, (vector){0.5, 1, 0}, 0, 0.96, 2);
}

static void leafy_twig(const canvas *c, uint64_t *random, vector from, double angle, double size,
                       int depth) {
    stroke(c, from, add(from, heading(angle, size)), 0.0016 + 0.0014 * depth, false,
           (vector){66, 54, 38});
    for (int k = 1; k < 9 && depth; k++) {
        double t = k / 9.5, own = 0.44 * (1.1 - t) * smoothstep(-0.5, 0.35, t) *
                                  random_between(random, 0.85, 1.1);
        leafy_twig(c, random, add(from, heading(angle, size * t)),
                   angle + (k & 1 ? 1 : -1) * random_between(random, 0.75, 1.2), own, 0);
    }
    int leaves = (int)(size / 0.024);
    for (int k = depth ? leaves / 4 : 1; k <= leaves; k++) {
        vector base = add(from, heading(angle, size * k / leaves));
        vector tip = add(base, heading(angle + (k == leaves ? 0
                                                : k & 1     ? 1
                                                            : -1) *
                                                   random_between(random, 0.5, 1.4),
                                       0.1));
        /* In statements of their own, since compilers evaluate arguments in different orders. */
        vector colour = between((vector){60, 92, 32}, (vector){104, 132, 48}, random_unit(random));
        double width = random_between(random, 0.02, 0.031);
        stroke(c, base, tip, width, true, colour);
    }
}

static void leafy_spray(const canvas *c) {
    uint64_t random = 2;
    leafy_twig(c, &random, (vector){0.5, 0.99, 0}, 0, 0.87, 1);
}

/* A midrib, with long leaflets on both sides. */
static void feathered_leaf(const canvas *c) {
    enum { LEAFLETS = 76 };
    uint64_t random = 3;
    for (int k = 0; k < LEAFLETS; k++) {
        double t = (k + 1.0) / LEAFLETS;
        double reach =
            0.5 * smoothstep(-0.25, 0.3, t) * sqrt(1.02 - t * t) * random_between(&random, 0.9, 1);
        vector base = {0.5, mix(0.9, 0.09, t), 0};
        vector tip = {0.5 + (k & 1 ? reach : -reach), base.y - random_between(&random, 0.06, 0.08),
                      0};
        stroke(c, base, tip, 0.0085, true,
               between((vector){58, 92, 34}, (vector){90, 124, 46}, random_unit(&random)));
    }
    stroke(c, (vector){0.5, 1, 0}, (vector){0.5, 0.04, 0}, 0.012, false, (vector){88, 104, 46});
}

/* From -1 to 1, with a whole number of cells each way, so that it tiles. */
static double tiling_noise(double u, double v, uint32_t across, uint32_t down) {
    double x = u * across, y = v * down, corners[4];
    uint32_t column = (uint32_t)x, row = (uint32_t)y;
    const uint64_t columns[2] = {column, column + 1 < across ? column + 1 : 0};
    const uint64_t rows[2] = {row, row + 1 < down ? row + 1 : 0};
    for (uint32_t k = 0; k < 4; k++)
        corners[k] =
            (double)(int32_t)(hash64((uint64_t)across << 40 | columns[k % 2] << 20 | rows[k / 2]) >>
                              40) *
                0x1p-23 -
            1;
    x = smoothstep(0, 1, x - column);
    return mix(mix(corners[0], corners[1], x), mix(corners[2], corners[3], x),
               smoothstep(0, 1, y - row));
}

/* Gives a colour, and returns a height in texels. */
typedef double relief_shape(double u, double v, vector *colour);

typedef struct relief_painting {
    relief_shape *shape;
    size_t side;
    float *heights;
    uint8_t *albedo, *normal_map;
} relief_painting;

static void set_paint(uint8_t *pixel, vector colour) {
    pixel[0] = (uint8_t)clamp(colour.x + 0.5, 0, 255);
    pixel[1] = (uint8_t)clamp(colour.y + 0.5, 0, 255);
    pixel[2] = (uint8_t)clamp(colour.z + 0.5, 0, 255);
    pixel[3] = 255;
}

static trl_status shape_rows(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const relief_painting *p = user;
    double side = (double)p->side;
    for (size_t y = first; y < first + count; y++)
        for (size_t x = 0; x < p->side; x++) {
            vector colour;
            p->heights[y * p->side + x] =
                (float)p->shape((double)x / side, (double)y / side, &colour);
            set_paint(p->albedo + 4 * (y * p->side + x), colour);
        }
    return TRL_OK;
}

static void paint_normals(const relief_painting *p) {
    const float *heights = p->heights;
    size_t side = p->side;
    size_t mask = side - 1;
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++) {
            vector normal = {
                heights[y * side + ((x - 1) & mask)] - heights[y * side + ((x + 1) & mask)],
                heights[((y + 1) & mask) * side + x] - heights[((y - 1) & mask) * side + x], 2};
            set_paint(p->normal_map + 4 * (y * side + x),
                      add_scaled((vector){127.5, 127.5, 127.5}, normalised(normal), 127.5));
        }
}

static trl_status paint_relief(const model_pools *pools, relief_painting p, trl_error *error) {
    const size_t rows_per_job = 16;
    p.heights = NEW_RAW(pools->host, float, p.side *p.side);
    if (!p.heights)
        return FAIL_MEMORY(error);
    (void)jobs_for(pools->jobs, p.side, rows_per_job, shape_rows, &p, NULL);
    paint_normals(&p);
    host_free(pools->host, p.heights);
    return TRL_OK;
}

static double bark(double u, double v, vector *colour) {
    double plates = smoothstep(0, 0.45,
                               fabs(tiling_noise(u, v, 14, 4) + 0.4 * tiling_noise(u, v, 30, 16))),
           grain = tiling_noise(u, v, 90, 48);
    *colour = scaled(between((vector){50, 40, 32}, (vector){112, 97, 82}, plates),
                     1 + 0.13 * grain + 0.12 * tiling_noise(u, v, 4, 4));
    return 2.6 * plates + 0.45 * grain;
}

static double birch_bark(double u, double v, vector *colour) {
    double scars =
        smoothstep(0.55, 0.8, tiling_noise(u, v, 3, 9) * 0.7 + tiling_noise(u, v, 12, 30) * 0.45);
    double pores = smoothstep(0.55, 0.8, tiling_noise(u, v, 9, 60));
    *colour = between((vector){214, 210, 198}, (vector){48, 44, 40}, greater(scars, 0.5 * pores));
    return scars + 0.3 * pores;
}

static double granite(double u, double v, vector *colour) {
    double height = 0, tone = 0;
    for (uint32_t cells = 5; cells < 300; cells = cells * 9 / 4) {
        double n = tiling_noise(u, v, cells, cells);
        height += (fabs(n) - 0.4) * 75 / (cells + 8);
        tone += n * 0.055;
    }
    double lichen =
        smoothstep(0.5, 0.7, tiling_noise(u, v, 9, 9) * 0.7 + tiling_noise(u, v, 40, 40) * 0.4);
    *colour = scaled(between((vector){122, 118, 111}, (vector){132, 136, 100}, lichen * 0.7),
                     1 + tone + height * 0.02);
    return height;
}

/* Each is either drawn in strokes and cut out, or a relief with a normal map. */
typedef struct recipe {
    const char *name, *name_of_normals;
    uint32_t side;
    void (*draw)(const canvas *c);
    relief_shape *shape;
} recipe;

static const recipe recipes[PAINTINGS] = {
    [PAINTING_NEEDLES] = {"needles", .side = 512, .draw = needled_spray},
    [PAINTING_LEAVES] = {"leaves", .side = 512, .draw = leafy_spray},
    [PAINTING_BARK] = {"bark", "bark normals", 256, .shape = bark},
    [PAINTING_STONE] = {"stone", "stone normals", 512, .shape = granite},
    [PAINTING_FEATHER] = {"feather", .side = 512, .draw = feathered_leaf},
    [PAINTING_BIRCH_BARK] = {"birch bark", "birch bark normals", 128, .shape = birch_bark}};

static trl_status paint(const model_pools *pools, const recipe *r, const canvas *colours,
                        texture *normal_map, trl_error *error) {
    if (r->draw) {
        r->draw(colours);
        return TRL_OK;
    }
    if (!data_texture_start(pools->textures, r->side, normal_map))
        return FAIL_MEMORY(error);
    relief_painting p = {r->shape, r->side, NULL, colours->pixels, normal_map->pixels};
    TRY(paint_relief(pools, p, error));
    data_texture_finish(normal_map);
    return TRL_OK;
}

trl_status builtin_paint(const model_pools *pools, painting which, float cutoff, texture *albedo,
                         texture *normal_map, trl_error *error) {
    const recipe *r = &recipes[which];
    albedo->name = hash_text(r->side, r->name);
    normal_map->name = r->shape ? hash_text(r->side, r->name_of_normals) : 0;
    bool lacks_normals = r->shape && !texture_pool_find(pools->textures, normal_map->name);
    if (texture_pool_find(pools->textures, albedo->name) && !lacks_normals)
        return TRL_OK;

    canvas colours = {NEW(pools->host, uint8_t, (size_t)4 * r->side * r->side), r->side};
    if (!colours.pixels)
        return FAIL_MEMORY(error);
    trl_image image = {colours.pixels, r->side, r->side};
    trl_status status = paint(pools, r, &colours, normal_map, error);
    if (status == TRL_OK)
        status = texture_make(pools->textures, &image, TRL_TEXTURE_COLOUR, cutoff, albedo, error);
    host_free(pools->host, colours.pixels);
    return status;
}
