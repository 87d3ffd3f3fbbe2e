/* A point cloud as binary PLY. It has no 64-bit integers, so an id is two halves. */
#include "io/datasets/cloud.h"

#include <inttypes.h>

static void write_header(const trl_point_cloud *cloud) {
    /* The comment takes up what the count leaves, so that the header keeps its size. */
    const int most_digits = 20;
    int digits = snprintf(NULL, 0, "%" PRIu64, cloud->count);
    fprintf(cloud->file.stream,
            "ply\nformat binary_little_endian 1.0\ncomment Terrella%*s\n"
            "element vertex %" PRIu64 "\n"
            "property double x\nproperty double y\nproperty double z\n"
            "property float intensity\nproperty float range\nproperty double time\n"
            "property ushort beam\nproperty uint column\nproperty ushort class\n"
            "property int layer\nproperty uint id_low\nproperty uint id_high\nend_header\n",
            most_digits - digits, "", cloud->count);
}

static bool write_point(const trl_point_cloud *cloud, const trl_lidar_point *point, double time) {
    packed_record record;
    record.size = 0;
    pack_bytes(&record, point->position, sizeof point->position);
    PACK(&record, float, point->intensity);
    PACK(&record, float, point->range);
    PACK(&record, double, time);
    PACK(&record, uint16_t, point->beam);
    PACK(&record, uint32_t, point->column);
    PACK(&record, uint16_t, point->class_number);
    PACK(&record, uint32_t, point->layer);
    PACK(&record, uint64_t, point->id);
    fwrite(record.bytes, 1, record.size, cloud->file.stream);
    return true;
}

const cloud_format ply_cloud = {write_header, true, write_point};
