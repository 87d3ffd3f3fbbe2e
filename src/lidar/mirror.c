#include "lidar/mirror.h"

#include "lidar/shapes.h"
#include "rays/triangles.h"
#include "world/world.h"

/* Floats in the frame are true to half a millimetre within so many metres. */
#define FARTHEST_FROM_FRAME 4000.0
/* One plane of the lattice serves this far around, in radii. */
#define WIDEST_REACH 0.08
/* Past the first, the next sweep begins again. Past the second, this one's rays go to the CPU. */
#define ROOMY_UNITS (384 * MEBIBYTE / sizeof(uvec4))
#define MOST_UNITS (768 * MEBIBYTE / sizeof(uvec4))
#define ROOMY_LINKS 1000000

bool mirror_suits(const trl_world *world, double reach) {
    const trl_body *body = &world->ground.body;
    const surface *ground = &world->ground;
    if (world->props.buildings || ground->land_cover.count || surface_has_sea_map(ground))
        return false;
    return reach <= WIDEST_REACH * (body_is_flat(body) ? TRL_EARTH_RADIUS : body->radius);
}

static uint64_t revision_of(const trl_world *world) {
    uint64_t hidden = 0;
    for (size_t k = 0; k < world->props.layers.count; k++)
        hidden += world->props.layers.items[k]->scatter.hidden.count;
    return hash_pair(world->props.revision + world->ground.edits.revision, hidden);
}

static void begin_again(mirror *m, vector eye) {
    const trl_host *host = &m->world->host;
    const trl_body *body = &m->world->ground.body;
    m->heap.host = host;
    m->heap.sent = 0;
    m->heap.fresh.count = 0;
    m->heap.failed = false;
    /* So that no place or number is 0, which the maps could not hold. */
    heap_add(&m->heap, NULL, sizeof(uvec4));
    map_free(host, &m->shapes);
    map_free(host, &m->roots);
    m->links.count = 0;
    m->children.count = 0;
    m->wanted_count = 0;
    mirror_add_link(m, (link_source){0}, box_empty());
    m->frame = upright_frame(body, eye);
    double height;
    m->plane = plane_over(body, site_of_position(body, eye, &height));
    m->revision = revision_of(m->world);
}

uint32_t mirror_add_link(mirror *m, link_source source, box bounds) {
    const trl_host *host = m->heap.host;
    size_t number = m->links.count;
    /* There is then always room to want every link. */
    m->heap.failed |=
        !ARRAY_RESERVE(host, &m->wanted, number + 1) ||
        !ARRAY_RESERVE(host, &m->children, number + 1) ||
        !ARRAY_PUSH(host, &m->links, (trace_link){.source = source, .bounds = bounds});
    if (m->heap.failed)
        return 0;
    m->children.items[m->children.count++] = CHILD_MISSING;
    m->links_changed = true;
    return (uint32_t)number;
}

void mirror_want(mirror *m, uint32_t link) {
    if (link == 0 || link >= m->links.count || m->links.items[link].is_wanted)
        return;
    if (!atomic_exchange(&m->links.items[link].is_wanted, true))
        m->wanted.items[m->wanted_count++] = link;
}

bool mirror_has_room_to_spare(const mirror *m) {
    return heap_units(&m->heap) < ROOMY_UNITS * 3 / 4 && m->links.count < ROOMY_LINKS / 2;
}

/* CHILD_FOR_CPU if there is no room for it. */
static uint32_t root_of_shape(mirror *m, const model *shape) {
    uint64_t key = (uintptr_t)shape;
    uint32_t root = (uint32_t)(uintptr_t)map_get(&m->shapes, key);
    if (root)
        return root;
    if (heap_units(&m->heap) + shape_units(shape) > MOST_UNITS)
        return CHILD_FOR_CPU;
    root = shape_add(&m->heap, &m->world->props.pools, shape);
    m->heap.failed |= !map_put(m->heap.host, &m->shapes, key, number_as_pointer(root));
    return root;
}

static uint32_t add_cells(mirror *m, link_source source, const bundle *b) {
    item_children cells = {child_of(CHILD_LINK, m->links.count), 1};
    for (int cell = 0; cell < SQUARE_CELLS; cell++)
        mirror_add_link(m, (link_source){source.layer, NULL, square_cell(&source.square, cell)},
                        b->cells[cell]);
    return heap_add_tree(&m->heap, b->tree, cells, FRAME_PADDING);
}

static uint32_t add_instances(mirror *m, const layer *l, bundle *b) {
    uint32_t roots[TRL_MAX_VARIANTS];
    for (size_t k = 0; k < l->model_count; k++)
        roots[k] = root_of_shape(m, l->models[k]);
    for (size_t k = 0; k < b->bodies.count; k++)
        b->bodies.items[k].root = roots[b->bodies.items[k].root];
    uint32_t place = heap_add(&m->heap, b->bodies.items, b->bodies.count * sizeof(gpu_trace_body));
    item_children instances = {child_of(CHILD_INSTANCE, place), UNITS_OF(gpu_trace_body)};
    return heap_add_tree(&m->heap, b->tree, instances, FRAME_PADDING);
}

static uint32_t add_bundle(mirror *m, link_source source, bundle *b) {
    if (b->kind == BUNDLE_EMPTY)
        return CHILD_EMPTY;
    if (b->kind == BUNDLE_FOR_CPU || heap_units(&m->heap) > MOST_UNITS ||
        m->links.count > (size_t)2 * ROOMY_LINKS)
        return CHILD_FOR_CPU;
    if (b->kind == BUNDLE_CELLS)
        return add_cells(m, source, b);
    if (b->kind == BUNDLE_INSTANCES)
        return add_instances(m, source.layer, b);
    return child_of(CHILD_GROUND, heap_add(&m->heap, b->bodies.items, sizeof(gpu_trace_body)));
}

