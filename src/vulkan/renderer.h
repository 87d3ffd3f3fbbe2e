/* What a renderer holds. Only the files of this folder include it: a part is told what it needs
 * through its arguments. */
#ifndef VULKAN_RENDERER_H
#define VULKAN_RENDERER_H

#include "vulkan/picture/picture.h"
#include "vulkan/props/props.h"
#include "vulkan/raster/raster.h"

/* A frame from its request until it has been received. */
typedef struct frame_in_flight {
    trl_frame frame;
    trl_draw draw;
    trl_camera observer, previous, preload; /* copies of those that the two point at */
    /* What is being drawn of the picture, which is the observer's if there is one. Zeros: all. */
    trl_rectangle area;
    trl_picture figures;         /* and in the end its pixels */
    uint64_t serial;             /* of its submission; 0 until it is all recorded */
    allocation counters, pixels; /* in host memory */
    pass_timer timer;
} frame_in_flight;

typedef struct flights {
    frame_in_flight slots[TRL_FRAMES_IN_FLIGHT];
    frame_in_flight *now; /* the last that was begun */
    uint64_t submitted, received;
    trl_camera last_camera; /* of the last frame that was all recorded */
    bool last_is_whole;     /* that is the last that was begun, and it was not dropped */
} flights;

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
    bool chunks_lost; /* the view's cache has some that are neither queued nor in the pool */
    flights flights;
    embedding embedding;

    /* The frame that is being made. */
    shot shot;
    recorder recorder;
    gpu_buffer constants; /* gpu_frame */

    /* The parts. */
    models models;
    ground ground;
    props props;
    raster raster;
    picture picture;
    struct effects *effects; /* the rest, which only frame.c knows */
};

/* ---- flight.c: a frame is read, begun as far as its shadow maps, ended, and then finished ---- */

/* Checks a request, and copies it into `f`. */
trl_status flight_read(const trl_renderer *r, frame_in_flight *f, const trl_frame *frame,
                       const trl_draw *draw, trl_error *error);

/* `embedded` is NULL on the renderer's own device. If either fails, the frame is dropped. */
trl_status flight_begin(trl_renderer *r, frame_in_flight *f, const trl_recording *embedded,
                        trl_error *error);
trl_status flight_end(trl_renderer *r, trl_error *error);

/* Waits for it, unless it is a host's, and completes its figures. */
trl_status flight_finish(trl_renderer *r, frame_in_flight *f, bool *overflowed, trl_error *error);

/* The last frame will not run, so nothing is assumed of what the GPU holds. */
void flight_drop(trl_renderer *r);

/* ---- budget.c ---- */

/* Updates the view and fits the frame's memory. It leaves a submission open. */
trl_status plan_within_budget(trl_renderer *r, trl_error *error);

/* Makes the view if there is none, which waits for the coarsest chunks; and else empties it. */
trl_status resize_pool(trl_renderer *r, uint64_t slots, trl_error *error);

/* The queued chunks and the images' layouts are known to have run, or are to be done again. */
void keep_submitted_work(trl_renderer *r);
void redo_submitted_work(trl_renderer *r);

/* ---- frame.c, in the order that they are called ---- */

trl_status frame_register_parts(trl_renderer *r, trl_error *error);
void frame_make_shot(trl_renderer *r, const trl_recording *embedded);

/* What the frame needs whatever is in view. */
trl_status frame_need(trl_renderer *r, trl_error *error);

/* After each update of the view. */
void frame_follow_view(trl_renderer *r);

/* What it needs for what is in view. If that does not fit, the second asks again for the least. */
trl_status frame_need_lists(trl_renderer *r, trl_error *error);
trl_status frame_need_less(trl_renderer *r, trl_error *error);

/* Realizes the queued chunks in a submission of their own, ahead of the rest. */
trl_status frame_submit_new_chunks(trl_renderer *r, trl_error *error);

trl_status frame_record_geometry(trl_renderer *r, trl_error *error);
trl_status frame_submit_shading(trl_renderer *r, trl_error *error);

/* After gpu_close, which frees the parts' device memory. */
void frame_release_parts(trl_renderer *r);

#endif
