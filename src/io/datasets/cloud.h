/* A point cloud that is being written, and its formats. Binary ones are little-endian, as every
 * machine that Terrella runs on is. */
#ifndef IO_DATASETS_CLOUD_H
#define IO_DATASETS_CLOUD_H

#include "base/maths.h"
#include "io/scenes/scene.h"

#include <terrella/dataset.h>

#include <string.h>

typedef struct cloud_format {
    /* Is called at the start, and if the header counts the points, again over it at the end. */
    void (*write_header)(const trl_point_cloud *cloud);
    bool counts_points;
    /* False if the format cannot hold it. */
    bool (*write_point)(const trl_point_cloud *cloud, const trl_lidar_point *point, double time);
} cloud_format;

extern const cloud_format csv_cloud, ply_cloud, las_cloud;

struct trl_point_cloud {
    const trl_scene *scene;
    const cloud_format *format;
    char name[PATH_SIZE];
    whole_file file;
    uint64_t count;
    vector origin; /* whole metres, near its first point */
    box bounds;
};

/* Bytes that are put together before they are written. */
typedef struct packed_record {
    uint8_t bytes[512];
    size_t size;
} packed_record;

static inline void pack_bytes(packed_record *to, const void *bytes, size_t size) {
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

#define PACK(to, type, value) pack_bytes(to, &(type){(type)(value)}, sizeof(type))

#endif
