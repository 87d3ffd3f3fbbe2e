#include "io/vectors/reader.h"

#include "io/common/places.h"

/* An edge that spans more degrees than this is taken to cross the antimeridian. */
#define WIDEST_EDGE 300
#define DEEPEST_COLLECTION 8

/* One of the file's features, as it is read. */
typedef struct reading {
    vector_reader *reader;
    feature_facts facts;
    uint64_t id;
    trl_map_feature looks; /* of the part in hand */
    double height;
    size_t wanted, made; /* parts */
    bool mended, off_globe;
} reading;

static bool is_flat(const vector_reader *reader) {
    return reader->file.choice.body.radius == 0;
}

static vector position_of(const vector_reader *reader, const map_point *point) {
    return position_at(&reader->file.choice.body, point->at, 0);
}

static void extend(extent *places, vector p) {
    if (!places->count++)
        places->around = box_empty();
    box_include(&places->around, p);
}

double extent_measure(const trl_body *body, const extent *places, double middle[2]) {
    double position[3];
    vector_store(box_centre(&places->around), position);
    trl_place_from_position(body, position, middle);
    return box_radius(&places->around);
}

/* ---- Keeping what is made ---- */

static bool is_built(const trl_map_feature *f) {
    return f->kind == TRL_MAP_BUILDING || f->kind == TRL_MAP_BRIDGE;
}

/* Gives the area inside its first ring, or NaN if it is too large to be built. */
static double measure_built(vector_reader *reader, const outline *shape) {
    size_t outer = shape->ring_ends.count ? shape->ring_ends.items[0] : 0;
    vector first = position_of(reader, shape->points.items);
    vector before = {0};
    vector twice_area = {0};
    for (size_t k = 1; k < shape->points.count; k++) {
        vector next = subtract(position_of(reader, &shape->points.items[k]), first);
        if (length(next) > 0.99 * TRL_MAX_BUILDING_SIZE || k >= TRL_MAX_BUILDING_POINTS)
            return NAN;
        if (k < outer)
            twice_area = add(twice_area, cross(before, next));
        before = next;
    }
    extend(&reader->tally.built, first);
    extend(&reader->tally.all, first);
    return length(twice_area) / 2;
}

static trl_status keep(void *user, outline *shape, trl_error *error) {
    reading *r = user;
    vector_reader *reader = r->reader;
    trl_map_feature f = r->looks;
    double height = r->height;
    double area = is_built(&f) ? measure_built(reader, shape) : 0;
    if (isnan(area))
        return TRL_OK;
    if (f.kind == TRL_MAP_BUILDING) {
        reader->tally.guessed += isnan(height) != 0;
        f.ring_count = shape->ring_ends.count;
        building_from_tags(&r->facts.tags, area, &f, &height);
    }
    for (size_t k = 0; k < shape->points.count && !is_built(&f); k++)
        extend(&reader->tally.all, position_of(reader, &shape->points.items[k]));
    r->made++;
    reader->tally.kinds[f.kind]++;
    return feature_batch_add(reader->host, is_built(&f) ? &reader->buildings : reader->ground, f,
                             height, shape, error);
}

/* ---- Points ---- */

static bool are_alike(const map_point *a, const map_point *b) {
    return a->at[0] == b->at[0] && a->at[1] == b->at[1];
}

/* An edge from 180 west to 180 east is meant as it is: maps of the world are cut there. */
static void unwrap(const map_point *before, map_point *point) {
    double step = point->at[1] - before->at[1];
    bool is_along_cut = fabs(fabs(point->at[1]) - 180) + fabs(fabs(before->at[1]) - 180) < 1e-6;
    if (fabs(step) > WIDEST_EDGE && !is_along_cut)
        point->at[1] -= 360 * round(step / 360);
}

/* Puts its places after those of the shape, without repeats and those that are off the globe. */
static trl_status add_points(reading *r, OGRGeometryH line, trl_error *error) {
    vector_reader *reader = r->reader;
    outline *shape = &reader->shape;
    size_t first = shape->points.count;
    size_t count = (size_t)gdal.OGR_G_GetPointCount(line);
    if (!count)
        return TRL_OK;
    if (first + count > TRL_MAX_FEATURE_POINTS)
        return FAIL(error, TRL_ERROR_LIMIT, "it has over %d points", TRL_MAX_FEATURE_POINTS);
    if (!ARRAY_RESERVE(reader->host, &shape->points, first + count))
        return FAIL_MEMORY(error);
    map_point *points = shape->points.items + first;
    gdal.OGR_G_GetPoints(line, &points->at[0], sizeof *points, &points->at[1], sizeof *points, NULL,
                         0);
    vector_to_places(&reader->file, count, (double(*)[2])points);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        map_point point = points[k];
        r->off_globe |= isnan(point.at[0]) != 0;
        if (!is_flat(reader) && first + kept)
            unwrap(kept ? &points[kept - 1] : shape->points.items, &point);
        if (!isnan(point.at[0]) && !(kept && are_alike(&point, &points[kept - 1])))
            points[kept++] = point;
    }
    shape->points.count += kept;
    return TRL_OK;
}

