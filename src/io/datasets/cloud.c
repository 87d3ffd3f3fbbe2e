#include "io/datasets/cloud.h"

#include "base/system.h"

#include <errno.h>

static const cloud_format *format_of(const char *name) {
    if (has_ending(name, ".ply"))
        return &ply_cloud;
    if (has_ending(name, ".las"))
        return &las_cloud;
    return has_ending(name, ".csv") || !strchr(path_last_part(name), '.') ? &csv_cloud : NULL;
}

static void write_header(const trl_point_cloud *cloud) {
    plain_locale held = locale_enter();
    cloud->format->write_header(cloud);
    locale_leave(held);
}

static trl_status rewind_file(const trl_point_cloud *cloud, trl_error *error) {
    if (fseek(cloud->file.stream, 0, SEEK_SET) == 0)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_FILE, "cannot write %s: %s", cloud->name,
                errno == ESPIPE ? "only .csv can go down a pipe" : strerror(errno));
}

static trl_status start(trl_point_cloud *cloud, const char *name, trl_error *error) {
    TRY(path_copy(name ? name : "", cloud->name, error));
    cloud->format = format_of(cloud->name);
    if (!cloud->format)
        return FAIL(error, TRL_ERROR_ARGUMENT, "%s: a point cloud is written as .ply, .las or .csv",
                    cloud->name);
    TRY(whole_file_open(&cloud->file, cloud->name, WHOLE_FILE_OUTPUT, error));
    trl_status status = cloud->format->counts_points ? rewind_file(cloud, error) : TRL_OK;
    if (status != TRL_OK)
        return whole_file_close(&cloud->file, status, error);
    write_header(cloud);
    return TRL_OK;
}

trl_status trl_point_cloud_open(const trl_scene *scene, const char *file, trl_point_cloud **opened,
                                trl_error *error) {
    trl_point_cloud *cloud = NEW(&scene->host, trl_point_cloud, 1);
    if (!cloud)
        return FAIL_MEMORY(error);
    cloud->scene = scene;
    trl_status status = start(cloud, file, error);
    if (status == TRL_OK)
        *opened = cloud;
    else
        host_free(&scene->host, cloud);
    return status;
}

static trl_status add_points(trl_point_cloud *cloud, size_t count, const trl_lidar_point *points,
                             double time, trl_error *error) {
    for (const trl_lidar_point *point = points; point < points + count; point++) {
        vector position = vector_of(point->position);
        if (!vector_finite(position))
            continue;
        if (!cloud->count) {
            cloud->origin = (vector){round(position.x), round(position.y), round(position.z)};
            cloud->bounds = box_empty();
        }
        if (!cloud->format->write_point(cloud, point, time + point->time))
            return FAIL(error, TRL_ERROR_LIMIT,
                        "%s: a point is too far from the first for this format; write .ply",
                        cloud->name);
        box_include(&cloud->bounds, position);
        cloud->count++;
    }
    if (fflush(cloud->file.stream) != 0)
        return FAIL(error, TRL_ERROR_FILE, "cannot write %s: %s", cloud->name, strerror(errno));
    return TRL_OK;
}

trl_status trl_point_cloud_add(trl_point_cloud *cloud, size_t count, const trl_lidar_point *points,
                               double time, trl_error *error) {
    plain_locale held = locale_enter();
    trl_status status = add_points(cloud, count, points, time, error);
    locale_leave(held);
    return status;
}

trl_status trl_point_cloud_close(trl_point_cloud *cloud, bool keep, trl_error *error) {
    if (!cloud)
        return TRL_OK;
    trl_status status = keep ? TRL_OK : TRL_ERROR_ARGUMENT;
    if (keep && cloud->format->counts_points) {
        status = rewind_file(cloud, error);
        write_header(cloud);
    }
    status = whole_file_close(&cloud->file, status, error);
    host_free(&cloud->scene->host, cloud);
    return keep ? status : TRL_OK;
}
