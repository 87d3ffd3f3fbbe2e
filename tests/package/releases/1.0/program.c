/* A program of release 1.0. It prints only what later releases promise to keep: not colours, times
 * or the choice of chunks. expected.txt is what it printed with the libraries of 1.0. */
#include "headers.inc"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GUARD_SIZE 512
#define GUARD_BYTE 0xa5
#define MOST_BLOCKS 64
#define GRID_SIDE 16
#define WIDTH 24
#define HEIGHT 16

static trl_error *error;

#define OK(call) check((call) == TRL_OK, #call)

static void check(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "%s failed: %s\n", what, error ? error->message : "");
    exit(EXIT_FAILURE);
}

/* Guard bytes follow every struct that the library is given. One that writes past the size that 1.0
 * knew spoils them, and one that reads past it finds nonsense. */
static struct {
    unsigned char *start;
    size_t size;
    const char *type;
} blocks[MOST_BLOCKS];
static size_t block_count;

static void *guarded(size_t size, const char *type) {
    unsigned char *start = calloc(1, size + GUARD_SIZE);
    check(start && block_count < MOST_BLOCKS, "allocating");
    memset(start + size, GUARD_BYTE, GUARD_SIZE);
    blocks[block_count].start = start;
    blocks[block_count].size = size;
    blocks[block_count].type = type;
    block_count++;
    return start;
}

static void *guarded_desc(size_t size, const char *type) {
    size_t *struct_size = guarded(size, type);
    *struct_size = size;
    return struct_size;
}

#define NEW(type, count) ((type *)guarded(sizeof(type) * (count), #type))
#define DESC(type) ((type *)guarded_desc(sizeof(type), #type))

static void check_guards(void) {
    for (size_t b = 0; b < block_count; b++) {
        for (size_t k = 0; k < GUARD_SIZE; k++)
            if (blocks[b].start[blocks[b].size + k] != GUARD_BYTE) {
                printf("the guard after a %s is spoiled\n", blocks[b].type);
                break;
            }
        free(blocks[b].start);
    }
}

static void print_vector(const char *name, const double v[3], int digits) {
    printf(" %s", name);
    for (int k = 0; k < 3; k++)
        printf(" %.*f", digits, fabs(v[k]) < 1e-6 ? 0 : v[k]);
}

static void print_ground(const trl_world *world, const double (*at)[2], size_t count) {
    double *heights = NEW(double, count);
    trl_ground *ground = NEW(trl_ground, count);
    OK(trl_world_heights(world, count, at, heights, error));
    OK(trl_world_ground(world, count, at, ground, error));
    for (size_t k = 0; k < count; k++) {
        printf("ground %.6f %.6f slope %.3f hole %d", heights[k], ground[k].height, ground[k].slope,
               ground[k].hole);
        print_vector("normal", ground[k].normal, 4);
        putchar('\n');
    }
}

typedef struct census {
    size_t count;
    uint64_t hash;
} census;

static bool note_instance(void *user, const trl_instance *instance) {
    census *seen = user;
    if (seen->count < 2) {
        printf("instance %" PRIu64 " of layer %u", instance->id, instance->layer);
        print_vector("at", instance->transform.position, 4);
        printf(" axis %.4f\n", instance->transform.axes[0][0]);
    }
    seen->count++;
    seen->hash = seen->hash * 1000003 + instance->id + instance->layer;
    return true;
}

static void print_instances(const trl_world *world, const double at[2], double within) {
    census seen = {0};
    OK(trl_world_instances(world, at, within, note_instance, &seen, error));
    printf("%zu instances, hash %" PRIx64 "\n", seen.count, seen.hash);
}

/* ---- A world of the program's own ---- */

static trl_status read_slope(void *user, const trl_window *window, void *cells,
                             trl_error *failure) {
    (void)user;
    (void)failure;
    float *heights = cells;
    for (uint32_t y = 0; y < window->height; y++)
        for (uint32_t x = 0; x < window->width; x++)
            heights[y * window->width + x] = (float)(2 * (window->x + x) + window->y + y);
    return TRL_OK;
}