/* One of under three points is left out. */
static trl_status add_ring(reading *r, OGRGeometryH ring, trl_error *error) {
    outline *shape = &r->reader->shape;
    size_t first = shape->points.count;
    TRY(add_points(r, ring, error));
    size_t count = shape->points.count - first;
    bool is_closed = count > 1 && are_alike(&shape->points.items[first],
                                            &shape->points.items[first + count - 1]);
    count -= is_closed;
    r->mended |= !is_closed || count < 3;
    shape->points.count = first + (count < 3 ? 0 : count);
    if (count >= 3 && !ARRAY_PUSH(r->reader->host, &shape->ring_ends, (uint32_t)(first + count)))
        return FAIL_MEMORY(error);
    return TRL_OK;
}

/* ---- Parts ---- */

/* Whether the part in hand is made in this pass. */
static bool is_due(reading *r) {
    vector_reader *reader = r->reader;
    if (!is_built(&r->looks))
        return !reader->is_rereading;
    bool is_next = reader->built_seen++ == reader->built_taken;
    bool has_room = reader->is_rereading || reader->buildings.features.count < BUILDINGS_AT_ONCE;
    reader->has_more |= !has_room;
    reader->built_taken += is_next && has_room;
    return is_next && has_room;
}

static trl_status read_line(reading *r, OGRGeometryH line, trl_error *error) {
    vector_reader *reader = r->reader;
    outline_clear(&reader->shape);
    TRY(add_points(r, line, error));
    if (reader->shape.points.count < 2)
        return TRL_OK;
    TRY(keep(r, &reader->shape, error));
    trl_map_feature town = {
        .kind = TRL_MAP_LAND, .land = TRL_LAND_TOWN, .width = town_along(&r->facts.tags)};
    if (r->looks.kind != TRL_MAP_ROAD || town.width == 0 || reader->fields.use != AS_TAGGED)
        return TRL_OK;
    return feature_batch_add(reader->host, reader->ground, town, NAN, &reader->shape, error);
}

static trl_status read_area(reading *r, OGRGeometryH polygon, trl_error *error) {
    vector_reader *reader = r->reader;
    outline_clear(&reader->shape);
    int holes = gdal.OGR_G_GetGeometryCount(polygon) - 1;
    TRY(add_ring(r, holes < 0 ? polygon : gdal.OGR_G_GetGeometryRef(polygon, 0), error));
    if (!reader->shape.ring_ends.count)
        return TRL_OK;
    for (int k = 1; k <= holes; k++)
        TRY(add_ring(r, gdal.OGR_G_GetGeometryRef(polygon, k), error));
    reader->areas.user = r;
    return areas_make(&reader->areas, &reader->shape, is_built(&r->looks), &r->mended, error);
}

/* Outlines that were drawn as lines can still be meant as areas. */
static bool is_ring_for_area(const vector_reader *reader, OGRGeometryH line) {
    vector_use use = reader->fields.use;
    bool needs_areas = use == AS_BUILDING || use == AS_AREA || use == AS_DRY;
    int last = gdal.OGR_G_GetPointCount(line) - 1;
    return needs_areas && last >= 3 && gdal.OGR_G_GetX(line, 0) == gdal.OGR_G_GetX(line, last) &&
           gdal.OGR_G_GetY(line, 0) == gdal.OGR_G_GetY(line, last);
}

static trl_status read_part(reading *r, OGRGeometryH part, bool is_polygon, trl_error *error) {
    vector_reader *reader = r->reader;
    bool is_area = is_polygon || is_ring_for_area(reader, part);
    r->looks = (trl_map_feature){.id = r->id};
    if (!interpret(&reader->looks, &reader->fields, &r->facts, is_area, &r->looks, &r->height) ||
        !is_due(r))
        return TRL_OK;
    r->wanted++;
    if (!is_area)
        return read_line(r, part, error);
    if (r->looks.kind != TRL_MAP_LINE)
        return read_area(r, part, error);
    for (int k = 0; k < gdal.OGR_G_GetGeometryCount(part); k++)
        TRY(read_line(r, gdal.OGR_G_GetGeometryRef(part, k), error));
    return TRL_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): its depth is limited
static trl_status read_geometry(reading *r, OGRGeometryH geometry, int depth, trl_error *error) {
    OGRwkbGeometryType type = gdal.OGR_GT_Flatten(gdal.OGR_G_GetGeometryType(geometry));
    if (type == wkbLineString || type == wkbPolygon || type == wkbTriangle)
        return read_part(r, geometry, type != wkbLineString, error);
    for (int k = 0; k < gdal.OGR_G_GetGeometryCount(geometry) && depth < DEEPEST_COLLECTION; k++)
        TRY(read_geometry(r, gdal.OGR_G_GetGeometryRef(geometry, k), depth + 1, error));
    return TRL_OK;
}

/* ---- Features ---- */

