/* Cutting a settled frame into tiles, and joining their pictures. A tile that is too large is
 * halved, and both halves are drawn before anything else, so that most of what one tile loads is
 * still in the cache for the next. budget.c says when to halve. */
#include "vulkan/renderer.h"

/* In pixels. Even one ray passes many chunks, so a smaller tile would need hardly fewer. */
#define SMALLEST_SIDE 16u
/* Cuts fall between the blocks that shaders work in. */
#define BLOCK_PIXELS 8u

static const trl_camera *drawing_camera(const frame_in_flight *f) {
    return f->draw.observer ? f->draw.observer : &f->frame.camera;
}

void tiles_reset(trl_renderer *r, frame_in_flight *f) {
    const trl_camera *camera = drawing_camera(f);
    r->tiles = (tiling){.allowed = f->frame.settle && !f->draw.for_cuda,
                        .whole = f->area,
                        .preload = f->frame.preload};
    if (!f->area.width)
        r->tiles.whole = (trl_rectangle){.width = camera->width, .height = camera->height};
    host_free(world_host(r->world), f->joined);
    f->joined = NULL;
    f->is_joined = false;
}

static trl_rectangle present_tile(const trl_renderer *r) {
    return r->tiles.started ? r->flights.now->area : r->tiles.whole;
}

bool tiles_can_halve(const trl_renderer *r) {
    if (!r->tiles.allowed)
        return false;
    trl_rectangle tile = present_tile(r);
    return MAX(tile.width, tile.height) > SMALLEST_SIDE;
}

/* An observer sees all that the frame's camera selects, whichever tile of its picture is drawn. */
static void take_tile(trl_renderer *r, trl_rectangle tile) {
    frame_in_flight *f = r->flights.now;
    f->area = tile;
    if (!f->draw.observer)
        f->frame.window = tile;
    /* Before the last tile, it would evict what the rest need. */
    f->frame.preload = r->tiles.waiting_count ? NULL : r->tiles.preload;
}

void tiles_sketch_smallest(trl_renderer *r) {
    frame_in_flight *f = r->flights.now;
    trl_rectangle area = f->area;
    f->area = present_tile(r);
    f->area.width = MIN(f->area.width, SMALLEST_SIDE);
    f->area.height = MIN(f->area.height, SMALLEST_SIDE);
    frame_make_shot(r, NULL);
    f->area = area;
}

/* As if through a pinhole, which is near enough to order tiles by. */
static double off_horizon(const trl_renderer *r, trl_rectangle tile) {
    const trl_camera *c = drawing_camera(r->flights.now);
    basis axes = basis_of_quaternion(c->rotation);
    vector ray = {(tile.x + tile.width / 2.0 - c->cx) / c->fx,
                  (tile.y + tile.height / 2.0 - c->cy) / c->fy, 1};
    return fabs(dot(from_basis(&axes, normalised(ray)), r->own.shot.up));
}

static uint32_t first_half(uint32_t side) {
    return side / 2 / BLOCK_PIXELS * BLOCK_PIXELS;
}

/* Tiles on the horizon need the most, so they go first, and a refusal comes before much is drawn.
 */
void tiles_halve(trl_renderer *r) {
    tiling *t = &r->tiles;
    trl_rectangle first = present_tile(r);
    trl_rectangle second = first;
    if (first.width > first.height) {
        first.width = first_half(first.width);
        second.x += first.width;
        second.width -= first.width;
    } else {
        first.height = first_half(first.height);
        second.y += first.height;
        second.height -= first.height;
    }
    bool in_order = off_horizon(r, first) <= off_horizon(r, second);
    t->waiting[t->waiting_count] = in_order ? second : first;
    t->waiting_count++;
    t->started = true;
    take_tile(r, in_order ? first : second);
    frame_make_shot(r, NULL);
}

bool tiles_take_next(trl_renderer *r) {
    tiling *t = &r->tiles;
    if (!t->waiting_count)
        return false;
    t->waiting_count--;
    take_tile(r, t->waiting[t->waiting_count]);
    return true;
}

static void add_figures(trl_picture *sum, const trl_picture *tile) {
    sum->tiles++;
    sum->settled &= tile->settled;
    sum->preloaded = tile->preloaded;
    sum->deepest_level = MAX(sum->deepest_level, tile->deepest_level);
    sum->instances_resident = MAX(sum->instances_resident, tile->instances_resident);
    sum->gpu_memory_bytes = MAX(sum->gpu_memory_bytes, tile->gpu_memory_bytes);
    sum->chunks += tile->chunks;
    sum->draw_calls += tile->draw_calls;
    sum->chunks_realized += tile->chunks_realized;
    sum->samples_realized += tile->samples_realized;
    sum->octaves_realized += tile->octaves_realized;
    sum->triangles += tile->triangles;
    sum->instances_tested += tile->instances_tested;
    sum->instances_drawn += tile->instances_drawn;
    sum->uploaded_bytes += tile->uploaded_bytes;
    sum->plan_ms += tile->plan_ms;
    sum->record_ms += tile->record_ms;
    sum->gpu_ms += tile->gpu_ms;
    for (size_t k = 0; k < COUNT_OF(sum->pass_ms); k++)
        sum->pass_ms[k] += tile->pass_ms[k];
}

static trl_status begin_picture(trl_renderer *r, trl_error *error) {
    frame_in_flight *f = r->flights.now;
    tiling *t = &r->tiles;
    t->picture = f->figures;
    t->picture.width = t->whole.width;
    t->picture.height = t->whole.height;
    size_t pixel_bytes = outputs_pixel_bytes(&r->own.shot);
    if (!pixel_bytes)
        return TRL_OK;
    f->joined = host_resize(world_host(r->world), NULL, (size_t)t->whole.width * t->whole.height,
                            pixel_bytes);
    return f->joined ? TRL_OK : FAIL_MEMORY(error);
}

trl_status tiles_join(trl_renderer *r, trl_error *error) {
    frame_in_flight *f = r->flights.now;
    tiling *t = &r->tiles;
    if (t->picture.tiles)
        add_figures(&t->picture, &f->figures);
    else
        TRY(begin_picture(r, error));
    outputs_paste(&r->own.shot, &f->figures, f->area.x - t->whole.x, f->area.y - t->whole.y,
                  f->joined, &t->picture);
    if (t->waiting_count)
        return TRL_OK;
    f->figures = t->picture;
    f->is_joined = true;
    r->flights.last_camera = frame_window(&(trl_frame){.window = t->whole}, drawing_camera(f));
    return TRL_OK;
}
