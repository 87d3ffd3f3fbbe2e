/* A point cloud as LAS 1.4 (ASPRS, revision 15), in point format 6 with extra bytes. */
#include "io/datasets/cloud.h"

#define METRES_PER_STEP 0.001
#define HEADER_BYTES 375
#define RECORD_HEADER_BYTES 54
#define DESCRIPTOR_BYTES 192
#define POINT_FORMAT 6
#define POINT_BYTES (30 + 24)
#define HAS_WKT 16 /* in the global encoding; format 6 requires it */
#define WKT_RECORD 2112
#define EXTRA_BYTES_RECORD 4
#define RETURNS 15
#define FIRST_OF_ONE_RETURN 0x11
#define WKT_SIZE 8192

enum { LAS_UNCLASSIFIED = 1, LAS_GROUND = 2, LAS_BUILDING = 6, LAS_WATER = 9, LAS_ROAD = 11 };
enum { LAS_USHORT = 3, LAS_ULONG = 5, LAS_LONG = 6, LAS_ULONGLONG = 7, LAS_FLOAT = 9 };

/* In the order that write_point packs them. */
static const struct {
    const char *name;
    uint8_t type;
} extras[] = {{"range", LAS_FLOAT},  {"beam", LAS_USHORT}, {"column", LAS_ULONG},
              {"label", LAS_USHORT}, {"layer", LAS_LONG},  {"id", LAS_ULONGLONG}};

/* Filled up with zeros. */
static void pack_text(packed_record *to, const char *text, size_t size) {
    memset(to->bytes + to->size, 0, size);
    memcpy(to->bytes + to->size, text, MIN(strlen(text), size));
    to->size += size;
}

/* Empty for flat ground that is in no known system of metres. */
static void describe_system(const trl_scene *scene, char wkt[WKT_SIZE]) {
    const trl_body *body = trl_world_body(scene->world);
    const char *flat = scene->flat_crs;
    wkt[0] = '\0';
    if (flat && strlen(flat) < WKT_SIZE && !strcasestr(flat, "foot"))
        snprintf(wkt, WKT_SIZE, "%s", flat);
    if (body->radius == 0)
        return;
    bool is_wgs84 = body->radius == TRL_WGS84_RADIUS &&
                    fabs(body->polar_radius - TRL_WGS84_POLAR_RADIUS) < METRES_PER_STEP;
    double gap = body->polar_radius > 0 ? body->radius - body->polar_radius : 0;
    const char *name = is_wgs84 ? "WGS 84" : "unknown";
    snprintf(wkt, WKT_SIZE,
             "GEOCCS[\"%s\",DATUM[\"%s\",SPHEROID[\"%s\",%.12g,%.12g]],"
             "PRIMEM[\"Reference meridian\",0],UNIT[\"metre\",1]]",
             name, is_wgs84 ? "WGS_1984" : name, name, body->radius,
             gap > 0 ? body->radius / gap : 0);
}

static void write_record_header(FILE *stream, const char *user, uint16_t id, size_t size) {
    packed_record record = {.size = 0};
    PACK(&record, uint16_t, 0);
    pack_text(&record, user, 16);
    PACK(&record, uint16_t, id);
    PACK(&record, uint16_t, size);
    pack_text(&record, "", 32);
    fwrite(record.bytes, 1, record.size, stream);
}

static void write_records(FILE *stream, const char *wkt) {
    write_record_header(stream, "LASF_Spec", EXTRA_BYTES_RECORD,
                        COUNT_OF(extras) * DESCRIPTOR_BYTES);
    for (size_t k = 0; k < COUNT_OF(extras); k++) {
        packed_record descriptor = {.bytes = {0, 0, extras[k].type, 0}, .size = 4};
        pack_text(&descriptor, extras[k].name, 32);
        fwrite(descriptor.bytes, 1, DESCRIPTOR_BYTES, stream);
    }
    if (!*wkt)
        return;
    write_record_header(stream, "LASF_Projection", WKT_RECORD, strlen(wkt) + 1);
    fwrite(wkt, 1, strlen(wkt) + 1, stream);
}

static double steps_of(double coordinate, double origin) {
    return round((coordinate - origin) / METRES_PER_STEP);
}

