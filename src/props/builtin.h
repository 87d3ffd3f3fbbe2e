/* Models made by code, and the tools that their makers share. */
#ifndef PROPS_BUILTIN_H
#define PROPS_BUILTIN_H

#include "props/model.h"

typedef struct float3 {
    float v[3];
} float3;
typedef struct float2 {
    float v[2];
} float2;
typedef struct float4 {
    float v[4];
} float4;

/* Textures are the same for every model that has them, so that each is painted and held once. */
typedef enum painting {
    PAINTING_NONE,
    PAINTING_NEEDLES,
    PAINTING_LEAVES,
    PAINTING_BARK,
    PAINTING_STONE,
    PAINTING_FEATHER,
    PAINTING_BIRCH_BARK,
    PAINTINGS
} painting;

typedef struct builtin_part {
    ARRAY(float3) positions, normals;
    ARRAY(float2) uvs;
    ARRAY(float4) colours;
    index_array indices;
    painting painted;
    trl_material_uniforms material;
} builtin_part;

/* Running out of memory sticks in `failed`, so that makers need not check each step. */
typedef struct builtin {
    const trl_host *host;
    uint64_t random;
    uint32_t variant;
    bool failed;
    builtin_part parts[2];
    float impostor_distance;
    trl_mesh_desc meshes[2];
    trl_part_desc part_descs[2];
    ready_textures textures[2];
    trl_model_desc desc;
} builtin;

/* Makes the models of `count` descs, all or none, and sets each order's `made`. */
trl_status builtins_create(const model_pools *pools, const trl_builtin_desc *descs, size_t count,
                           model_order *orders, trl_error *error);

static inline double builtin_random(builtin *b, double low, double high) {
    return random_between(&b->random, low, high);
}
uint32_t builtin_vertex(builtin *b, builtin_part *part, vector position, vector normal, double u,
                        double v, vector colour);
void builtin_triangle(builtin *b, builtin_part *part, uint32_t first, uint32_t second,
                      uint32_t third);

/* Joins `rows` by `columns` vertices, the last that were added. Seen from the front, columns run
 * right and rows run up. */
void builtin_sheet(builtin *b, builtin_part *part, uint32_t columns, uint32_t rows);

void make_conifer(builtin *b);
void make_broadleaf(builtin *b);
void make_bush(builtin *b);
void make_grass(builtin *b);
void make_rock(builtin *b);
void make_birch(builtin *b);
void make_palm(builtin *b);
void make_acacia(builtin *b);
void make_kapok(builtin *b);
void make_cactus(builtin *b);
void make_fern(builtin *b);
void make_flowers(builtin *b);
void make_log(builtin *b);
void make_litter(builtin *b);
void make_marker(builtin *b);

/* Names a painting's textures, and makes those that the pool lacks. It only reads the pool. One
 * that is cut out has no normal map, and leaves that name 0. The caller frees the pixels. */
trl_status builtin_paint(const model_pools *pools, painting which, float cutoff, texture *albedo,
                         texture *normal_map, trl_error *error);

#endif
