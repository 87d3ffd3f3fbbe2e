/* From specular colour and glossiness to metal and roughness, by the method that Khronos gives with
 * KHR_materials_pbrSpecularGlossiness: the metalness that accounts for both colours' brightness. */
#include "base/colour.h"
#include "io/models/material.h"

#include <string.h>

#define DIELECTRIC_SPECULAR 0.04 /* the share of light that all but metals reflect */
#define NEARLY_ZERO 1e-6

typedef struct base_material {
    vector colour;
    double metallic;
} base_material;

static double brightness(vector colour) {
    static const vector luma_weights = {0.299, 0.587, 0.114};
    return sqrt(dot(luma_weights, (vector){square(colour.x), square(colour.y), square(colour.z)}));
}

static double greatest_channel(vector colour) {
    return greater(colour.x, greater(colour.y, colour.z));
}

static double solve_metallic(double diffuse, double specular) {
    if (specular <= DIELECTRIC_SPECULAR)
        return 0;
    double a = DIELECTRIC_SPECULAR;
    double b = diffuse + specular - 2 * DIELECTRIC_SPECULAR;
    double c = DIELECTRIC_SPECULAR - specular;
    return clamp((sqrt(b * b - 4 * a * c) - b) / (2 * a), 0, 1);
}

static base_material convert(vector diffuse, vector specular) {
    double unreflected = 1 - clamp(greatest_channel(specular), DIELECTRIC_SPECULAR, 1);
    vector scattered = scaled(diffuse, unreflected / (1 - DIELECTRIC_SPECULAR));
    double metallic = solve_metallic(brightness(scattered), brightness(specular));
    vector from_diffuse = scaled(scattered, 1 / greater(1 - metallic, NEARLY_ZERO));
    vector metal_share =
        add_scaled(specular, (vector){1, 1, 1}, -DIELECTRIC_SPECULAR * (1 - metallic));
    vector from_specular = scaled(metal_share, 1 / greater(metallic, NEARLY_ZERO));
    vector colour = between(from_diffuse, from_specular, square(metallic));
    return (base_material){{clamp(colour.x, 0, 1), clamp(colour.y, 0, 1), clamp(colour.z, 0, 1)},
                           metallic};
}

/* White where there is no such map. */
static const uint8_t *texel_or_white(const trl_image *map, const trl_image *over, size_t x,
                                     size_t y) {
    static const uint8_t white[CHANNELS] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    return map->pixels ? texel_over(map, over, x, y) : white;
}

static vector tinted(const srgb_tables *srgb, const uint8_t *texel, const float *tint) {
    return (vector){srgb->linear[texel[RED]] * tint[RED], srgb->linear[texel[GREEN]] * tint[GREEN],
                    srgb->linear[texel[BLUE]] * tint[BLUE]};
}

/* The two new maps have the same size. */
static void convert_texels(const model_part *part, specular_factors factors,
                           const trl_image *albedo, const trl_image *surface) {
    srgb_tables srgb;
    srgb_tables_fill(&srgb);
    for (size_t y = 0; y < albedo->height; y++) {
        for (size_t x = 0; x < albedo->width; x++) {
            const uint8_t *diffuse = texel_or_white(&part->albedo, albedo, x, y);
            const uint8_t *specular = texel_or_white(&part->surface_map, albedo, x, y);
            base_material base = convert(tinted(&srgb, diffuse, part->material.tint),
                                         tinted(&srgb, specular, factors.colour));
            float glossiness = factors.glossiness * (float)specular[ALPHA] / UINT8_MAX;
            const uint8_t colour[CHANNELS] = {
                srgb_encode(&srgb, (float)base.colour.x), srgb_encode(&srgb, (float)base.colour.y),
                srgb_encode(&srgb, (float)base.colour.z), diffuse[ALPHA]};
            const uint8_t finish[CHANNELS] = {[GREEN] = byte_from_unit(1 - glossiness),
                                              [BLUE] = byte_from_unit((float)base.metallic),
                                              [ALPHA] = UINT8_MAX};
            memcpy(texel_at(albedo, x, y), colour, CHANNELS);
            memcpy(texel_at(surface, x, y), finish, CHANNELS);
        }
    }
}

static trl_status convert_maps(const trl_host *host, model_part *part, specular_factors factors,
                               trl_error *error) {
    uint32_t width = MAX(part->albedo.width, part->surface_map.width);
    uint32_t height = MAX(part->albedo.height, part->surface_map.height);
    size_t size = (size_t)CHANNELS * width * height;
    trl_image albedo = {NEW_RAW(host, uint8_t, size), width, height};
    trl_image surface = {NEW_RAW(host, uint8_t, size), width, height};
    if (!albedo.pixels || !surface.pixels) {
        host_free(host, albedo.pixels);
        host_free(host, surface.pixels);
        return FAIL_MEMORY(error);
    }
    convert_texels(part, factors, &albedo, &surface);
    host_free(host, part->albedo.pixels);
    host_free(host, part->surface_map.pixels);
    part->albedo = albedo;
    part->surface_map = surface;
    /* The factors are in the maps now. */
    vector_store_floats((vector){1, 1, 1}, part->material.tint);
    part->material.roughness = 1;
    part->material.metallic = 1;
    return TRL_OK;
}

trl_status material_from_specular(const trl_host *host, model_part *part, specular_factors factors,
                                  trl_error *error) {
    vector specular = vector_of_floats(factors.colour);
    bool may_be_metal = greatest_channel(specular) > DIELECTRIC_SPECULAR;
    if (part->surface_map.pixels || (part->albedo.pixels && may_be_metal))
        return convert_maps(host, part, factors, error);
    base_material base = convert(vector_of_floats(part->material.tint), specular);
    vector_store_floats(base.colour, part->material.tint);
    part->material.metallic = (float)base.metallic;
    part->material.roughness = 1 - factors.glossiness;
    return TRL_OK;
}