static trl_status read_feature(vector_reader *reader, OGRFeatureH feature, trl_error *error) {
    if (reader->layer != reader->file.layer) {
        reader->layer = reader->file.layer;
        TRY(find_fields(&reader->looks, &reader->file, &reader->fields, error));
        if (reader->fields.use != reader->looks.use)
            reader->guessed_use = reader->fields.use;
    }
    reader->tally.features += !reader->is_rereading;
    OGRGeometryH geometry = gdal.OGR_F_GetGeometryRef(feature);
    if (!geometry)
        return TRL_OK;
    reading r = {.reader = reader, .id = (uint64_t)gdal.OGR_F_GetFID(feature)};
    read_facts(&reader->looks, &reader->fields, feature, &r.facts);
    OGRGeometryH straight = gdal.OGR_G_HasCurveGeometry(geometry, false)
                                ? gdal.OGR_G_GetLinearGeometry(geometry, 0, NULL)
                                : NULL;
    trl_status status = read_geometry(&r, straight ? straight : geometry, 0, error);
    if (straight)
        gdal.OGR_G_DestroyGeometry(straight);
    reader->tally.off_globe += r.off_globe;
    if (r.wanted && !r.made)
        reader->tally.skipped++;
    else if (r.mended || r.off_globe)
        reader->tally.mended++;
    return status;
}

static trl_status read_job(void *user, gdal_scope *scope, trl_error *error) {
    vector_reader *reader = user;
    bool wants_only_buildings = reader->is_rereading || reader->looks.use == AS_BUILDING;
    while (!wants_only_buildings || reader->buildings.features.count < BUILDINGS_AT_ONCE) {
        OGRFeatureH feature;
        TRY(vector_next(&reader->file, scope, &feature, error));
        if (!feature) {
            reader->has_more &= !reader->is_rereading;
            return TRL_OK;
        }
        trl_status status = read_feature(reader, feature, error);
        gdal.OGR_F_Destroy(feature);
        TRY(status);
    }
    reader->has_more = true;
    return TRL_OK;
}

trl_status reader_start(vector_reader *reader, const trl_host *host, const vector_choice *choice,
                        const vector_looks *looks, feature_batch *ground, trl_error *error) {
    *reader =
        (vector_reader){.host = host,
                        .looks = *looks,
                        .ground = ground,
                        .guessed_use = AS_TAGGED,
                        .areas = {.host = host, .is_flat = choice->body.radius == 0, .take = keep}};
    TRY(vector_open(&reader->file, choice, error));
    TRY(vector_run(&reader->file, read_job, reader, error));
    vector_close(&reader->file);
    return TRL_OK;
}

trl_status reader_next_buildings(vector_reader *reader, trl_error *error) {
    feature_batch_free(reader->host, &reader->buildings);
    if (!reader->is_rereading) {
        vector_choice choice = reader->file.choice;
        reader->is_rereading = true;
        reader->built_seen = 0;
        reader->layer = NULL;
        TRY(vector_open(&reader->file, &choice, error));
    }
    return vector_run(&reader->file, read_job, reader, error);
}

trl_status reader_finish(const vector_reader *reader, trl_error *error) {
    const vector_tally *tally = &reader->tally;
    const char *name = reader->file.name;
    size_t skipped = tally->skipped + reader->file.broken;
    if (tally->off_globe && !tally->all.count)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "%s: none of its coordinates is a place; if they are not longitude and "
                    "latitude, set \"crs\" for it in a scene file",
                    name);
    if (reader->file.system_is_assumed)
        host_log(reader->host, TRL_LOG_NOTE,
                 "%s: it names no coordinate system, so longitude and latitude are assumed", name);
    if (reader->guessed_use != AS_TAGGED)
        host_log(reader->host, TRL_LOG_NOTE, "%s: by its name, \"as\": \"%s\" is assumed", name,
                 vector_use_names[reader->guessed_use]);
    if (tally->guessed)
        host_log(reader->host, TRL_LOG_NOTE,
                 "%s: %zu of %zu buildings have no height or levels, so theirs is guessed from "
                 "their kind and size",
                 name, tally->guessed, tally->kinds[TRL_MAP_BUILDING]);
    if (tally->mended || skipped)
        host_log(reader->host, TRL_LOG_WARNING,
                 "%s: %zu features are broken or off the globe: %zu mended, %zu skipped", name,
                 tally->mended + skipped, tally->mended, skipped);
    else if (!tally->all.count)
        host_log(reader->host, TRL_LOG_WARNING, "%s: it has no line or area to draw%s", name,
                 reader->file.choice.where ? " that \"where\" chooses"
                 : reader->file.is_osm ? "; if its ways come before their nodes, as from Overpass, "
                                         "put it through osmium sort"
                                       : "");
    return TRL_OK;
}

void reader_free(vector_reader *reader) {
    if (!reader->host)
        return;
    vector_close(&reader->file);
    feature_batch_free(reader->host, &reader->buildings);
    outline_free(reader->host, &reader->shape);
    area_maker_free(&reader->areas);
}