static trl_world *make_world(void) {
    trl_source *source = DESC(trl_source);
    source->name = "slope";
    source->width = GRID_SIDE;
    source->height = GRID_SIDE;
    source->read = read_slope;
    source->origin[0] = -160;
    source->origin[1] = 160;
    source->step[0] = 20;
    source->step[1] = -20;
    source->offset = 5;

    trl_world_desc *desc = DESC(trl_world_desc);
    desc->host = DESC(trl_host);
    desc->elevation = source;
    desc->elevation_count = 1;
    desc->seed = 7;
    desc->threads = 2;
    trl_world *world;
    OK(trl_world_create(desc, &world, error));
    return world;
}

static void set_environment(trl_world *world) {
    trl_environment *given = DESC(trl_environment);
    trl_environment_default(given);
    printf("default: size %zu shadows %d ocean %d atmosphere %d\n", given->struct_size,
           given->shadows, given->ocean, given->atmosphere);
    given->shadows = false;
    given->sea_level = -3;
    given->ozone[2] = 1e-6;
    OK(trl_world_set_environment(world, given, error));

    trl_environment *kept = DESC(trl_environment);
    trl_world_get_environment(world, kept);
    printf("environment: size %zu shadows %d sea %g ozone %g\n", kept->struct_size, kept->shadows,
           kept->sea_level, kept->ozone[2]);
    given->wave_height = -1;
    trl_status status = trl_world_set_environment(world, given, error);
    printf("bad environment: %d %d\n", status, error->status);
}

static void add_edits(trl_world *world) {
    static const double places[][2] = {{0, 0}, {60, 0}, {33, 0}, {-90, 71}};
    trl_edit_desc *desc = DESC(trl_edit_desc);
    trl_edit *edit = NEW(trl_edit, 1);
    desc->points = &places[0];
    desc->point_count = 1;
    desc->radius = 30;
    desc->height = 25;
    desc->blend = 8;
    OK(trl_world_add_edit(world, desc, NULL, error));
    desc->action = TRL_EDIT_HOLE;
    desc->points = &places[1];
    desc->radius = 5;
    OK(trl_world_add_edit(world, desc, edit, error));
    print_ground(world, places, 4);
    OK(trl_world_remove_edit(world, *edit, error));
    print_ground(world, &places[1], 1);
    printf("stale edit: %d\n", trl_world_remove_edit(world, *edit, error));
}

static trl_model add_pyramid(trl_world *world) {
    static const float corners[][3] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {0, 0, 1}};
    static const uint32_t indices[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
    trl_mesh_desc *mesh = DESC(trl_mesh_desc);
    mesh->positions = corners;
    mesh->vertex_count = 5;
    mesh->indices = indices;
    mesh->index_count = 12;
    trl_part_desc *part = DESC(trl_part_desc);
    part->mesh = mesh;
    part->material = trl_material_default();
    trl_model_desc *desc = DESC(trl_model_desc);
    desc->parts = part;
    desc->part_count = 1;
    trl_model *model = NEW(trl_model, 1);
    OK(trl_world_add_model(world, desc, model, error));
    return *model;
}

static void add_props(trl_world *world) {
    trl_model pyramid = add_pyramid(world);
    trl_transform *transforms = NEW(trl_transform, 2);
    transforms[0] = trl_transform_from_place(trl_world_body(world), (double[]){-9, 3}, 25, 0, 5);
    transforms[1] = trl_transform_from_place(trl_world_body(world), (double[]){8, -2}, 25, 30, 6);
    trl_layer layer;
    OK(trl_world_add_props(world, pyramid, 0, &layer, error));
    OK(trl_world_add_instances(world, layer, 2, transforms, NULL, error));

    trl_scatter_desc *scatter = DESC(trl_scatter_desc);
    scatter->models = &pyramid;
    scatter->model_count = 1;
    scatter->per_km2 = 3000;
    scatter->scale[0] = 0.5;
    scatter->scale[1] = 2;
    scatter->cull_distance = 200;
    OK(trl_world_add_scatter(world, scatter, &layer, error));
    print_instances(world, (double[]){0, 0}, 100);
    print_instances(world, (double[]){80, 80}, 40);

    trl_builtin_desc *rock = DESC(trl_builtin_desc);
    rock->name = "rock";
    rock->lod_levels = 1;
    rock->impostor_distance = INFINITY;
    trl_model *model = NEW(trl_model, 1);
    OK(trl_world_add_builtin_model(world, rock, model, error));
    OK(trl_world_remove_model(world, *model, error));
}

