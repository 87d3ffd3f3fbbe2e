#include "support/stacks.h"

#include "io/scenes/scene.h"

#define MOST_LAYERS 8

trl_status world_try_layers(trl_world_desc desc, const trl_relief_layer *layers, size_t count,
                            trl_world **world, trl_error *error) {
    desc.struct_size = sizeof desc;
    desc.threads = desc.threads ? desc.threads : 1;
    desc.layers = layers;
    desc.layer_count = count;
    return trl_world_create(&desc, world, error);
}

trl_world *world_of_layers(trl_world_desc desc, const trl_relief_layer *layers, size_t count) {
    trl_world *world = NULL;
    OK(world_try_layers(desc, layers, count, &world, &error));
    return world;
}

static uint32_t pick(uint64_t *seed, uint32_t choices) {
    return (uint32_t)(random_unit(seed) * choices);
}

static trl_relief_layer random_layer(uint64_t *seed) {
    static const trl_landform kinds[] = {
        TRL_LANDFORM_NOISE,   TRL_LANDFORM_RIDGES, TRL_LANDFORM_BILLOWS,  TRL_LANDFORM_BLOCKS,
        TRL_LANDFORM_DUNES,   TRL_LANDFORM_STRATA, TRL_LANDFORM_TERRACES, TRL_LANDFORM_EROSION,
        TRL_LANDFORM_CRATERS, TRL_LANDFORM_CURVE};
    static const trl_mask masks[] = {
        {.by = "height", .from = -60, .to = 90},     {.by = "slope", .from = 3, .to = 30},
        {.by = "first", .from = 0.3, .to = -0.2},    {.by = "abs_latitude", .from = 80, .to = 5},
        {.by = "temperature", .from = -9, .to = 30}, {.by = "far", .from = 1e5, .to = 9e6}};
    static const double points[][2] = {{-0.5, 1}, {0, 0}, {0.2, 0.1}, {0.6, 1}};
    static const char *const first[] = {"first"};
    trl_relief_layer layer = LAYER(.kind = kinds[pick(seed, COUNT_OF(kinds))], .density = 0.03);
    layer.seed = pick(seed, 1000);
    layer.size = 24 << pick(seed, 8);
    layer.smallest = layer.size / (1 << pick(seed, 4));
    layer.height = layer.kind < TRL_LANDFORM_TERRACES ? 0.08 * layer.size : 0;
    layer.moisture = pick(seed, 2) && layer.height != 0 ? 0.1 : 0;
    layer.warp = pick(seed, 3) ? NULL : "bend";
    layer.masks = &masks[pick(seed, COUNT_OF(masks))];
    layer.mask_count = pick(seed, 2);
    layer.points = points;
    layer.point_count = COUNT_OF(points);
    layer.of = first;
    layer.of_count = layer.kind == TRL_LANDFORM_CURVE;
    return layer;
}

trl_world *world_of_stack(trl_world_desc desc, uint64_t seed) {
    trl_relief_layer layers[MOST_LAYERS] = {
        LAYER(.name = "bend", .kind = TRL_LANDFORM_WARP, .size = 900, .smallest = 400),
        LAYER(.name = "far", .kind = TRL_LANDFORM_DISTANCE, .at = {20, 30}),
        LAYER(.name = "first", .size = 6000, .smallest = 700, .height = 300)};
    size_t count = 3;
    if (seed % 4 == 0)
        layers[count++] =
            LAYER(.kind = TRL_LANDFORM_RIVERS, .height = 900, .lakes = 0.2,
                  .size = desc.body.radius > 0 ? desc.body.radius / 30 : 20e3, .sea_level = -300);
    desc.seed = (uint32_t)seed;
    for (uint32_t more = 1 + pick(&seed, 4); more; more--)
        layers[count++] = random_layer(&seed);
    trl_material_rule rock = {sizeof rock, WHERE({.by = "first", .from = -0.1, .to = 0.1}),
                              .like = TRL_GROUND_ROCK, .colour = {150, 60, 40}};
    desc.materials = &rock;
    desc.material_count = 1;
    return world_of_layers(desc, layers, count);
}

trl_world *world_of_preset(const char *name, bool with_props, const trl_host *host) {
    trl_scene_desc desc = {.struct_size = sizeof desc,
                           .host = host,
                           .name = name,
                           .without_props = !with_props,
                           .without_imagery = true,
                           .shapes_only = true};
    trl_scene *scene = NULL;
    OK(trl_scene_open(&desc, &scene, &error));
    trl_world *world = scene->world;
    scene->world = NULL;
    trl_scene_close(scene);
    return world;
}

void place_above(const trl_world *world, double height, uint64_t *random, double at[2]) {
    do {
        at[0] = asin(random_between(random, -1, 1)) / DEGREE;
        at[1] = random_between(random, -180, 180);
    } while (world_height(world, at[0], at[1]) < height);
}