static void pack_extent(const trl_point_cloud *cloud, packed_record *to) {
    double origin[3], low[3], high[3];
    vector_store(cloud->origin, origin);
    vector_store(cloud->bounds.low, low);
    vector_store(cloud->bounds.high, high);
    for (int axis = 0; axis < 3; axis++)
        PACK(to, double, METRES_PER_STEP);
    pack_bytes(to, origin, sizeof origin);
    for (int axis = 0; axis < 3; axis++) {
        PACK(to, double, origin[axis] + steps_of(high[axis], origin[axis]) * METRES_PER_STEP);
        PACK(to, double, origin[axis] + steps_of(low[axis], origin[axis]) * METRES_PER_STEP);
    }
}

static void write_header(const trl_point_cloud *cloud) {
    char wkt[WKT_SIZE];
    describe_system(cloud->scene, wkt);
    size_t first_point = HEADER_BYTES + RECORD_HEADER_BYTES + COUNT_OF(extras) * DESCRIPTOR_BYTES +
                         (*wkt ? RECORD_HEADER_BYTES + strlen(wkt) + 1 : 0);
    packed_record header = {.size = 0};
    pack_text(&header, "LASF", 4 + 2); /* and no source id */
    PACK(&header, uint16_t, HAS_WKT);
    pack_text(&header, "", 16); /* no project id */
    PACK(&header, uint8_t, 1);
    PACK(&header, uint8_t, 4);
    pack_text(&header, "OTHER", 32);
    pack_text(&header, "Terrella", 32 + 4); /* and no date, so that a run can be repeated */
    PACK(&header, uint16_t, HEADER_BYTES);
    PACK(&header, uint32_t, first_point);
    PACK(&header, uint32_t, *wkt ? 2 : 1);
    PACK(&header, uint8_t, POINT_FORMAT);
    PACK(&header, uint16_t, POINT_BYTES);
    pack_text(&header, "", 4 + 20); /* the counts of older versions */
    pack_extent(cloud, &header);
    pack_text(&header, "", 8 + 8 + 4); /* no waveforms, and no records at the end */
    PACK(&header, uint64_t, cloud->count);
    for (int k = 0; k < RETURNS; k++)
        PACK(&header, uint64_t, k == 0 ? cloud->count : 0);
    fwrite(header.bytes, 1, header.size, cloud->file.stream);
    write_records(cloud->file.stream, wkt);
}

static uint8_t las_class(const trl_lidar_point *point) {
    if (point->class_number == TRL_CLASS_WATER)
        return LAS_WATER;
    if (point->class_number == TRL_CLASS_BUILDING)
        return LAS_BUILDING;
    if (point->class_number == TRL_CLASS_ROAD)
        return LAS_ROAD;
    return point->layer == TRL_NO_LAYER ? LAS_GROUND : LAS_UNCLASSIFIED;
}

static bool write_point(const trl_point_cloud *cloud, const trl_lidar_point *point, double time) {
    packed_record record;
    record.size = 0;
    double origin[3];
    vector_store(cloud->origin, origin);
    for (int axis = 0; axis < 3; axis++) {
        double steps = steps_of(point->position[axis], origin[axis]);
        if (fabs(steps) > INT32_MAX)
            return false;
        PACK(&record, int32_t, steps);
    }
    PACK(&record, uint16_t, lround(clamp(point->intensity, 0, 1) * UINT16_MAX));
    PACK(&record, uint16_t, FIRST_OF_ONE_RETURN); /* and no flags */
    PACK(&record, uint8_t, las_class(point));
    pack_text(&record, "", 1 + 2 + 2); /* no user's data, scan angle or source */
    PACK(&record, double, time);

    PACK(&record, float, point->range);
    PACK(&record, uint16_t, point->beam);
    PACK(&record, uint32_t, point->column);
    PACK(&record, uint16_t, point->class_number);
    PACK(&record, uint32_t, point->layer);
    PACK(&record, uint64_t, point->id);
    fwrite(record.bytes, 1, record.size, cloud->file.stream);
    return true;
}

const cloud_format las_cloud = {write_header, true, write_point};
