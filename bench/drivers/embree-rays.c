/* A lidar sweep in a forest, on one thread: Terrella's rays beside Embree's, on the same ground and
 * trees. Embree is given the ground as a mesh with a vertex every half metre, and building its
 * scene is not timed. A build with TERRELLA_TESTS makes it, if libembree-dev is installed. */
#include <terrella/terrella.h>

#include <embree3/rtcore.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LEAVES 2000
#define CORNERS ((size_t)3 * LEAVES)
#define TREES_PER_KM2 11000

#define BEAMS 16
#define COLUMNS 1024
#define RAYS ((size_t)BEAMS * COLUMNS)
#define RANGE_METRES 200
#define SCENE_METRES (RANGE_METRES + 10)
#define MESH_SPACING_METRES 0.5
#define AGREEING_METRES 0.1
#define LAPS 3

static const trl_body earth = {TRL_EARTH_RADIUS, 0};
static const double place[2] = {45.5, -96.3};

static float corners[CORNERS][3];
static uint32_t indices[CORNERS];
static trl_ray rays[RAYS];
static trl_hit hits[RAYS];
static float embree_distances[RAYS]; /* 0 for a miss */
static trl_error error;

typedef struct embree_forest {
    RTCDevice device;
    RTCScene tree, all;
    trl_collider *ground; /* whose frame it is in */
} embree_forest;

static void check(trl_status status) {
    if (status == TRL_OK)
        return;
    fprintf(stderr, "embree-rays: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static float random_unit(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1;
    return (float)(state >> 40) * 0x1p-24f;
}

/* Loose triangles in a cone, 20 m tall and 8 m wide. */
static void make_tree(void) {
    for (uint32_t leaf = 0; leaf < LEAVES; leaf++) {
        float up = random_unit();
        float out = 4 * (1 - up) * sqrtf(random_unit());
        float turn = 6.2832f * random_unit();
        float centre[3] = {out * cosf(turn), out * sinf(turn), 2 + 18 * up};
        for (uint32_t corner = 3 * leaf; corner < 3 * leaf + 3; corner++) {
            indices[corner] = corner;
            for (int axis = 0; axis < 3; axis++)
                corners[corner][axis] = centre[axis] + random_unit() - 0.5f;
        }
    }
}

static trl_world *make_world(void) {
    trl_world *world;
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .body = earth,
                           .relief = TRL_RELIEF_EARTHLIKE,
                           .seed = 1,
                           .threads = 1};
    check(trl_world_create(&desc, &world, &error));
    trl_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .positions = (const float(*)[3])corners,
                          .vertex_count = CORNERS,
                          .indices = indices,
                          .index_count = CORNERS};
    trl_part_desc part = {
        .struct_size = sizeof part, .mesh = &mesh, .material = trl_material_default()};
    trl_model_desc tree = {.struct_size = sizeof tree,
                           .name = "tree",
                           .parts = &part,
                           .part_count = 1,
                           .impostor_distance = INFINITY};
    trl_model model;
    check(trl_world_add_model(world, &tree, &model, &error));
    trl_scatter_desc scatter = {.struct_size = sizeof scatter,
                                .models = &model,
                                .model_count = 1,
                                .per_km2 = TREES_PER_KM2,
                                .scale = {0.6, 1.25}};
    check(trl_world_add_scatter(world, &scatter, NULL, &error));
    return world;
}

static void aim_rays(const trl_world *world) {
    double ground;
    check(trl_world_heights(world, 1, &place, &ground, &error));
    for (int beam = 0; beam < BEAMS; beam++)
        for (int column = 0; column < COLUMNS; column++) {
            trl_ray *ray = &rays[beam * COLUMNS + column];
            trl_position_from_place(&earth, place, ground + 2, ray->origin);
            trl_direction_from_angles(&earth, place, column * 360.0 / COLUMNS, 3 * beam - 25,
                                      ray->direction);
            ray->max_distance = RANGE_METRES;
        }
}

static void local_direction(const trl_collider *frame, const double direction[3], float local[3]) {
    for (int k = 0; k < 3; k++)
        local[k] = (float)(frame->axes[k][0] * direction[0] + frame->axes[k][1] * direction[1] +
                           frame->axes[k][2] * direction[2]);
}

