/* Meshes, materials and textures, as C and GLSL both read them. */
#ifndef VULKAN_MODELS_MODELS_TYPES_H
#define VULKAN_MODELS_MODELS_TYPES_H

#include "props/impostor_layout.h"
#include "vulkan/gpu/shared.h"

#define MAX_LODS 13u /* the last can only be an impostor */
#define LOD_TABLE_SIZE 16u
SAME_AS(MAX_LODS, TRL_MAX_LOD_LEVELS + 1);

/* Where a texture lies in the atlas. */
STRUCT(gpu_atlas_place) {
    vec2 corner; /* in pages, from 0 to 1 */
    float size;  /* in pages; 0 if there is no texture */
    float page;
};

#define PART_TWO_SIDED 1u
#define PART_KEEP_NORMALS 4u
#define PART_DECIDUOUS 8u
#define PART_FIRST 256u /* of its model: it counts the instances, and draws the impostor */
#define PART_SWAYS 512u /* its model has leaves */
SAME_AS(PART_TWO_SIDED, TRL_MATERIAL_TWO_SIDED);
SAME_AS(PART_KEEP_NORMALS, TRL_MATERIAL_KEEP_NORMALS);
SAME_AS(PART_DECIDUOUS, TRL_MATERIAL_DECIDUOUS);

/* One mesh of a model, with its material. Bounds are the whole model's, in its own space. */
STRUCT(gpu_part) {
    vec3 tint;
    float alpha;
    vec3 emissive;
    float alpha_cutoff; /* 0 if it is solid */
    float roughness, metallic, normal_scale, translucency;
    gpu_atlas_place albedo, normal_map, surface_map, impostor_colour, impostor_shape;
    vec3 box_centre;
    float texels_per_metre; /* of its albedo */
    vec3 box_half;
    uint flags; /* PART_* */
    vec3 sphere_centre;
    float sphere_radius;
    uint first_index;
    uint lod_count; /* of meshes; LOD `lod_count` is the impostor */
    vec2 padding;
    uint lod_starts[LOD_TABLE_SIZE]; /* in triangles from first_index; the impostor counts as one */
    float switches[LOD_TABLE_SIZE];  /* the distance at which each LOD begins */
};
WHOLE_VECTORS(gpu_part);

STRUCT(gpu_models) {
    ADDRESS vertices; /* trl_vertex */
    ADDRESS indices;
    ADDRESS parts;    /* gpu_part */
    float atlas_side; /* texels */
    float padding;
};
WHOLE_VECTORS(gpu_models);

#endif
