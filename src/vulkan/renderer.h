/* What a renderer holds. Only the files of this folder include it: a part is told what it needs
 * through its arguments. */
#ifndef VULKAN_RENDERER_H
#define VULKAN_RENDERER_H

#include "vulkan/passes.h"

/* A driver's watchdog may reset a GPU that spends two seconds on one submission, so each has only
 * so many samples of a frame, and only so many pixels. */
#define SAMPLES_PER_SUBMISSION 4u
#define PIXELS_PER_SUBMISSION 10000000u

/* A frame from its request until it has been received. */
typedef struct frame_in_flight {
    trl_frame frame;
    trl_draw draw;
    trl_camera observer, previous, preload; /* copies of those that the two point at */
    /* What is being drawn of the picture, which is the observer's if there is one. Zeros: all. */
    trl_rectangle area;
    VkExtent2D enlarged;         /* as in a shot. The cameras above have then been halved */
    trl_picture figures;         /* and in the end its pixels */
    uint64_t serial;             /* of its submission; 0 until it is all recorded */
    allocation counters, pixels; /* in host memory */
    pass_timer timer;
    workspace *drawn_in;
    uint64_t moves_seen;        /* as in the shot */
    uint32_t caster_halvings;   /* of its shadows' detail, for lack of memory */
    bool without_spare_scatter; /* for the same reason; see view_allow_spare_scatter */
    uint8_t *joined;            /* the pixels of all its tiles, if it has any */
    bool is_joined;             /* it was drawn in tiles, and `figures` is the whole picture */
} frame_in_flight;

typedef struct flights {
    frame_in_flight slots[TRL_FRAMES_IN_FLIGHT];
    frame_in_flight *now; /* the last that was begun */
    uint64_t submitted, received;
    uint64_t moves_seen;    /* by the frames so far, of the world's */
    double last_time;       /* of the draw of the last frame */
    trl_camera last_camera; /* of the last frame that was all recorded */
    bool last_is_whole;     /* that is the last that was begun, and it was not dropped */
} flights;

/* The frames of trl_renderer_render_many. */
typedef struct camera_group {
    ARRAY(frame_in_flight) frames; /* all that have ever been used */
    uint32_t cameras;              /* of the call that is under way, or 0 */
    ARRAY(struct side_workspace *) workspaces;
    bool told_of_turns; /* the log has heard why they were not drawn side by side */
} camera_group;

/* Halving a side of TRL_MAX_IMAGE_SIDE comes to the smallest in fewer than 16 steps. */
#define MOST_WAITING_TILES 32

/* The tiles of the last frame that was begun. All zeros on a host's device. */
typedef struct tiling {
    bool allowed, started;
    trl_rectangle whole;
    trl_rectangle waiting[MOST_WAITING_TILES]; /* the last is next */
    uint32_t waiting_count;
    uint32_t slots;            /* a tile that needs more, or leaves room for fewer, is halved */
    const trl_camera *preload; /* the frame's */
    trl_picture picture;       /* of the tiles so far */
} tiling;

/* What trl_renderer_capture last gave. */
typedef struct captured_picture {
    trl_picture picture;
    ARRAY(uint8_t) memory; /* of its outputs */
} captured_picture;

/* What a host has told the renderer, and is told. */
typedef struct embedding {
    trl_recording recording;
    trl_recorded recorded;
    trl_shadow_maps shadow_maps;
    trl_picture finished;
} embedding;

struct trl_renderer {
    trl_world *world;
    trl_view *view;
    trl_renderer_desc desc;
    gpu gpu;
    bool device_lost;
    /* The view's cache has chunks that the pool would lack if the frame were dropped, even with its
     * queue run again. */
    bool pool_in_doubt;
    uint32_t slots_of_still; /* that the last frame needed, if the pool was sized for it alone */
    uint32_t slots_ordered;  /* of a larger pool that is on its way, or 0 */
    bool warned_of_casters;
    flights flights;
    camera_group group;
    tiling tiles;
    captured_picture captured;
    embedding embedding;
    caches caches;
    workspace own;
};

/* ---- flight.c: a frame is read, begun as far as its shadow maps, ended, and then finished ---- */

/* Checks a request, and copies it into `f`. */
trl_status flight_read(trl_renderer *r, frame_in_flight *f, const trl_frame *frame,
                       const trl_draw *draw, trl_error *error);

/* `embedded` is NULL on the renderer's own device. If either fails, the frame is dropped. */
trl_status flight_begin(trl_renderer *r, frame_in_flight *f, const trl_recording *embedded,
                        trl_error *error);
trl_status flight_end(trl_renderer *r, trl_error *error);

/* What the figures start as, and what they learn once the shot is planned. */
void flight_clear_figures(const trl_renderer *r, frame_in_flight *f);
void flight_note_shot(const workspace *w);

/* Waits for it, unless it is a host's, and completes its figures. */
trl_status flight_finish(trl_renderer *r, frame_in_flight *f, bool *overflowed, trl_error *error);

/* As a frame begins. Only then is it sure that a host did not drop the last. */
void flight_keep_last(trl_renderer *r);

/* The last frame will not run, so nothing is assumed of what the GPU holds. */
void flight_drop(trl_renderer *r);

/* Frees what the frame holds. The GPU must have finished with it. */
void flight_free(trl_renderer *r, frame_in_flight *f);

/* ---- submit.c: on the renderer's own device ---- */

/* Fails unless it has one, and no frame is waiting to be received. */
trl_status check_can_render(const trl_renderer *r, trl_error *error);

