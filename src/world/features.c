/* Changing a world's ground: edits, and the features of maps. */
#include "world/world.h"

#include "props/buildings.h"
#include "surface/drape.h"
#include "surface/sheet_maker.h"

#include <string.h>

static sheet_maker maker_for(trl_world *world) {
    surface *ground = &world->ground;
    return (sheet_maker){&world->host,       &ground->body,      &ground->paints,
                         drape_step(ground), ground->next_order, NULL};
}

/* ---- Edits ---- */

/* A polygon with a radius is an area, and a line around it. */
static trl_status paint_edit(sheet_maker *maker, const trl_edit_desc *d, trl_error *error) {
    trl_map_feature f = {.kind = TRL_MAP_AREA, .points = d->points, .point_count = d->point_count};
    memcpy(f.colour, d->colour, sizeof f.colour);
    bool is_polygon = d->shape == TRL_EDIT_POLYGON;
    if (is_polygon)
        TRY(sheet_add(maker, &f, error));
    f.kind = TRL_MAP_LINE;
    f.width = 2 * d->radius;
    if (d->radius > 0 || !is_polygon)
        TRY(sheet_add(maker, &f, error));
    if (d->radius > 0 && is_polygon) {
        const double *last = d->points[d->point_count - 1];
        const double closing[2][2] = {{last[0], last[1]}, {d->points[0][0], d->points[0][1]}};
        f.points = closing;
        f.point_count = COUNT_OF(closing);
        TRY(sheet_add(maker, &f, error));
    }
    /* Edits lie over all features, and later ones over earlier. */
    for (size_t k = 0; k < maker->made->shapes.count; k++)
        maker->made->shapes.items[k].order |= UINT64_MAX << ORDER_RANK_SHIFT;
    return sheet_finish(maker, error);
}

trl_status trl_world_add_edit(trl_world *world, const trl_edit_desc *desc, trl_edit *handle,
                              trl_error *error) {
    trl_edit_desc d;
    TRY(DESC_READ(trl_edit_desc, &d, desc, error));
    d.struct_size = sizeof d;
    edit *made;
    TRY(edit_create(&world->host, &world->ground.edits.body, &d, &made, error));
    if (d.colour[3]) {
        sheet_maker maker = maker_for(world);
        trl_status status = paint_edit(&maker, &d, error);
        if (status != TRL_OK) {
            sheet_free(&world->host, maker.made);
            host_free(&world->host, made);
            return status;
        }
        made->paint = maker.made;
        world->ground.next_order = maker.next_order;
        world->has_paint = true;
    }
    return edits_add(&world->ground.edits, made, handle, error);
}

trl_status trl_world_remove_edit(trl_world *world, trl_edit handle, trl_error *error) {
    return edits_remove(&world->ground.edits, handle, error);
}

/* ---- Features ---- */

static bool is_built(const trl_map_feature *f) {
    return f->kind == TRL_MAP_BUILDING || f->kind == TRL_MAP_BRIDGE;
}

static trl_status take_feature(sheet_maker *maker, const void *given, size_t *built,
                               trl_error *error) {
    trl_map_feature f;
    TRY(DESC_READ(trl_map_feature, &f, given, error));
    TRY(feature_check(maker->body, &f, error));
    *built += is_built(&f);
    return is_built(&f) ? building_check(maker->body, &f, error) : sheet_add(maker, &f, error);
}

static trl_status make_sheet(trl_world *world, sheet_maker *maker, size_t count,
                             const trl_map_feature *features, size_t *built, trl_error *error) {
    for (size_t k = 0; k < count; k++) {
        trl_status status = take_feature(maker, desc_at(features, k), built, error);
        if (status != TRL_OK)
            error_prefix(error, "feature %zu", k);
        TRY(status);
    }
    const building_set *set = world->props.buildings;
    if (*built > TRL_MAX_BUILDINGS - (set ? set->count : 0))
        return FAIL(error, TRL_ERROR_LIMIT, "a world takes at most %d buildings",
                    TRL_MAX_BUILDINGS);
    if (!maker->made)
        return TRL_OK;
    TRY(sheet_finish(maker, error));
    TRY(drape_sheet(&world->ground, maker->made, error));
    return sheet_cut_lines(&world->host, maker->made, error);
}

static void publish_sheet(trl_world *world, const sheet_maker *maker) {
    surface *ground = &world->ground;
    sheet *_Atomic *end = &ground->sheets;
    while (*end)
        end = &(*end)->next;
    *end = maker->made;
    ground->roles |= maker->made->roles;
    ground->next_order = maker->next_order;
    world->has_paint = true;
    edits_note_change(&ground->edits, maker->made->tree->area);
    /* A line whose width is in pixels shows beyond that. */
    if (isinf(maker->made->tree->size))
        edits_note_repaint(&ground->edits);
}

