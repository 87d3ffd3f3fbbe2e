#include "vulkan/ground/ground.h"

#include "vulkan/ground/canopies.h"
#include "vulkan/ground/pose.comp.h"

#include <string.h>

/* Each octave of detail is shifted by this many cells more, so that their lattices do not meet. */
#define OCTAVE_SHIFT_X 17.0
#define OCTAVE_SHIFT_Y 31.0

/* When northern leaves are at their fullest. */
#define MIDSUMMER_DAY 200
#define DAYS_PER_YEAR 365.25

static const program pose_program = {.compute = SHADER_CODE(pose_comp)};
static const shader pose = {&pose_program, 0};

void ground_register(ground *land, const chunk_pool *pool, gpu_memory *memory) {
    land->pool = pool;
    land->listed.buffer = (gpu_buffer){.sizing = SIZE_GROWS,
                                       .per_frame = true,
                                       .texels = VK_FORMAT_R32G32B32A32_UINT,
                                       .texel_bytes = sizeof(uvec4),
                                       .bindings = BOUND_AT(BINDING_CHUNKS)};
    land->posed = (gpu_buffer){.sizing = SIZE_GROWS,
                               .per_frame = true,
                               .texels = VK_FORMAT_R32G32B32A32_SFLOAT,
                               .texel_bytes = sizeof(vec4),
                               .bindings = BOUND_AT(BINDING_POSED)};
    memory_add_buffer(memory, &land->listed.buffer);
    land->textures.buffer = (gpu_buffer){.sizing = SIZE_GROWS, .per_frame = true};
    memory_add_buffer(memory, &land->textures.buffer);
    memory_add_buffer(memory, &land->posed);
}

void ground_release(ground *land, const trl_host *host) {
    chunk_lists_free(&land->lists, host);
    list_buffer_free(&land->listed, host);
    list_buffer_free(&land->textures, host);
}

feature_set ground_features(const ground *land, const appearance *world) {
    feature_set features = land->pool->has_heights ? FEATURE_TILE_HEIGHTS : 0;
    gpu_canopy canopies[MAX_CANOPIES + CANOPY_SLOTS];
    if (world->land->count || world->detail->count)
        features |= FEATURE_RELIEF;
    if (world->has_layers)
        features |= FEATURE_RELIEF | FEATURE_LAYERS;
    if (world->has_land)
        features |= FEATURE_LAND;
    if (land->pool->has_paint)
        features |= FEATURE_PAINT;
    if (world->detail->count && world->detail->octaves[0].kind == OCTAVE_CRATERS)
        features |= FEATURE_CRATERS;
    if (world->cover == TRL_COVER_REGOLITH)
        features |= FEATURE_REGOLITH;
    if (describe_canopies(world->props, canopies))
        features |= FEATURE_CANOPY;
    if (land->pool->has_shores)
        features |= FEATURE_RIVERS;
    if (land->pool->has_materials)
        features |= FEATURE_RULED_TEXTURES | FEATURE_GROUND_TEXTURES;
    if (world->environment->day_of_year != 0)
        features |= FEATURE_SEASONS;
    for (uint32_t k = 0; k < GROUND_MATERIALS; k++)
        if (world->ground_textures[k].size != 0)
            features |= FEATURE_GROUND_TEXTURES;
    return features;
}

trl_status ground_need(const shot *s, gpu *g, trl_error *error) {
    TRY(chunk_pool_compile(s, g, error));
    return gpu_compile(g, pose, s->features, error);
}

trl_status ground_need_lists(ground *land, const shot *s, gpu *g, trl_error *error) {
    uint64_t chunks = land->lists.count;
    TRY(list_buffer_need(&land->listed, g->device.host, chunks * sizeof(gpu_chunk), error));
    size_t textures = land->pool->has_materials ? MATERIAL_SLOTS : 0;
    TRY(list_buffer_need(&land->textures, g->device.host, textures * sizeof(gpu_ground_texture),
                         error));
    /* Under a cap, a moving camera keeps room for most views. Otherwise more is ordered in time. */
    if (!s->frame->settle && g->memory.cap)
        chunks = MAX(chunks, land->pool->slots / 2);
    buffer_need(&land->posed, chunks * CHUNK_VERTICES * sizeof(vec4));
    return TRL_OK;
}

/* `eye` is in metres along the lattice's axes, and `shift` and `period` are in cells. */
static gpu_lattice lattice_of(vector eye, double cell_size, vector shift, double period) {
    /* The shader's own rounding of the scale, so that the lattice holds still as the eye moves. */
    float scale = (float)(1 / cell_size);
    vector cells = add(scaled(eye, scale), shift);
    vector wrapped = {fmod(cells.x, period), fmod(cells.y, period), fmod(cells.z, period)};
    return (gpu_lattice){vec3_of(wrapped), scale};
}

