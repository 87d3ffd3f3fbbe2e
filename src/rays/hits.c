#include "rays/hits.h"

#include "props/buildings.h"
#include "rays/built.h"
#include "rays/ground_spheres.h"
#include "rays/listed.h"
#include "rays/scattered.h"
#include "rays/sea.h"
#include "rays/triangles.h"
#include "surface/cover.h"
#include "surface/land.h"

static void search_props(tracer *t, const targets *of, probe *p, instance_test test) {
    trl_layer next = 0;
    for (layer *l; of->props && !tracer_failed(t) && (l = tracer_visit_layer(t, next));) {
        next = l->number + 1;
        bool is_empty = !l->scattered && !l->instance_count;
        if (is_empty || !targets_have_layer(of, l->number) || !prepare_triangles(t, l))
            continue;
        if (l->scattered)
            search_scattered(t, l, p, test);
        else
            search_listed(t, l, p, test);
    }
    const building_set *built = t->props->buildings;
    if (of->buildings && built && prepare_triangles(t, &built->layer))
        search_buildings(t, p, test);
    tracer_unlock_props(t);
}

/* Until it is finished, a hit's distance is as a probe's `far`. */
static trl_hit hit_of(trl_hit_kind kind, double distance, contact touch) {
    trl_hit hit = {.kind = kind, .distance = distance};
    hit.class_number = kind == TRL_HIT_WATER ? TRL_CLASS_WATER : NO_CLASS;
    vector_store(touch.position, hit.position);
    vector_store(touch.normal, hit.normal);
    return hit;
}

static void finish(trl_hit *hit) {
    hit->depth = greater(-hit->distance, 0);
    hit->distance = greater(hit->distance, 0);
}

/* The nearer, or of two that are as near, always the same one. */
static int by_distance(const void *a, const void *b) {
    const trl_hit *one = a;
    const trl_hit *other = b;
    if (one->distance != other->distance)
        return COMPARE(one->distance, other->distance);
    if (one->kind != other->kind)
        return COMPARE(one->kind, other->kind);
    return one->layer != other->layer ? COMPARE(one->layer, other->layer)
                                      : COMPARE(one->id, other->id);
}

static bool meet_instance(const tracer *t, const probe *p, const placed *instance, trl_hit *hit) {
    const model_pools *pools = &t->props->pools;
    triangle_hit found;
    if (!(p->radius > 0 ? sphere_meets_instance(pools, p, instance, &found)
                        : ray_meets_instance(pools, p, instance, &found)))
        return false;
    *hit = hit_of(TRL_HIT_PROP, found.distance, (contact){found.position, found.normal});
    hit->id = instance->id;
    hit->part = found.part;
    if (instance->face_class != NO_CLASS) {
        hit->kind = TRL_HIT_BUILDING;
        hit->layer = TRL_NO_LAYER;
        hit->class_number = instance->face_class;
    } else {
        hit->layer = instance->layer;
        hit->class_number = layer_class(t->props, instance->layer);
    }
    return true;
}

typedef struct nearest_search {
    const tracer *t;
    trl_hit *hit;
    float *albedo; /* or NULL */
} nearest_search;

static void keep_nearest(void *user, probe *p, const placed *instance) {
    const nearest_search *s = user;
    trl_hit hit;
    if (!meet_instance(s->t, p, instance, &hit))
        return;
    p->far = hit.distance;
    if (s->hit->kind != TRL_HIT_NOTHING && by_distance(&hit, s->hit) >= 0)
        return;
    *s->hit = hit;
    if (s->albedo && hit.kind == TRL_HIT_PROP)
        *s->albedo = instance->model->parts[hit.part].albedo;
}

/* The sea's level is found again where it was met, until that holds still. A ray that meets the
 * level over dry land is taken to miss the sea. */
static trl_hit meet_mapped_sea(tracer *t, const targets *of, probe *p) {
    const int rounds = t->s.ground->geoid ? 5 : 1;
    const trl_body *body = tracer_body(t);
    double height;
    vector site = site_of_position(body, p->origin, &height);
    probe tried = *p;
    contact touch = {0};
    for (int round = 0; round < rounds; round++) {
        tried.far = INFINITY;
        if (!sea_meets(body, of->sea_level + geoid_at(&t->s, site), &tried, &touch))
            return (trl_hit){0};
        site = site_of_position(body, touch.position, &height);
    }
    if (tried.far > p->far || is_dry_at(&t->s, site))
        return (trl_hit){0};
    p->far = tried.far;
    return hit_of(TRL_HIT_WATER, p->far, touch);
}

static trl_hit meet_sea(tracer *t, const targets *of, probe *p) {
    if (of->sea && of->sea_level != NO_SEA && surface_has_sea_map(t->s.ground))
        return meet_mapped_sea(t, of, p);
    contact touch;
    bool is_met =
        of->sea && of->sea_level != NO_SEA && sea_meets(tracer_body(t), of->sea_level, p, &touch);
    return is_met ? hit_of(TRL_HIT_WATER, p->far, touch) : (trl_hit){0};
}