static trl_status add_unit_model(trl_world *world, uint32_t which, layer *to, trl_error *error) {
    unit_mesh unit = building_mesh(which);
    trl_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .positions = unit.positions,
                          .normals = unit.normals,
                          .vertex_count = unit.vertex_count,
                          .indices = unit.indices,
                          .index_count = unit.index_count};
    trl_part_desc part = {
        .struct_size = sizeof part, .mesh = &mesh, .material = trl_material_default()};
    trl_model_desc desc = {.struct_size = sizeof desc,
                           .name = "a building",
                           .parts = &part,
                           .part_count = 1,
                           .impostor_distance = INFINITY};
    trl_model handle;
    TRY(trl_world_add_model(world, &desc, &handle, error));
    TRY(find_model(&world->props, handle, &to->models[which], error));
    to->models[which]->users++;
    to->shapes[which] = shape_of_model(to->models[which]);
    return TRL_OK;
}

static trl_status start_buildings(trl_world *world, trl_error *error) {
    layer own = {.number = TRL_LAYER_BUILDINGS,
                 .holders = 1,
                 .class_number = TRL_CLASS_BUILDING,
                 .model_count = BUILDING_MODELS};
    for (uint32_t k = 0; k < BUILDING_MODELS; k++)
        TRY(add_unit_model(world, k, &own, error));
    building_set *set = NEW(&world->host, building_set, 1);
    if (!set)
        return FAIL_MEMORY(error);
    set->layer = own;
    world->props.buildings = set;
    return TRL_OK;
}

trl_status trl_world_add_features(trl_world *world, size_t count, const trl_map_feature *features,
                                  trl_error *error) {
    if (count && !features)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the features are NULL");
    TRY(desc_check_array(features, count, "trl_map_feature", error));
    sheet_maker maker = maker_for(world);
    size_t built = 0;
    trl_status status = make_sheet(world, &maker, count, features, &built, error);
    if (status == TRL_OK && built && !world->props.buildings)
        status = start_buildings(world, error);
    if (status != TRL_OK) {
        sheet_free(&world->host, maker.made);
        return status;
    }
    if (maker.made)
        publish_sheet(world, &maker);
    if (!built)
        return TRL_OK;
    disc around;
    status = buildings_add(&world->props, count, features, &around, error);
    edits_note_change(&world->ground.edits, around); /* for the scatter */
    return status;
}

/* ---- Listing buildings ---- */

typedef struct face_listing {
    const building_cell *cell;
    uint64_t id;
    bool (*visit)(void *user, const trl_building_face *face);
    void *user;
    bool stopped;
} face_listing;

static void list_face(void *user, const building_face *face) {
    face_listing *l = user;
    unit_mesh unit = building_mesh(face->model);
    trl_building_face made = {
        .id = l->id, .colour = {face->colour[0], face->colour[1], face->colour[2], UINT8_MAX}};
    for (size_t k = 0; k < unit.index_count && !l->stopped; k++) {
        vector local = from_basis(&face->axes, vector_of_floats(unit.positions[unit.indices[k]]));
        vector_store(cell_position(l->cell, add(face->origin, local)), made.corners[k % 3]);
        l->stopped = k % 3 == 2 && !l->visit(l->user, &made);
    }
}

/* Whether a sphere reaches within so many metres of a site, whatever its height. */
static bool is_within(const trl_body *body, disc sphere, disc area) {
    double height;
    return discs_touch((disc){site_of_position(body, sphere.centre, &height), sphere.radius}, area);
}

trl_status trl_world_building_faces(const trl_world *world, const double at[2], double within,
                                    bool (*visit)(void *user, const trl_building_face *face),
                                    void *user, trl_error *error) {
    const trl_body *body = &world->ground.body;
    TRY(place_check(body, at, error));
    if (!(within >= 0) || !visit)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "within must not be negative, and there must be a visitor");
    prop_set *props = (prop_set *)&world->props;
    const building_set *set = props->buildings;
    disc area = {site_of_place(body, at), within};
    face_listing l = {.visit = visit, .user = user};
    rw_lock_begin_read(&props->lock);
    for (size_t k = 0; set && k < set->cells.count && !l.stopped; k++) {
        l.cell = set->cells.items[k];
        if (!l.cell->buildings.count || !is_within(body, cell_sphere(l.cell), area))
            continue;
        for (size_t number = 0; number < l.cell->buildings.count; number++) {
            const building *b = &l.cell->buildings.items[number];
            disc around = {cell_position(l.cell, building_sphere(b).centre),
                           hypotf(b->half[0], b->half[1])};
            l.id = l.cell->id_base + b->id;
            if (is_within(body, around, area))
                building_faces(l.cell, b, false, (face_sink){list_face, &l});
        }
    }
    rw_lock_end_read(&props->lock);
    return TRL_OK;
}