typedef struct bundle_work {
    const mirror *m;
    const uint32_t *links;
    bundle *bundles;
} bundle_work;

static trl_status make_bundles(void *user, size_t first, size_t count, trl_error *error) {
    const bundle_work *work = user;
    const mirror *m = work->m;
    tracer t;
    tracer_open(&t, &m->world->rays, &m->world->props);
    for (size_t k = first; k < first + count && !tracer_failed(&t); k++) {
        const link_source *source = &m->links.items[work->links[k]].source;
        bundle_make(&t, &m->frame, m->eye, source, &work->bundles[k]);
        if (work->bundles[k].kind == BUNDLE_INSTANCES)
            prepare_triangles(&t, source->layer);
        tracer_unlock_props(&t);
    }
    return tracer_close(&t, error);
}

static trl_status make_some(mirror *m, size_t first, size_t count, bundle *bundles,
                            trl_error *error) {
    bundle_work work = {m, m->wanted.items + first, bundles};
    size_t grain = 1 + count / ((size_t)16 * jobs_threads(m->world->jobs));
    trl_status status = jobs_for(m->world->jobs, count, grain, make_bundles, &work, error);
    for (size_t k = 0; k < count; k++) {
        uint32_t link = m->wanted.items[first + k];
        if (status == TRL_OK) {
            size_t links_before = m->links.count;
            uint32_t child = add_bundle(m, m->links.items[link].source, &bundles[k]);
            if (m->links.count == links_before + (size_t)SQUARE_CELLS)
                m->links.items[link].first_cell = (uint32_t)links_before;
            m->children.items[link] = child;
            m->links.items[link].bounds = bundles[k].bounds;
        }
        bundle_free(m->heap.host, &bundles[k]);
    }
    return status;
}

trl_status mirror_make_wanted(mirror *m, trl_error *error) {
    const size_t most_at_once = 1024; /* which bounds the memory of those that wait to be added */
    size_t count = m->wanted_count;
    if (!count)
        return TRL_OK;
    bundle *bundles = NEW(m->heap.host, bundle, MIN(count, most_at_once));
    trl_status status = bundles ? TRL_OK : FAIL_MEMORY(error);
    for (size_t first = 0; first < count && status == TRL_OK; first += most_at_once)
        status = make_some(m, first, MIN(count - first, most_at_once), bundles, error);
    host_free(m->heap.host, bundles);
    m->wanted_count = 0;
    m->links_changed = true;
    return status;
}

static bool device_knows_ground(const surface *ground) {
    return ground->land.count && !ground->elevation.count && ground->body.polar_radius == 0;
}

static vec4 axis_of(const mirror *m, vector axis) {
    return (vec4){(float)axis.x, (float)axis.y, (float)axis.z,
                  (float)dot(axis, subtract(m->eye, m->frame.origin))};
}

trl_status mirror_prepare(mirror *m, trl_world *world, const targets *of, vector eye, double reach,
                          trl_error *error) {
    m->world = world;
    m->eye = eye;
    if (!m->is_sound || m->revision != revision_of(world) || heap_units(&m->heap) > ROOMY_UNITS ||
        m->links.count > ROOMY_LINKS || distance(eye, m->frame.origin) > FARTHEST_FROM_FRAME)
        begin_again(m, eye);

    m->tops.count = 0;
    const surface *ground = &world->ground;
    gpu_trace constants = {.x = eye.x,
                           .y = eye.y,
                           .z = eye.z,
                           .radius = ground->body.radius,
                           .axis_x = axis_of(m, m->frame.axes.x),
                           .axis_y = axis_of(m, m->frame.axes.y),
                           .axis_z = axis_of(m, m->frame.axes.z),
                           .ground = of->ground ? CHILD_FOR_CPU : CHILD_EMPTY,
                           .octave_count = ground->land.count};
    if (of->ground && device_knows_ground(ground))
        TRY(mirror_ground_root(m, reach, &constants.ground, error));
    TRY(mirror_props_root(m, of, reach, &constants.props, error));
    constants.octaves =
        heap_add(&m->heap, ground->land.octaves, ground->land.count * sizeof(relief_octave));
    m->constants = heap_add(&m->heap, &constants, sizeof constants);
    return TRL_OK;
}

trl_status mirror_start_trace(mirror *m, ray_device *device, size_t ray_count, trl_error *error) {
    if (m->heap.failed)
        return FAIL_MEMORY(error);
    trace_order order = {.kept = m->heap.sent,
                         .fresh = m->heap.fresh.items,
                         .fresh_count = m->heap.fresh.count,
                         .links = m->links_changed ? m->children.items : NULL,
                         .link_count = m->children.count,
                         .constants = m->constants,
                         .ray_count = ray_count};
    TRY(device->start(device, &order, error));
    m->heap.sent = heap_units(&m->heap);
    m->heap.fresh.count = 0;
    m->links_changed = false;
    return TRL_OK;
}

void mirror_free(mirror *m) {
    const trl_host *host = m->heap.host;
    if (!host)
        return;
    ARRAY_FREE(host, &m->heap.fresh);
    map_free(host, &m->shapes);
    map_free(host, &m->roots);
    ARRAY_FREE(host, &m->links);
    ARRAY_FREE(host, &m->children);
    ARRAY_FREE(host, &m->tops);
    ARRAY_FREE(host, &m->wanted);
}