static void cast_rays(const trl_world *world) {
    trl_ray *rays = NEW(trl_ray, 3);
    rays[0] = (trl_ray){{9, -2, 90}, {0, 0, -2}, 0};
    rays[1] = (trl_ray){{0, 10, 45}, {0, 1, -4}, 0};
    rays[2] = (trl_ray){{0, 0, 90}, {0, 0, -1}, 10};
    trl_hit *hits = NEW(trl_hit, 3);
    OK(trl_world_raycast(world, 3, rays, TRL_RAY_PROPS, hits, error));
    for (const trl_hit *hit = hits; hit < hits + 3; hit++) {
        printf("hit %d layer %u id %" PRIu64 " after %.2f", hit->kind, hit->layer, hit->id,
               hit->distance);
        print_vector("at", hit->position, 2);
        print_vector("normal", hit->normal, 2);
        putchar('\n');
    }
    static const double from[][3] = {{-20, 3, 26}, {-20, 3, 40}};
    static const double to[][3] = {{-1, 3, 26}, {-1, 3, 40}};
    bool *clear = NEW(bool, 2);
    OK(trl_world_line_of_sight(world, 2, from, to, TRL_RAY_PROPS, clear, error));
    printf("clear %d %d\n", clear[0], clear[1]);

    trl_collider *collider;
    OK(trl_world_collider(world, (double[]){-70, 50}, 4, 2, &collider, error));
    printf("collider %u %zu %zu corner %.3f", collider->side, collider->vertex_count,
           collider->index_count, collider->vertices[0][2]);
    print_vector("origin", collider->origin, 3);
    putchar('\n');
    trl_collider_free(collider);
}

/* It looks down on the two listed pyramids, and sees only the ground that was levelled. */
static const trl_frame *make_frame(const trl_world *world) {
    trl_frame *frame = DESC(trl_frame);
    trl_camera_lens(&frame->camera, WIDTH, HEIGHT, 30);
    trl_camera_place(&frame->camera, trl_world_body(world), (double[]){0, 0}, 65, 0, -90, 0);
    frame->settle = true;
    return frame;
}

static void print_plan(trl_world *world, const trl_frame *frame) {
    trl_view_desc *desc = DESC(trl_view_desc);
    desc->chunk_slots = 2048;
    trl_view *view;
    OK(trl_view_create(world, desc, &view, error));
    const trl_plan *plan;
    do
        OK(trl_view_update(view, frame, &plan, error));
    while (!plan->settled);

    /* Arrays whose elements had grown would fail these. */
    bool are_sound = plan->chunk_count > 1 && plan->chunks_needed >= plan->chunk_count;
    for (const trl_plan_chunk *c = plan->chunks; c < plan->chunks + plan->chunk_count; c++)
        are_sound &= c->morph >= 0 && c->morph <= 1 && c->parent_slot < desc->chunk_slots &&
                     c->chunk.res == TRL_CHUNK_RES && c->skirt_depth >= 0;
    printf("plan: sound %d coarsening %g\n", are_sound, plan->coarsening);
    for (const trl_plan_cluster *c = plan->clusters; c < plan->clusters + plan->cluster_count;
         c++) {
        check(c->layer < 2, "reading a cluster");
        for (size_t k = 0; k < c->cluster.instance_count && c->layer == 0; k++)
            printf("planned instance %" PRIu64 " of %u indices, %.1f high\n",
                   c->id_base + c->ids[k], (unsigned)c->cluster.index_count,
                   c->cluster.instances[k].m[2][2]);
    }
    trl_view_destroy(view);
}

