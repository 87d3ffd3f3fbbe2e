/* A point cloud as a table of places. */
#include "io/datasets/cloud.h"

#include <inttypes.h>

static bool is_flat(const trl_point_cloud *cloud) {
    return trl_world_body(cloud->scene->world)->radius == 0;
}

static void write_header(const trl_point_cloud *cloud) {
    fprintf(cloud->file.stream, "beam,column,range,%s,height,intensity,layer,id\n",
            is_flat(cloud) ? "x,y" : "lat,lon");
}

static bool write_point(const trl_point_cloud *cloud, const trl_lidar_point *point, double time) {
    (void)time;
    FILE *stream = cloud->file.stream;
    double at[2];
    double height =
        trl_place_from_position(trl_world_body(cloud->scene->world), point->position, at);
    int digits = is_flat(cloud) ? 4 : 9;
    fprintf(stream, "%u,%" PRIu32 ",%.4f,%.*f,%.*f,%.4f,%.4f,", point->beam, point->column,
            point->range, digits, at[0], digits, at[1], height, point->intensity);
    if (point->layer == TRL_NO_LAYER && (point->id || point->class_number == TRL_CLASS_BUILDING))
        fprintf(stream, ",%" PRIu64 "\n", point->id);
    else if (point->layer == TRL_NO_LAYER)
        fputs(",\n", stream);
    else
        fprintf(stream, "%" PRIu32 ",%" PRIu64 "\n", point->layer, point->id);
    return true;
}

const cloud_format csv_cloud = {write_header, false, write_point};