static void describe_detail(vector eye, gpu_lattice octaves[DETAIL_OCTAVES]) {
    static const double rows[9] = {DETAIL_TURN_ROWS};
    basis turn = {vector_of(rows), vector_of(rows + 3), vector_of(rows + 6)};
    vector turned = into_basis(&turn, eye);
    double cell_size = DETAIL_FINEST;
    for (uint32_t k = 0; k < DETAIL_OCTAVES; k++) {
        vector shift = {OCTAVE_SHIFT_X * k, OCTAVE_SHIFT_Y * k, 0};
        octaves[k] = lattice_of(turned, cell_size, shift, DETAIL_PERIOD);
        cell_size *= DETAIL_RATIO;
    }
}

static gpu_ground_texture describe_texture(const ground_texture *own, const atlas *textures,
                                           vector eye) {
    if (own->size == 0)
        return (gpu_ground_texture){0};
    gpu_atlas_place places[GROUND_MAPS] = {0};
    for (int k = 0; k < GROUND_MAPS; k++)
        if (own->has[k])
            places[k] = textures->places.items[own->slots[k]];
    return (gpu_ground_texture){.place = places[GROUND_COLOUR],
                                .normal_map = places[GROUND_NORMAL],
                                .roughness_map = places[GROUND_ROUGHNESS],
                                .height_map = places[GROUND_HEIGHT],
                                .repeats =
                                    lattice_of(eye, own->size, (vector){0}, GROUND_TEXTURE_PERIOD),
                                .mean = vec3_of(own->mean),
                                .weight = 1};
}

void ground_describe(const ground *land, const atlas *textures, const shot *s,
                     gpu_ground *constants) {
    const appearance *world = &s->world;
    const face_set *faces = s->drawn.terrain->faces;
    for (uint32_t k = 0; k < faces->count; k++) {
        const trl_face_frame *face = &faces->frames[k];
        vector edge = subtract(vector_of_floats(face->b), vector_of_floats(face->a));
        constants->faces[k].tangent = vec3_of(normalised(edge));
    }
    constants->root_edge = (float)faces_edge(faces, 0);
    memcpy(constants->octaves, world->land->octaves, sizeof world->land->octaves);
    memcpy(constants->octaves + RELIEF_MAX_OCTAVES, world->detail->octaves,
           sizeof world->detail->octaves);
    constants->canopy_count = describe_canopies(world->props, constants->canopies);
    describe_detail(s->origin, constants->detail);
    for (uint32_t k = 0; k < GROUND_MATERIALS; k++)
        constants->textures[k] = describe_texture(&world->ground_textures[k], textures, s->origin);
    for (uint32_t k = 0; k < MATERIAL_SLOTS; k++) {
        const ground_texture *own = &world->ground_textures[GROUND_MATERIALS + k];
        vec3 mean = vec3_of(own->mean);
        constants->ruled_means[k] = (vec4){mean.x, mean.y, mean.z, (float)(own->size != 0)};
    }
    constants->realize_input = land->pool->input.held.address;
    constants->tiles = land->pool->tiles.held.address;
    constants->heights = land->pool->heights.held.address;
    constants->height_ranges = land->pool->height_ranges.held.address;
    constants->paint = land->pool->paint.held.address;
    constants->ruled_textures = land->textures.buffer.held.address;
    constants->shores = land->pool->shores.held.address;
    constants->materials = land->pool->materials.held.address;
    constants->season = (float)((world->environment->day_of_year - MIDSUMMER_DAY) / DAYS_PER_YEAR);
    const double *tinted = world->environment->tint_heights;
    constants->tint_heights = world->environment->tints & TRL_TINT_HEIGHTS
                                  ? (vec2){(float)tinted[0], (float)tinted[1]}
                                  : (vec2){0, 0};
    constants->posed = land->posed.held.address;
}

trl_status ground_record_uploads(ground *land, const atlas *textures, const shot *s, recorder *to,
                                 trl_error *error) {
    if (land->pool->has_materials) {
        for (uint32_t k = 0; k < MATERIAL_SLOTS; k++) {
            gpu_ground_texture own = describe_texture(
                &s->world.ground_textures[GROUND_MATERIALS + k], textures, s->origin);
            list_buffer_append(&land->textures, &own, sizeof own);
        }
        TRY(list_buffer_record(&land->textures, to, error));
    }
    for (size_t view = 0; view < COUNT_OF(land->lists.of_view); view++) {
        const chunk_list *drawn = &land->lists.of_view[view];
        list_buffer_append(&land->listed, drawn->chunks.items,
                           drawn->chunks.count * sizeof(gpu_chunk));
    }
    return list_buffer_record(&land->listed, to, error);
}

trl_status ground_record(const ground *land, recorder *to, trl_error *error) {
    pose_push values = {.vertex_count = land->lists.count * CHUNK_VERTICES};
    TRY(record_dispatch(to, pose, PUSH(values), groups_over_list(values.vertex_count), error));
    record_time(to, TRL_PASS_TERRAIN);
    return TRL_OK;
}