/* Gives the hits on the ground their classes, and a ray's their normals. */
static void describe_ground(tracer *t, const targets *of, size_t count, trl_hit *hits,
                            bool sets_normals) {
    const trl_body *body = tracer_body(t);
    trl_hit *on_ground[MOST_RAYS_AT_ONCE];
    vector sites[MOST_RAYS_AT_ONCE];
    size_t found = 0;
    for (size_t k = 0; k < count && of->describes_ground; k++) {
        if (hits[k].kind != TRL_HIT_GROUND)
            continue;
        double height;
        sites[found] = site_of_position(body, vector_of(hits[k].position), &height);
        on_ground[found++] = &hits[k];
    }
    if (!found)
        return;
    ground_point points[MOST_RAYS_AT_ONCE];
    vector normals[MOST_RAYS_AT_ONCE];
    surface_sample(&t->s, found, sites, points);
    surface_normals(&t->s, found, sites, points, NORMAL_STEP, normals);
    for (size_t k = 0; k < found; k++) {
        on_ground[k]->class_number = surface_at(&t->s, of->cover, sites[k], &points[k], normals[k]);
        if (of->sea && on_ground[k]->class_number == TRL_CLASS_WATER)
            on_ground[k]->kind = TRL_HIT_WATER;
        if (sets_normals)
            vector_store(normals[k], on_ground[k]->normal);
    }
}

void trace_rays(tracer *t, const targets *of, size_t count, probe *rays, trl_hit *hits,
                float *albedos) {
    bool on_ground[MOST_RAYS_AT_ONCE] = {false};
    for (size_t k = 0; k < count; k++)
        hits[k] = meet_sea(t, of, &rays[k]);
    if (of->ground)
        ground_raycast(t, count, rays, on_ground);
    for (size_t k = 0; k < count; k++) {
        probe *ray = &rays[k];
        if (on_ground[k])
            hits[k] =
                hit_of(TRL_HIT_GROUND, ray->far, (contact){.position = probe_point(ray, ray->far)});
        nearest_search search = {t, &hits[k], albedos ? &albedos[k] : NULL};
        search_props(t, of, ray, (instance_test){keep_nearest, &search});
    }
    describe_ground(t, of, count, hits, true);
}

static bool meet_ground(tracer *t, const targets *of, probe *sphere, trl_hit *hit) {
    contact touch;
    if (!of->ground || !ground_sweep(t, sphere, &touch))
        return false;
    *hit = hit_of(TRL_HIT_GROUND, sphere->far, touch);
    return true;
}

trl_hit trace_sphere(tracer *t, const targets *of, probe sphere) {
    trl_hit hit = meet_sea(t, of, &sphere);
    meet_ground(t, of, &sphere, &hit);
    search_props(t, of, &sphere, (instance_test){keep_nearest, &(nearest_search){t, &hit, NULL}});
    describe_ground(t, of, 1, &hit, false);
    finish(&hit);
    return hit;
}

typedef struct overlap_search {
    tracer *t;
    hit_array *found;
} overlap_search;

static void add_overlap(const overlap_search *s, trl_hit hit) {
    if (hit.kind != TRL_HIT_NOTHING && !ARRAY_PUSH(tracer_host(s->t), s->found, hit))
        (void)FAIL_MEMORY(&s->t->s.reader.error);
}

static void keep_each(void *user, probe *p, const placed *instance) {
    const overlap_search *s = user;
    trl_hit hit;
    if (meet_instance(s->t, p, instance, &hit))
        add_overlap(s, hit);
}

static int by_identity(const void *a, const void *b) {
    trl_hit one = *(const trl_hit *)a;
    one.distance = ((const trl_hit *)b)->distance;
    return by_distance(&one, b);
}

/* On a globe that is small beside the sphere, planes overlap and plants are found on each. */
static void drop_repeats(hit_array *found) {
    ARRAY_SORT(found, by_identity);
    size_t kept = 0;
    for (size_t k = 0; k < found->count; k++)
        if (!kept || by_identity(&found->items[kept - 1], &found->items[k]) != 0)
            found->items[kept++] = found->items[k];
    found->count = kept;
}

void find_overlaps(tracer *t, const targets *of, vector centre, double radius, hit_array *found) {
    const probe still = {centre, {0, 0, 1}, radius, 0};
    overlap_search search = {t, found};
    probe sphere = still;
    add_overlap(&search, meet_sea(t, of, &sphere));
    sphere = still;
    trl_hit hit = {0};
    meet_ground(t, of, &sphere, &hit);
    describe_ground(t, of, 1, &hit, false);
    add_overlap(&search, hit);
    sphere = still;
    search_props(t, of, &sphere, (instance_test){keep_each, &search});
    drop_repeats(found);
    ARRAY_SORT(found, by_distance);
    for (size_t k = 0; k < found->count; k++)
        finish(&found->items[k]);
}