static void print_picture(trl_world *world, const trl_frame *frame) {
    size_t count;
    OK(trl_list_gpus(NEW(trl_gpu_info, 1), 1, &count, error));
    trl_renderer *renderer;
    OK(trl_renderer_create(world, DESC(trl_renderer_desc), &renderer, error));
    trl_draw *draw = DESC(trl_draw);
    draw->outputs = TRL_OUTPUT_DEPTH | TRL_OUTPUT_IDS;
    const trl_picture *p;
    OK(trl_renderer_render(renderer, frame, draw, &p, error));
    printf("picture %ux%u settled %d colour %d resident %d\n", p->width, p->height, p->settled,
           p->colour != NULL, p->instances_resident >= 2);
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            const uint32_t *ids = &p->ids[3 * (y * WIDTH + x)];
            putchar(ids[0] == TRL_ID_FIRST_LAYER ? '0' + (int)ids[1]
                    : ids[0] == TRL_ID_GROUND    ? '.'
                                                 : '?');
        }
        printf(" depth %.1f %.1f\n", p->depth[y * WIDTH + 5], p->depth[y * WIDTH + 17]);
    }
    trl_renderer_destroy(renderer);
}

/* ---- Files ---- */

static void write_text(const char *file, const char *text) {
    OK(trl_write_file(file, text, strlen(text), error));
}

static void read_path(const trl_world *world) {
    write_text("path.csv", "lat,lon,alt,heading,pitch\n45,-96,9000,10,-20\n46,-95,8000,30,-40\n");
    trl_table_desc *table_desc = DESC(trl_table_desc);
    table_desc->file = "path.csv";
    table_desc->kind = TRL_TABLE_PATH;
    trl_table *table;
    const trl_row *row;
    OK(trl_table_open(table_desc, &table, error));
    OK(trl_table_next(table, &row, error));
    printf("row %zu: %g %g %g %g %g\n", row->line, row->at[0], row->at[1], row->alt, row->heading,
           row->pitch);
    trl_table_close(table);

    trl_path_desc *desc = DESC(trl_path_desc);
    desc->file = "path.csv";
    trl_path *path;
    OK(trl_path_open(world, desc, &path, error));
    trl_frame *frame = DESC(trl_frame);
    OK(trl_path_frame(path, 1, frame, NULL, error));
    printf("path of %zu", trl_path_frames(path));
    print_vector("ends at", frame->camera.position, 3);
    putchar('\n');
    trl_path_close(path);
}

static void open_scene(void) {
    static const double places[][2] = {{45.5, -96.3}, {-12, 130}};
    trl_scene_desc *desc = DESC(trl_scene_desc);
    desc->name = "earthlike";
    desc->threads = 2;
    desc->without_props = true;
    trl_scene *scene;
    OK(trl_scene_open(desc, &scene, error));
    const trl_world *world = trl_scene_world(scene);
    printf("scene of radius %.0f\n", trl_world_body(world)->radius);
    print_ground(world, places, 2);
    trl_camera *camera = NEW(trl_camera, 1);
    trl_camera_lens(camera, WIDTH, HEIGHT, 45);
    OK(trl_scene_place_camera(scene, camera, error));
    printf("camera %ux%u focal length %.4f\n", camera->width, camera->height, camera->fy);
    read_path(world);
    trl_scene_close(scene);
}

static void open_raster(void) {
    write_text("grid.asc",
               "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 5\n1 2 3\n4 5 6\n");
    static const trl_body flat = {0};
    trl_raster_desc *desc = DESC(trl_raster_desc);
    desc->file = "grid.asc";
    desc->body = &flat;
    desc->unit = "ft";
    trl_source *source = DESC(trl_source);
    OK(trl_raster_open(desc, source, error));
    printf("raster %ux%u in a source of %zu\n", source->width, source->height, source->struct_size);
    trl_world_desc *world_desc = DESC(trl_world_desc);
    world_desc->elevation = source;
    world_desc->elevation_count = 1;
    trl_world *world;
    OK(trl_world_create(world_desc, &world, error));
    print_ground(world, (const double[][2]){{17.5, 25}}, 1);
    trl_world_destroy(world);
}

int main(void) {
    error = NEW(trl_error, 1);
    trl_world *world = make_world();
    set_environment(world);
    add_edits(world);
    add_props(world);
    cast_rays(world);
    const trl_frame *frame = make_frame(world);
    print_plan(world, frame);
    print_picture(world, frame);
    trl_world_destroy(world);
    open_scene();
    open_raster();
    check_guards();
    return 0;
}
