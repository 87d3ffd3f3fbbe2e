/* From features to buildings and bridges that stand on the ground. */
#include "props/buildings.h"

#include "props/building_looks.h"
#include "surface/drape.h"
#include "surface/land.h"
#include "surface/sheet_maker.h"

#include <string.h>

#define GROUP 64
#define BUILDINGS_PER_JOB 256
/* Metres, as are all the lengths here. */
#define GROUND_STEP 6.0 /* between the places where the ground along a wall is found */
#define FOUNDATION 2.0  /* below the lowest of those */
#define LOWEST_WALL 2.4 /* above the highest, unless the building is lower still */
#define ROOF_SLOPE 0.55
#define TALLEST_ROOF 4.5
#define MOST_SIDES_TRIED 64

#define DECK_STEP 10.0
#define DECK_CLEARS_GROUND 0.06
/* A bridge arches to leave this much room under it, but by no more than this share of its length.
 */
#define HEADROOM 5.0
#define STEEPEST_ARCH 0.025
#define JOINING_ROUNDS 400

/* ---- Checks ---- */

static vector turn_at(const trl_body *body, const trl_map_feature *f, size_t k) {
    vector a = site_of_place(body, f->points[k]);
    vector b = site_of_place(body, f->points[(k + 1) % f->point_count]);
    vector c = site_of_place(body, f->points[(k + 2) % f->point_count]);
    return cross(normalised(subtract(b, a)), normalised(subtract(c, b)));
}

static bool is_convex(const trl_body *body, const trl_map_feature *f) {
    const double straight = 1e-3;
    vector up = site_up(body, site_of_place(body, f->points[0]));
    bool turns[2] = {false, false};
    for (size_t k = 0; k < f->point_count; k++) {
        double sine = dot(turn_at(body, f, k), up);
        turns[sine > 0] |= fabs(sine) > straight;
    }
    return feature_rings(f) == 1 && !(turns[0] && turns[1]);
}

