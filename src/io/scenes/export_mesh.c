/* The ground around a place as a mesh with normals and colours, and the buildings on it. */
#include "base/maths.h"
#include "io/models/write.h"
#include "io/scenes/scene.h"

#include <string.h>

/* With the largest ground, these still fit the 4 GiB of a GLB file. */
#define MAX_BUILDING_TRIANGLES 20000000

typedef struct triple {
    float of[3];
} triple;

typedef struct srgb {
    uint8_t of[3];
} srgb;

/* What a mesh_part points to. */
typedef struct part_arrays {
    ARRAY(triple) positions;
    ARRAY(triple) normals;
    ARRAY(srgb) colours;
    ARRAY(uint32_t) indices;
} part_arrays;

typedef struct mesh_export {
    const trl_scene *scene;
    const trl_collider *collider;
    basis axes;
    double within;
    part_arrays ground, buildings;

    /* Of the building whose triangles are being listed. */
    uint64_t id;
    size_t first_vertex;
    bool is_inside;
    trl_status status;
    trl_error *error;
} mesh_export;

static triple triple_of(vector v) {
    return (triple){{(float)v.x, (float)v.y, (float)v.z}};
}

static vector normal_in_grid(const trl_collider *grid, size_t x, size_t y) {
    size_t last = grid->side - 1;
    const float(*row)[3] = grid->vertices + y * grid->side;
    vector east =
        subtract(vector_of_floats(row[MIN(x + 1, last)]), vector_of_floats(row[x ? x - 1 : 0]));
    vector north = subtract(vector_of_floats(grid->vertices[MIN(y + 1, last) * grid->side + x]),
                            vector_of_floats(grid->vertices[(y ? y - 1 : 0) * grid->side + x]));
    return normalised(cross(east, north));
}

/* `places` is room for a row. */
static trl_status shade_rows(mesh_export *e, double (*places)[2], trl_error *error) {
    const trl_collider *grid = e->collider;
    for (size_t y = 0; y < grid->side; y++) {
        for (size_t x = 0; x < grid->side; x++) {
            vector local = vector_of_floats(grid->vertices[y * grid->side + x]);
            double position[3];
            vector_store(add(vector_of(grid->origin), from_basis(&e->axes, local)), position);
            trl_place_from_position(trl_world_body(e->scene->world), position, places[x]);
            e->ground.normals.items[y * grid->side + x] = triple_of(normal_in_grid(grid, x, y));
        }
        TRY(trl_world_colours(e->scene->world, grid->side, (const double(*)[2])places,
                              (uint8_t(*)[3])(e->ground.colours.items + y * grid->side), error));
    }
    return TRL_OK;
}

static trl_status shade_ground(mesh_export *e, trl_error *error) {
    const trl_host *host = &e->scene->host;
    double(*places)[2] = host_new(host, e->collider->side, sizeof *places);
    e->ground.normals.items = NEW_RAW(host, triple, e->collider->vertex_count);
    e->ground.colours.items = NEW_RAW(host, srgb, e->collider->vertex_count);
    bool fits = places && e->ground.normals.items && e->ground.colours.items;
    trl_status status = fits ? shade_rows(e, places, error) : FAIL_MEMORY(error);
    host_free(host, places);
    return status;
}

/* One is kept whole if any corner of it is over the ground's square. */
static void end_building(mesh_export *e) {
    part_arrays *part = &e->buildings;
    size_t kept = e->is_inside ? part->positions.count : e->first_vertex;
    part->positions.count = kept;
    part->normals.count = kept;
    part->colours.count = kept;
    part->indices.count = kept;
    e->first_vertex = kept;
    e->is_inside = false;
}

static bool add_face(void *user, const trl_building_face *face) {
    mesh_export *e = user;
    const trl_host *host = &e->scene->host;
    part_arrays *part = &e->buildings;
    if (face->id != e->id)
        end_building(e);
    e->id = face->id;
    vector corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = into_basis(
            &e->axes, subtract(vector_of(face->corners[k]), vector_of(e->collider->origin)));
    vector normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
    for (int k = 0; k < 3 && length(normal) > 0 && e->status == TRL_OK; k++) {
        e->is_inside |= fabs(corners[k].x) <= e->within && fabs(corners[k].y) <= e->within;
        srgb colour = {{face->colour[0], face->colour[1], face->colour[2]}};
        if (!ARRAY_PUSH(host, &part->indices, (uint32_t)part->positions.count) ||
            !ARRAY_PUSH(host, &part->positions, triple_of(corners[k])) ||
            !ARRAY_PUSH(host, &part->normals, triple_of(normalised(normal))) ||
            !ARRAY_PUSH(host, &part->colours, colour))
            e->status = FAIL_MEMORY(e->error);
    }
    if (part->indices.count / 3 > MAX_BUILDING_TRIANGLES)
        e->status = FAIL(e->error, TRL_ERROR_LIMIT,
                         "the buildings there have over %d triangles; export a smaller area",
                         MAX_BUILDING_TRIANGLES);
    return e->status == TRL_OK;
}

static mesh_part part_of(const char *name, const part_arrays *arrays) {
    return (mesh_part){name,
                       (const float(*)[3])arrays->positions.items,
                       (const float(*)[3])arrays->normals.items,
                       (const uint8_t(*)[3])arrays->colours.items,
                       arrays->positions.count,
                       arrays->indices.items,
                       arrays->indices.count};
}

static trl_status gather_and_write(mesh_export *e, const trl_export_desc *desc, trl_error *error) {
    TRY(shade_ground(e, error));
    TRY(trl_world_building_faces(e->scene->world, desc->at, sqrt(2) * desc->within, add_face, e,
                                 error));
    TRY(e->status);
    end_building(e);
    mesh_file file = {.at = desc->at,
                      .ground = e->collider,
                      .parts = {part_of("ground", &e->ground), part_of("buildings", &e->buildings)},
                      .part_count = e->buildings.indices.count ? 2 : 1};
    file.parts[0].positions = e->collider->vertices;
    file.parts[0].vertex_count = e->collider->vertex_count;
    file.parts[0].indices = e->collider->indices;
    file.parts[0].index_count = e->collider->index_count;
    char credit[PATH_SIZE] = "";
    for (size_t k = 0; trl_scene_credit(e->scene, k); k++) {
        size_t size = strlen(credit);
        if (size + strlen(trl_scene_credit(e->scene, k)) + sizeof "; " < sizeof credit)
            snprintf(credit + size, sizeof credit - size, "%s%s", k ? "; " : "",
                     trl_scene_credit(e->scene, k));
        file.credit = credit;
    }
    return write_mesh_file(desc->file, &file, error);
}

static void free_arrays(const trl_host *host, part_arrays *arrays) {
    ARRAY_FREE(host, &arrays->positions);
    ARRAY_FREE(host, &arrays->normals);
    ARRAY_FREE(host, &arrays->colours);
    ARRAY_FREE(host, &arrays->indices);
}

trl_status export_mesh(const trl_scene *scene, const trl_export_desc *desc,
                       const trl_collider *collider, trl_error *error) {
    mesh_export e = {.scene = scene,
                     .collider = collider,
                     .axes = {vector_of(collider->axes[0]), vector_of(collider->axes[1]),
                              vector_of(collider->axes[2])},
                     .within = desc->within,
                     .error = error};
    trl_status status = gather_and_write(&e, desc, error);
    free_arrays(&scene->host, &e.ground);
    free_arrays(&scene->host, &e.buildings);
    return status;
}
