#include "io/scenes/street_lamps.h"

#include "base/colour.h"
#include "io/common/places.h"
#include "io/scenes/lights.h"

#include <string.h>

/* Metres. */
#define NARROWEST_STREET 3.5
#define WIDEST_STREET 17
#define NARROWEST_RUNWAY 28
#define STREET_SPACING 32
#define RUNWAY_SPACING 60
#define BLOCK 45 /* a street is lit if there is a building in its block, or in the next */

/* Past these, the lamps are thinned evenly. */
#define MOST_POSTS 4000000
#define MOST_LAMPS 250000

/* They give a street some 15 lux. Sodium is the warmer. */
static const trl_light street_lamp = {
    .candela = 1500, .range = 36, .radius = 0.15f, .inner = 45, .outer = 88, .spill = 0.03f};
static const trl_light runway_lamp = {.candela = 400, .range = 6, .radius = 0.08f};
#define STREET_LAMP_HEIGHT 7.5
#define RUNWAY_LAMP_HEIGHT 0.4
#define SODIUM_KELVIN 2300
#define WHITE_KELVIN 3900
#define SODIUM_SHARE 0.6
#define DISTRICT 400 /* metres; it has one kind of lamp */

static uint64_t block_key(vector position, double side) {
    uint64_t x = (uint64_t)llround(position.x / side);
    uint64_t y = (uint64_t)llround(position.y / side);
    return hash_pair(hash_pair(x, y), (uint64_t)llround(position.z / side));
}

static bool add_post(street_lamps *lamps, const trl_scene *scene, vector position, bool of_runway) {
    lamp_post post = {.is_of_runway = of_runway};
    trl_place_from_position(trl_world_body(scene->world),
                            (const double[]){position.x, position.y, position.z}, post.at);
    return lamps->posts.count == MOST_POSTS || ARRAY_PUSH(&scene->host, &lamps->posts, post);
}

/* A street's lamps change sides, and a runway's stand in pairs. False when out of memory. */
static bool note_road(street_lamps *lamps, const trl_scene *scene, const trl_map_feature *road) {
    const trl_body *body = trl_world_body(scene->world);
    bool is_runway = road->surface == TRL_ROAD_MARKED && road->width >= NARROWEST_RUNWAY;
    bool is_street = road->surface <= TRL_ROAD_MARKED && road->width >= NARROWEST_STREET &&
                     road->width <= WIDEST_STREET;
    double spacing = is_runway ? RUNWAY_SPACING : STREET_SPACING;
    double next = is_runway ? 0 : spacing / 2;
    double side = road->width / 2;
    for (size_t k = 1; k < road->point_count && (is_runway || is_street); k++) {
        vector from = position_at(body, road->points[k - 1], 0);
        vector way = subtract(position_at(body, road->points[k], 0), from);
        vector across = normalised(cross(way, direction_at(body, road->points[k], 0, 90)));
        while (next < length(way) && lamps->posts.count < MOST_POSTS) {
            vector middle = add_scaled(from, way, next / length(way));
            side = -side;
            if (!add_post(lamps, scene, add_scaled(middle, across, side), is_runway) ||
                (is_runway && !add_post(lamps, scene, add_scaled(middle, across, -side), true)))
                return false;
            next += spacing;
        }
        next -= length(way);
    }
    return true;
}

trl_status street_lamps_note(street_lamps *lamps, const trl_scene *scene, size_t count,
                             const trl_map_feature *features, trl_error *error) {
    for (size_t k = 0; k < count && scene->lights_streets; k++) {
        const trl_map_feature *f = &features[k];
        if (f->kind == TRL_MAP_ROAD && !note_road(lamps, scene, f))
            return FAIL_MEMORY(error);
        if (f->kind != TRL_MAP_BUILDING)
            continue;
        uint64_t key = block_key(position_at(trl_world_body(scene->world), f->points[0], 0), BLOCK);
        if (!map_put(&scene->host, &lamps->built, key, number_as_pointer(1)))
            return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

static bool is_near_building(const street_lamps *lamps, vector position) {
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            for (int z = -1; z <= 1; z++)
                if (map_get(&lamps->built,
                            block_key(add_scaled(position, (vector){x, y, z}, BLOCK), BLOCK)))
                    return true;
    return false;
}

static void keep_lit_posts(street_lamps *lamps, const trl_body *body) {
    size_t kept = 0;
    for (size_t k = 0; k < lamps->posts.count; k++) {
        lamp_post post = lamps->posts.items[k];
        if (post.is_of_runway || !lamps->built.count ||
            is_near_building(lamps, position_at(body, post.at, 0)))
            lamps->posts.items[kept++] = post;
    }
    lamps->posts.count = kept;
}

static trl_light light_of(const trl_body *body, const lamp_post *post, double ground) {
    trl_light light = post->is_of_runway ? runway_lamp : street_lamp;
    double height = post->is_of_runway ? RUNWAY_LAMP_HEIGHT : STREET_LAMP_HEIGHT;
    trl_position_from_place(body, post->at, ground + height, light.position);
    uint64_t district = block_key(position_at(body, post->at, 0), DISTRICT);
    bool is_sodium = !post->is_of_runway && random_unit(&district) < SODIUM_SHARE;
    vector_store_floats(colour_of_kelvin(is_sodium ? SODIUM_KELVIN : WHITE_KELVIN), light.colour);
    if (!post->is_of_runway)
        vector_store_floats(direction_at(body, post->at, 0, -90), light.direction);
    return light;
}

static trl_status light_posts(const street_lamps *lamps, const trl_scene *scene,
                              light_array *lights, trl_error *error) {
    enum { AT_ONCE = 1024 };
    size_t stride = lamps->posts.count / MOST_LAMPS + 1;
    size_t count = divide_up(lamps->posts.count, stride);
    if (!ARRAY_RESERVE(&scene->host, lights, count))
        return FAIL_MEMORY(error);
    for (size_t first = 0; first < count; first += AT_ONCE) {
        double at[AT_ONCE][2], ground[AT_ONCE];
        size_t taken = MIN(count - first, AT_ONCE);
        const lamp_post *posts = &lamps->posts.items[first * stride];
        for (size_t k = 0; k < taken; k++)
            memcpy(at[k], posts[k * stride].at, sizeof *at);
        TRY(trl_world_surface_heights(scene->world, taken, (const double(*)[2])at, ground, error));
        for (size_t k = 0; k < taken; k++)
            lights->items[lights->count++] =
                light_of(trl_world_body(scene->world), &posts[k * stride], ground[k]);
    }
    return TRL_OK;
}

trl_status street_lamps_add(street_lamps *lamps, trl_scene *scene, trl_error *error) {
    keep_lit_posts(lamps, trl_world_body(scene->world));
    light_array lights = {0};
    trl_status status = light_posts(lamps, scene, &lights, error);
    if (status == TRL_OK)
        status = scene_add_light_group(scene, &lights, true, error);
    ARRAY_FREE(&scene->host, &lights);
    return status;
}

void street_lamps_free(street_lamps *lamps, const trl_host *host) {
    ARRAY_FREE(host, &lamps->posts);
    map_free(host, &lamps->built);
}