static void local_position(const trl_collider *frame, const double position[3], float local[3]) {
    double offset[3];
    for (int k = 0; k < 3; k++)
        offset[k] = position[k] - frame->origin[k];
    local_direction(frame, offset, local);
}

static void attach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

static void add_mesh(RTCDevice device, RTCScene scene, const void *points, size_t point_count,
                     const uint32_t *list, size_t index_count) {
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    void *vertices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                             sizeof(float[3]), point_count);
    void *triangles = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                              sizeof(uint32_t[3]), index_count / 3);
    memcpy(vertices, points, point_count * sizeof(float[3]));
    memcpy(triangles, list, index_count * sizeof *list);
    attach(scene, mesh);
}

static bool add_instance(void *user, const trl_instance *instance) {
    const embree_forest *forest = user;
    float columns[4][3];
    for (int k = 0; k < 3; k++) {
        const float *axis = instance->transform.axes[k];
        local_direction(forest->ground, (double[]){axis[0], axis[1], axis[2]}, columns[k]);
    }
    local_position(forest->ground, instance->transform.position, columns[3]);
    RTCGeometry copy = rtcNewGeometry(forest->device, RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(copy, forest->tree);
    rtcSetGeometryTransform(copy, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns);
    attach(forest->all, copy);
    return true;
}

static embree_forest copy_forest(const trl_world *world) {
    embree_forest forest = {.device = rtcNewDevice("threads=1")};
    forest.tree = rtcNewScene(forest.device);
    add_mesh(forest.device, forest.tree, corners, CORNERS, indices, CORNERS);
    rtcCommitScene(forest.tree);

    forest.all = rtcNewScene(forest.device);
    check(trl_world_collider(world, place, SCENE_METRES, MESH_SPACING_METRES, &forest.ground,
                             &error));
    const trl_collider *ground = forest.ground;
    add_mesh(forest.device, forest.all, ground->vertices, ground->vertex_count, ground->indices,
             ground->index_count);
    check(trl_world_instances(world, place, SCENE_METRES, add_instance, &forest, &error));
    rtcCommitScene(forest.all);
    return forest;
}

static float cast_in_embree(const embree_forest *forest, const trl_ray *ray) {
    float origin[3];
    float direction[3];
    local_position(forest->ground, ray->origin, origin);
    local_direction(forest->ground, ray->direction, direction);
    struct RTCRayHit query = {.ray = {.org_x = origin[0],
                                      .org_y = origin[1],
                                      .org_z = origin[2],
                                      .dir_x = direction[0],
                                      .dir_y = direction[1],
                                      .dir_z = direction[2],
                                      .tfar = RANGE_METRES,
                                      .mask = UINT32_MAX},
                              .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(forest->all, &context, &query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? 0 : query.ray.tfar;
}

int main(void) {
    make_tree();
    trl_world *world = make_world();
    embree_forest forest = copy_forest(world);
    aim_rays(world);

    double first = 0;
    double ours = INFINITY;
    double theirs = INFINITY;
    for (int lap = 0; lap < LAPS; lap++) {
        double start = processor_seconds();
        check(trl_world_raycast(world, RAYS, rays, TRL_RAY_PROPS, hits, &error));
        double between = processor_seconds();
        for (size_t k = 0; k < RAYS; k++)
            embree_distances[k] = cast_in_embree(&forest, &rays[k]);
        theirs = fmin(theirs, processor_seconds() - between);
        ours = fmin(ours, between - start);
        if (lap == 0)
            first = ours;
    }

    double agreeing = 0;
    for (size_t k = 0; k < RAYS; k++)
        agreeing += fabs(hits[k].distance - embree_distances[k]) < AGREEING_METRES;
    printf("Rays a second, best of %d: Terrella %.0f, Embree %.0f, which is %.1f times as many.\n",
           LAPS, RAYS / ours, RAYS / theirs, ours / theirs);
    printf("Terrella's first sweep: %.0f. They agree to %g m on %.1f%% of the rays.\n",
           RAYS / first, AGREEING_METRES, 100 * agreeing / RAYS);
    rtcReleaseScene(forest.all);
    rtcReleaseScene(forest.tree);
    rtcReleaseDevice(forest.device);
    trl_collider_free(forest.ground);
    trl_world_destroy(world);
    return 0;
}