trl_status building_check(const trl_body *body, const trl_map_feature *f, trl_error *error) {
    if (f->point_count > TRL_MAX_BUILDING_POINTS)
        return FAIL(error, TRL_ERROR_LIMIT, "a building or a bridge has at most %d points",
                    TRL_MAX_BUILDING_POINTS);
    vector first = site_of_place(body, f->points[0]);
    for (size_t k = 1; k < f->point_count; k++)
        if (distance(site_of_place(body, f->points[k]), first) > TRL_MAX_BUILDING_SIZE)
            return FAIL(error, TRL_ERROR_LIMIT, "a building or a bridge is at most %d m across",
                        TRL_MAX_BUILDING_SIZE);
    if (f->kind == TRL_MAP_BRIDGE)
        return TRL_OK;
    if (!f->height || !(*f->height > 0 && *f->height <= TRL_MAX_BUILDING_SIZE))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a building needs a height, above 0 and at most %d m", TRL_MAX_BUILDING_SIZE);
    if (f->triangle_count ? !f->triangles : !is_convex(body, f))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a footprint that is not convex needs triangles");
    if (f->triangle_count > 2 * f->point_count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it has more triangles than its points can make");
    for (size_t k = 0; k < 3 * f->triangle_count; k++)
        if (f->triangles[k / 3][k % 3] >= f->point_count)
            return FAIL(error, TRL_ERROR_ARGUMENT, "triangle %zu names a point that it lacks",
                        k / 3);
    return TRL_OK;
}

/* ---- The ground under them ---- */

typedef struct standing {
    double low, high, mean; /* of the ground along a building's outline */
    double ends[2];         /* the heights of a bridge's */
    bool is_joined[2];      /* whether another bridge goes on from each */
} standing;

typedef struct site_work {
    prop_set *props;
    const trl_map_feature *features;
    size_t count;
    standing *standings;
} site_work;

static trl_map_feature feature_at(const site_work *w, size_t k) {
    trl_map_feature f;
    (void)DESC_READ(trl_map_feature, &f, desc_at(w->features, k), NULL);
    return f;
}

typedef struct outline_sampler {
    sampler *s;
    standing *found;
    vector sites[GROUP];
    size_t count, total;
} outline_sampler;

static void take_samples(outline_sampler *o) {
    ground_point points[GROUP];
    surface_sample(o->s, o->count, o->sites, points);
    for (size_t k = 0; k < o->count; k++) {
        o->found->low = lesser(o->found->low, points[k].height);
        double footing = footing_at(o->s, o->sites[k], points[k].height);
        o->found->high = greater(o->found->high, footing);
        o->found->mean += (footing - o->found->mean) / (double)++o->total;
    }
    o->count = 0;
}

static void sample_outline(sampler *s, const trl_map_feature *f, standing *found) {
    const trl_body *body = &s->ground->body;
    *found = (standing){.low = INFINITY, .high = -INFINITY};
    outline_sampler o;
    o.s = s;
    o.found = found;
    o.count = 0;
    o.total = 0;
    for (size_t ring = 0, first = 0; ring < feature_rings(f); first = feature_ring_end(f, ring++)) {
        vector from = site_of_place(body, f->points[feature_ring_end(f, ring) - 1]);
        for (size_t k = first; k < feature_ring_end(f, ring); k++) {
            vector to = site_of_place(body, f->points[k]);
            size_t steps = 1 + (size_t)(distance(from, to) / GROUND_STEP);
            for (size_t step = 0; step < steps; step++) {
                o.sites[o.count] =
                    site_through(body, between(from, to, (double)step / (double)steps));
                if (++o.count == GROUP)
                    take_samples(&o);
            }
            from = to;
        }
    }
    take_samples(&o);
}

static vector end_site(const trl_body *body, const trl_map_feature *f, int end) {
    return site_of_place(body, f->points[end ? f->point_count - 1 : 0]);
}

static double height_at(sampler *s, vector site) {
    ground_point point;
    surface_sample(s, 1, &site, &point);
    return point.height;
}

static trl_status find_ground(void *user, size_t first, size_t count, trl_error *error) {
    const site_work *w = user;
    sampler s;
    sampler_open(&s, w->props->ground);
    for (size_t k = first; k < first + count && !reader_failed(&s.reader); k++) {
        trl_map_feature f = feature_at(w, k);
        if (f.kind == TRL_MAP_BUILDING)
            sample_outline(&s, &f, &w->standings[k]);
        for (int end = 0; end < 2 && f.kind == TRL_MAP_BRIDGE; end++) {
            vector site = end_site(&s.ground->body, &f, end);
            w->standings[k].ends[end] = footing_at(&s, site, height_at(&s, site));
        }
    }
    return sampler_close(&s, error);
}

/* Where one bridge goes on as another, in the air. */
typedef struct joint {
    double height, sum, weight;
    uint32_t bridges;
} joint;

typedef struct span {
    joint *ends[2];
    double length;
    standing *standing;
} span;

/* Each joint settles on the straight line between its neighbours. */
static void relax_joints(const span *spans, size_t count, joint *joints, size_t joint_count) {
    for (int round = 0; round < JOINING_ROUNDS; round++) {
        for (const span *s = spans; s < spans + count; s++)
            for (int end = 0; end < 2; end++) {
                s->ends[end]->sum += s->ends[!end]->height / s->length;
                s->ends[end]->weight += 1 / s->length;
            }
        for (joint *j = joints; j < joints + joint_count; j++)
            *j = (joint){j->bridges > 1 ? mix(j->height, j->sum / j->weight, 0.9) : j->height, 0, 0,
                         j->bridges};
    }
    for (const span *s = spans; s < spans + count; s++)
        for (int end = 0; end < 2; end++) {
            s->standing->ends[end] = greater(s->standing->ends[end], s->ends[end]->height);
            s->standing->is_joined[end] = s->ends[end]->bridges > 1;
        }
}

/* An end that a road reaches is on the ground, however many bridges start there. */
static bool join_bridges(const site_work *w, size_t bridge_count) {
    const surface *ground = w->props->ground;
    span *spans = NEW(ground->host, span, bridge_count + 1);
    joint *joints = NEW(ground->host, joint, 2 * bridge_count + 1);
    map by_site = {0};
    size_t count = 0;
    size_t joint_count = 0;
    bool made = spans && joints;
    for (size_t k = 0; k < w->count && made; k++) {
        trl_map_feature f = feature_at(w, k);
        if (f.kind != TRL_MAP_BRIDGE)
            continue;
        vector sites[2] = {end_site(&ground->body, &f, 0), end_site(&ground->body, &f, 1)};
        span *s = &spans[count++];
        *s = (span){.length = 1 + distance(sites[0], sites[1]), .standing = &w->standings[k]};
        for (int end = 0; end < 2; end++) {
            joint *j = map_get(&by_site, junction_key(sites[end]));
            if (!j) {
                j = &joints[joint_count++];
                j->height = s->standing->ends[end];
                made &= map_put(ground->host, &by_site, junction_key(sites[end]), j);
            }
            j->bridges += !road_reaches(ground->sheets, sites[end]);
            s->ends[end] = j;
        }
    }
    if (made)
        relax_joints(spans, count, joints, joint_count);
    map_free(ground->host, &by_site);
    host_free(ground->host, spans);
    host_free(ground->host, joints);
    return made;
}

/* ---- Into cells. Here false is out of memory. ---- */

static vector in_cell(const building_cell *cell, const trl_body *body, vector site, double height) {
    return into_basis(&cell->axes, subtract(site_position(body, site, height), cell->origin));
}

/* Of points that are `stride` bytes apart, and start with their x and y. */
static box extent_along(const void *points, size_t stride, size_t count, vector along) {
    box around = box_empty();
    for (size_t k = 0; k < count; k++) {
        float p[2];
        memcpy(p, (const char *)points + k * stride, sizeof p);
        box_include(&around,
                    (vector){p[0] * along.x + p[1] * along.y, p[1] * along.x - p[0] * along.y, 0});
    }
    return around;
}

static void set_rectangle(building *b, box around, vector along) {
    const double thinnest = 0.01;
    vector middle = box_centre(&around);
    vector half = scaled(subtract(around.high, around.low), 0.5);
    b->centre[0] = (float)(middle.x * along.x - middle.y * along.y);
    b->centre[1] = (float)(middle.x * along.y + middle.y * along.x);
    bool is_turned = half.y > half.x;
    b->along[0] = (float)(is_turned ? -along.y : along.x);
    b->along[1] = (float)(is_turned ? along.x : along.y);
    b->half[0] = (float)greater(greater(half.x, half.y), thinnest);
    b->half[1] = (float)greater(lesser(half.x, half.y), thinnest);
}

/* The smallest that has a side along one of its walls. */
static void fit_rectangle(building *b, const footprint_point *points) {
    double least = INFINITY;
    for (size_t k = 0; k < b->point_count; k += 1 + b->point_count / MOST_SIDES_TRIED) {
        const footprint_point *next = &points[points[k].next];
        vector along = normalised((vector){next->x - points[k].x, next->y - points[k].y, 0});
        along.x += length(along) == 0;
        box around = extent_along(points, sizeof *points, b->point_count, along);
        double area = (around.high.x - around.low.x) * (around.high.y - around.low.y);
        if (area < least)
            set_rectangle(b, around, along);
        least = lesser(least, area);
    }
}

/* Links a ring's points, and gives the area that it adds. */
static double link_ring(footprint_point *points, uint32_t first, uint32_t end, bool is_hole) {
    double twice_area = 0;
    for (uint32_t k = first, before = end - 1; k < end; before = k++)
        twice_area +=
            (double)points[before].x * points[k].y - (double)points[k].x * points[before].y;
    bool runs_on = (twice_area > 0) != is_hole;
    for (uint32_t k = first, before = end - 1; k < end; before = k++)
        points[runs_on ? before : k].next = runs_on ? k : before;
    return fabs(twice_area) / (is_hole ? -2 : 2);
}

static bool add_triangles(const trl_host *host, building_cell *cell, const trl_map_feature *f,
                          building *b) {
    const footprint_point *points = cell->points.items + b->first_point;
    b->first_triangle = (uint32_t)cell->triangles.count;
    b->triangle_count = (uint32_t)(f->triangle_count ? f->triangle_count : f->point_count - 2);
    for (uint32_t k = 0; k < b->triangle_count; k++) {
        const uint32_t fan[3] = {0, k + 1, k + 2};
        const uint32_t *c = f->triangle_count ? f->triangles[k] : fan;
        bool is_clockwise = (points[c[1]].x - points[c[0]].x) * (points[c[2]].y - points[c[0]].y) <
                            (points[c[2]].x - points[c[0]].x) * (points[c[1]].y - points[c[0]].y);
        footprint_triangle t = {
            {(uint16_t)c[0], (uint16_t)c[1 + is_clockwise], (uint16_t)c[2 - is_clockwise]}};
        if (!ARRAY_PUSH(host, &cell->triangles, t))
            return false;
    }
    return true;
}

/* A colour that the feature does not give is picked by chance from a list. */
static void set_look(uint8_t to[4], const uint8_t given[4], const uint8_t (*own)[3], size_t count,
                     uint64_t chance, uint32_t look) {
    memcpy(to, given[3] ? given : own[chance % count], 3);
    to[3] = (uint8_t)(look | (chance >> 32) << FACE_VARIETY_SHIFT);
}

static void set_looks(building *b, const trl_map_feature *f, vector site) {
    static const uint8_t walls[][3] = {{206, 198, 182}, {190, 178, 158}, {214, 210, 202},
                                       {172, 162, 148}, {150, 140, 128}, {198, 180, 150},
                                       {180, 152, 128}, {186, 186, 182}};
    static const uint8_t flat[][3] = {
        {112, 110, 108}, {136, 132, 126}, {92, 92, 94}, {152, 150, 146}};
    static const uint8_t tiled[][3] = {{76, 76, 80},  {92, 88, 86}, {132, 84, 64},
                                       {112, 78, 64}, {66, 68, 72}, {104, 96, 90}};
    uint64_t chance = junction_key(site);
    set_look(b->walls, f->colour, walls, COUNT_OF(walls), chance,
             f->without_windows ? FACE_PLAIN : FACE_WINDOWS);
    if (f->roof == TRL_ROOF_FLAT)
        set_look(b->roof, f->roof_colour, flat, COUNT_OF(flat), hash64(chance), FACE_FLAT_ROOF);
    else
        set_look(b->roof, f->roof_colour, tiled, COUNT_OF(tiled), hash64(chance), FACE_TILED_ROOF);
}

/* `level` is the height in the cell's frame of the mean ground. */
static void set_heights(building *b, const trl_map_feature *f, const standing *on, double level) {
    double roof = f->roof == TRL_ROOF_FLAT
                      ? 0
                      : lesser(lesser(ROOF_SLOPE * b->half[1], TALLEST_ROOF), 0.4 * *f->height);
    double walls = *f->height - roof;
    b->base = (float)(level + on->low - on->mean - FOUNDATION);
    b->eaves = (float)(level + greater(walls, on->high - on->mean + lesser(walls, LOWEST_WALL)));
    b->ridge = (float)(b->eaves + roof);
}

static bool add_building(prop_set *props, const trl_map_feature *f, const standing *on) {
    const trl_host *host = props->pools.host;
    const trl_body *body = &props->ground->body;
    vector site = site_of_place(body, f->points[0]);
    building_cell *cell = buildings_cell_at(host, body, props->buildings, site, f->id);
    if (!cell || !ARRAY_RESERVE(host, &cell->points, cell->points.count + f->point_count))
        return false;
    building b = {.id = (uint32_t)f->id,
                  .first_point = (uint32_t)cell->points.count,
                  .point_count = (uint32_t)f->point_count};
    footprint_point *points = cell->points.items + b.first_point;
    cell->points.count += f->point_count;
    for (size_t k = 0; k < f->point_count; k++) {
        vector p = in_cell(cell, body, site_of_place(body, f->points[k]), on->mean);
        points[k] = (footprint_point){(float)p.x, (float)p.y, 0};
    }
    double area = 0;
    for (size_t ring = 0, first = 0; ring < feature_rings(f); first = feature_ring_end(f, ring++))
        area += link_ring(points, (uint32_t)first, (uint32_t)feature_ring_end(f, ring), ring > 0);
    fit_rectangle(&b, points);
    /* What the rectangle has too much is taken to be a square notch. */
    b.is_box = 4.0 * b.half[0] * b.half[1] - area <= square(2 * BOX_ERROR);
    set_heights(&b, f, on, in_cell(cell, body, site, on->mean).z);
    set_looks(&b, f, site);
    return add_triangles(host, cell, f, &b) && buildings_append(host, props->buildings, cell, b);
}

typedef struct deck_site {
    vector site;
    double along, ground;
} deck_site;
typedef ARRAY(deck_site) deck_sites;

static bool trace_deck(sampler *s, const trl_map_feature *f, deck_sites *sites) {
    const trl_body *body = &s->ground->body;
    deck_site last = {site_of_place(body, f->points[0]), 0, 0};
    sites->count = 0;
    bool made = ARRAY_PUSH(s->ground->host, sites, last);
    for (size_t k = 1; k < f->point_count && made; k++) {
        vector to = site_of_place(body, f->points[k]);
        double metres = distance(last.site, to);
        size_t steps = (size_t)ceil(metres / DECK_STEP);
        for (size_t step = 1; step <= steps && made; step++) {
            double share = (double)step / (double)steps;
            deck_site next = {site_through(body, between(last.site, to, share)),
                              last.along + share * metres, 0};
            made = ARRAY_PUSH(s->ground->host, sites, next);
        }
        last = sites->items[sites->count - 1];
    }
    for (size_t k = 0; k < sites->count && made; k++)
        sites->items[k].ground = height_at(s, sites->items[k].site);
    return made;
}

static double arch_of(const deck_sites *sites, const standing *on) {
    if (on->is_joined[0] || on->is_joined[1])
        return 0;
    double room = mix(on->ends[0], on->ends[1], 0.5) - sites->items[sites->count / 2].ground;
    return clamp(HEADROOM - room, 0, STEEPEST_ARCH * sites->items[sites->count - 1].along);
}

static bool add_bridge(prop_set *props, const trl_map_feature *f, const standing *on,
                       const deck_sites *sites) {
    static const uint8_t concrete[][3] = {{158, 154, 146}};
    const trl_host *host = props->pools.host;
    const trl_body *body = &props->ground->body;
    building_cell *cell =
        buildings_cell_at(host, body, props->buildings, sites->items->site, f->id);
    if (!cell || !ARRAY_RESERVE(host, &cell->deck, cell->deck.count + sites->count))
        return false;
    building b = {.id = (uint32_t)f->id,
                  .first_point = (uint32_t)cell->deck.count,
                  .point_count = (uint32_t)sites->count,
                  .base = INFINITY,
                  .ridge = -INFINITY,
                  .deck_width = (float)f->width};
    double arch = arch_of(sites, on);
    for (const deck_site *at = sites->items; at < sites->items + sites->count; at++) {
        double share = at->along / sites->items[sites->count - 1].along;
        double height = mix(on->ends[0], on->ends[1], share) + 4 * arch * share * (1 - share);
        height = greater(height, at->ground) + DECK_CLEARS_GROUND;
        vector p = in_cell(cell, body, at->site, height);
        deck_point point = {(float)p.x, (float)p.y, (float)p.z, (float)(p.z + at->ground - height)};
        cell->deck.items[cell->deck.count++] = point;
        b.base = MIN(b.base, point.ground - (float)FOUNDATION);
        b.ridge = MAX(b.ridge, point.z + 1);
    }
    const vector east = {1, 0, 0};
    box around =
        extent_along(cell->deck.items + b.first_point, sizeof(deck_point), b.point_count, east);
    vector margin = {f->width, f->width, 0};
    set_rectangle(&b, (box){subtract(around.low, margin), add(around.high, margin)}, east);
    set_look(b.walls, (const uint8_t[4]){0}, concrete, 1, 0, FACE_BRIDGE);
    const uint8_t *road = paint_own_colour(PAINT_PAVED + f->surface);
    set_look(b.roof, f->colour[3] ? f->colour : road, concrete, 1, 0,
             f->surface == TRL_ROAD_MARKED ? FACE_MARKED_DECK : FACE_DECK);
    return buildings_append(host, props->buildings, cell, b);
}

/* The lock is never held while the ground is read. */
static trl_status place_all(const site_work *w, box *around, trl_error *error) {
    prop_set *props = w->props;
    deck_sites sites = {0};
    sampler s;
    sampler_open(&s, props->ground);
    bool made = true;
    for (size_t k = 0; k < w->count && made && !reader_failed(&s.reader); k++) {
        trl_map_feature f = feature_at(w, k);
        bool is_bridge = f.kind == TRL_MAP_BRIDGE;
        if (is_bridge)
            made = trace_deck(&s, &f, &sites);
        if (!made || (is_bridge ? sites.count < 2 : f.kind != TRL_MAP_BUILDING))
            continue;
        rw_lock_begin_write(&props->lock);
        made = is_bridge ? add_bridge(props, &f, &w->standings[k], &sites)
                         : add_building(props, &f, &w->standings[k]);
        rw_lock_end_write(&props->lock);
        box_include(around, site_of_place(&props->ground->body, f.points[0]));
    }
    ARRAY_FREE(props->pools.host, &sites);
    rw_lock_begin_write(&props->lock);
    made &= buildings_index(props->pools.host, props->buildings);
    props->listed_revision++;
    rw_lock_end_write(&props->lock);
    TRY(sampler_close(&s, error));
    return made ? TRL_OK : FAIL_MEMORY(error);
}

trl_status buildings_add(prop_set *props, size_t count, const trl_map_feature *features,
                         disc *around, trl_error *error) {
    site_work w = {props, features, count, NEW(props->pools.host, standing, count)};
    if (!w.standings)
        return FAIL_MEMORY(error);
    size_t bridge_count = 0;
    for (size_t k = 0; k < count; k++)
        bridge_count += feature_at(&w, k).kind == TRL_MAP_BRIDGE;
    trl_status status =
        jobs_for(props->pools.jobs, count, BUILDINGS_PER_JOB, find_ground, &w, error);
    if (status == TRL_OK && !join_bridges(&w, bridge_count))
        status = FAIL_MEMORY(error);
    box firsts = box_empty();
    if (status == TRL_OK)
        status = place_all(&w, &firsts, error);
    host_free(props->pools.host, w.standings);
    bool any = firsts.low.x <= firsts.high.x;
    *around = any ? (disc){box_centre(&firsts), box_radius(&firsts) + TRL_MAX_BUILDING_SIZE}
                  : (disc){{0, 0, 0}, 0};
    return status;
}