/* Begins and ends a frame that has been read. If it needs tiles, this waits for them all. */
trl_status flight_launch(trl_renderer *r, frame_in_flight *f, trl_error *error);

/* Waits for its picture. One that must settle and overflowed is drawn again. */
trl_status flight_land(trl_renderer *r, frame_in_flight *f, trl_error *error);

/* ---- group.c ---- */

/* The GPU must be idle. */
void group_free(trl_renderer *r);

/* ---- side_by_side.c ---- */

/* How many of these frames, from the first, could be drawn side by side; at least 1. */
size_t side_by_side_count(const trl_renderer *r, const frame_in_flight *frames, size_t count);

/* Submits them, to be landed. If it fails they are dropped, and may yet be drawn in turn. */
trl_status side_by_side_launch(trl_renderer *r, frame_in_flight *frames, size_t count,
                               trl_error *error);

/* Frees the last workspaces until the rest hold at most so many bytes. The GPU must be idle. */
void side_by_side_trim(trl_renderer *r, uint64_t bytes);
uint64_t side_by_side_most_bytes(const trl_renderer *r);

/* ---- budget.c ---- */

/* Updates the view and fits the frame's memory. It leaves a submission open. If the frame is too
 * large it starts the tiles, and the shot is then of one of them. */
trl_status plan_within_budget(trl_renderer *r, trl_error *error);

/* Updates the view for all these frames, of which the shot is the first's, and fits the memory of
 * the caches. It fails if they cannot all be held at once. */
trl_status plan_for_many(trl_renderer *r, const trl_frame *const *frames, size_t count,
                         trl_error *error);

/* The queued chunks and the images' layouts are known to have run, or are to be done again. */
void keep_submitted_work(trl_renderer *r);
void redo_submitted_work(trl_renderer *r);

/* ---- pool_size.c: its sums are of the needs that have been stated so far ---- */

#define FEWEST_SLOTS 256u
#define SIBLINGS 4u /* slots come and go in fours */

/* The bytes that the shot may take, those that it needs for all but the pool's slots, and the
 * difference. */
uint64_t memory_limit(const trl_renderer *r);
uint64_t bytes_beside_slots(const trl_renderer *r);
uint64_t bytes_for_slots(const trl_renderer *r);

/* The second leaves room for the lists and instances that are likely to come. */
uint32_t slots_that_fit(const trl_renderer *r);
uint32_t slots_that_leave_room(const trl_renderer *r);
uint32_t typical_slots(const trl_frame *frame, uint64_t pixels);

/* The next update starts from an empty cache. */
void empty_pool(trl_renderer *r);

/* Makes the view if there is none, which waits for the coarsest chunks; and else empties it. */
trl_status resize_pool(trl_renderer *r, uint64_t slots, trl_error *error);

/* The same, but the chunks are kept if they can be copied. */
trl_status enlarge_pool(trl_renderer *r, uint64_t slots, trl_error *error);
bool pool_can_be_copied(const trl_renderer *r, uint64_t slots);

/* For a pool that can be copied: a later call does that, once a worker has made the memory. */
trl_status enlarge_pool_soon(trl_renderer *r, uint64_t slots, trl_error *error);

/* ---- refusal.c ---- */

/* What is known of a shot that did not fit. */
typedef struct shortage {
    size_t slots;   /* that it needs at least; 0 if it loaded nothing, or need not settle */
    bool is_listed; /* the needs of its lists and instances have been stated */
} shortage;

/* Always fails, and leaves the shot of no further use. */
trl_status refuse_frame(trl_renderer *r, shortage lack, trl_error *error);

/* ---- tiles.c ---- */

/* Before a whole frame is begun on the renderer's own device. */
void tiles_reset(trl_renderer *r, frame_in_flight *f);

/* A smaller tile selects less ground. */
static inline bool tiles_divide_ground(const trl_renderer *r) {
    return r->tiles.allowed && !r->own.shot.draw->observer;
}

/* Makes the shot one half of what it was, and leaves the other waiting. */
bool tiles_can_halve(const trl_renderer *r);
void tiles_halve(trl_renderer *r);

/* Makes a shot of the smallest tile's size, only to learn its needs. */
void tiles_sketch_smallest(trl_renderer *r);

/* Adds a finished tile to the picture. After the last, the frame's figures are that picture. */
trl_status tiles_join(trl_renderer *r, trl_error *error);

/* Makes the frame the next tile, to be begun. False if none is waiting. */
bool tiles_take_next(trl_renderer *r);

/* ---- frame.c, in the order that they are called ---- */

/* For any workspace. The second is for after each update of the view. */
void workspace_make_shot(trl_renderer *r, workspace *w, frame_in_flight *f,
                         const trl_recording *embedded);
void workspace_follow_view(workspace *w, const trl_view *view, size_t camera);

void frame_make_shot(trl_renderer *r, const trl_recording *embedded);

/* What it needs for what is in view. If that does not fit, the second asks again for the least. */
trl_status frame_need_lists(trl_renderer *r, trl_error *error);
trl_status frame_need_less(trl_renderer *r, trl_error *error);

/* Realizes the queued chunks in a submission of their own, ahead of the rest. */
trl_status frame_submit_new_chunks(trl_renderer *r, trl_error *error);

trl_status frame_record_geometry(trl_renderer *r, trl_error *error);
trl_status frame_submit_shading(trl_renderer *r, trl_error *error);

#endif
