/* Making a lidar: checking its desc, and laying out its pattern. */
#include "lidar/lidar.h"

#include "world/world.h"

#define DEFAULT_BEAMS 32
#define DEFAULT_COLUMNS 1024
#define DEFAULT_RANGE 200

static trl_status check_pattern(trl_lidar_desc *desc, trl_error *error) {
    static const double default_elevations[2] = {-25, 15};
    bool is_list = desc->directions || desc->direction_count;
    if (is_list && (desc->beams || desc->columns || desc->elevations))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "give a lidar directions, or beams, columns and elevations; not both");
    if (is_list && (!desc->directions || !desc->direction_count))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the lidar's list of directions is empty");
    uint64_t beams = desc->beams ? desc->beams : DEFAULT_BEAMS;
    uint64_t columns = desc->columns ? desc->columns : DEFAULT_COLUMNS;
    if (is_list) {
        beams = 1;
        columns = desc->direction_count;
    }
    if (beams > TRL_MAX_LIDAR_BEAMS || columns > TRL_MAX_LIDAR_RAYS / beams)
        return FAIL(
            error, TRL_ERROR_LIMIT,
            "the lidar has %.0f beams of %.0f rays; the limits are %d beams and %d rays in all",
            (double)beams, (double)columns, TRL_MAX_LIDAR_BEAMS, TRL_MAX_LIDAR_RAYS);
    desc->beams = (uint32_t)beams;
    desc->columns = (uint32_t)columns;
    if (!desc->elevations)
        desc->elevations = default_elevations;
    if (!(fabs(desc->elevations[0]) <= 90 && fabs(desc->elevations[1]) <= 90))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the lidar's elevations must be from -90 to 90");
    for (size_t k = 0; k < desc->direction_count; k++)
        if (!isfinite(desc->directions[k][0]) || !(fabs(desc->directions[k][1]) <= 90))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "direction %zu needs an azimuth, and an elevation from -90 to 90", k);
    return TRL_OK;
}

static trl_status check_numbers(trl_lidar_desc *desc, trl_error *error) {
    if (desc->range > TRL_MAX_LIDAR_RANGE)
        return FAIL(error, TRL_ERROR_LIMIT, "the lidar's range is %g m; the limit is %g",
                    desc->range, TRL_MAX_LIDAR_RANGE);
    if (!(desc->range >= 0 && desc->noise >= 0 && isfinite(desc->noise)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the lidar's range and noise must be 0 or more");
    if (!(desc->drop_out >= 0 && desc->drop_out <= 1))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the lidar's drop_out must be from 0 to 1");
    if (desc->range == 0)
        desc->range = DEFAULT_RANGE;
    return TRL_OK;
}

static angle_parts parts_of(double degrees) {
    double radians = remainder(degrees, 360) * DEGREE;
    return (angle_parts){sin(radians), cos(radians)};
}

static trl_status lay_out(trl_lidar *lidar, trl_error *error) {
    const trl_host *host = &lidar->head.world->host;
    const trl_lidar_desc *desc = &lidar->desc;
    lidar->is_list = desc->directions != NULL;
    lidar->azimuths = NEW_RAW(host, angle_parts, desc->columns);
    lidar->elevations = NEW_RAW(host, angle_parts, lidar->is_list ? desc->columns : desc->beams);
    lidar->poses = NEW_RAW(host, column_pose, desc->columns);
    if (!lidar->azimuths || !lidar->elevations || !lidar->poses)
        return FAIL_MEMORY(error);
    for (uint32_t k = 0; k < desc->columns; k++) {
        lidar->azimuths[k] =
            parts_of(lidar->is_list ? desc->directions[k][0] : 360.0 * k / desc->columns);
        if (lidar->is_list)
            lidar->elevations[k] = parts_of(desc->directions[k][1]);
    }
    for (uint32_t k = 0; k < desc->beams && !lidar->is_list; k++)
        lidar->elevations[k] = parts_of(
            mix(desc->elevations[0], desc->elevations[1], k / greater(desc->beams - 1, 1)));
    return TRL_OK;
}

static trl_status start(trl_lidar *lidar, const trl_lidar_desc *desc, trl_error *error) {
    TRY(DESC_READ(trl_lidar_desc, &lidar->desc, desc, error));
    TRY(check_pattern(&lidar->desc, error));
    TRY(check_numbers(&lidar->desc, error));
    const trl_filter with_props = {.struct_size = sizeof with_props, .flags = TRL_RAY_PROPS};
    const trl_filter *filter = lidar->desc.filter ? lidar->desc.filter : &with_props;
    TRY(targets_read_filter(&lidar->of, &lidar->head.world->props, filter, error));
    lidar->of.cover = lidar->head.world->cover;
    lidar->of.describes_ground = true;
    return lay_out(lidar, error);
}

trl_status trl_lidar_create(const trl_world *world, const trl_lidar_desc *desc, trl_lidar **made,
                            trl_error *error) {
    trl_lidar *lidar = NEW(&world->host, trl_lidar, 1);
    if (!lidar)
        return FAIL_MEMORY(error);
    /* Sweeps leave it as it was, but for its caches. */
    lidar->head.world = (trl_world *)world;
    trl_status status = start(lidar, desc, error);
    if (status == TRL_OK)
        *made = lidar;
    else
        trl_lidar_destroy(lidar);
    return status;
}

void trl_lidar_destroy(trl_lidar *lidar) {
    if (!lidar)
        return;
    const trl_host *host = &lidar->head.world->host;
    if (lidar->head.device)
        lidar->head.device->destroy(lidar->head.device);
    mirror_free(&lidar->mirror);
    ARRAY_FREE(host, &lidar->waiting);
    ARRAY_FREE(host, &lidar->states);
    host_free(host, lidar->of.layers);
    host_free(host, lidar->azimuths);
    host_free(host, lidar->elevations);
    host_free(host, lidar->poses);
    host_free(host, lidar);
}

uint32_t trl_lidar_beams(const trl_lidar *lidar) {
    return lidar->desc.beams;
}

uint32_t trl_lidar_columns(const trl_lidar *lidar) {
    return lidar->desc.columns;
}

void trl_lidar_directions(const trl_lidar *lidar, double (*directions)[3]) {
    for (size_t k = 0; k < lidar_rays(lidar); k++) {
        size_t column = k % lidar->desc.columns;
        angle_parts around = lidar->azimuths[column];
        angle_parts up = lidar->elevations[lidar->is_list ? column : k / lidar->desc.columns];
        vector_store((vector){up.cosine * around.sine, -up.sine, up.cosine * around.cosine},
                     directions[k]);
    }
}
