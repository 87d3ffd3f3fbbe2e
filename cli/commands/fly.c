/* terrella fly: settled frames along a path, with drawing, read-back and encoding overlapped. */
#include "commands/frame_files.h"

#include <unistd.h>

#define OVERLAP 2

typedef struct flight {
    const options *o;
    output_names patterns;
    bool streaming;
    trl_scene *scene;
    trl_path *path;
    trl_renderer *renderer;
    writers *writers;
    trl_frame frame;
    trl_draw draw;
    size_t step, total, sent, received, skipped;
    struct {
        size_t frame;
        trl_camera camera;
    } in_flight[OVERLAP];
} flight;

static trl_status receive(flight *f, trl_error *error) {
    const trl_picture *p;
    size_t slot = f->received++ % OVERLAP;
    TRY(trl_renderer_receive(f->renderer, &p, error));
    if (f->streaming) {
        fwrite(p->colour, (size_t)4 * p->width, p->height, stdout);
        TRY(finish_output(error));
    }
    console_host()->progress(console_host()->user, "frames",
                             (double)f->received / (double)(f->total - f->skipped));
    return writers_give(f->writers, f->in_flight[slot].frame, p, &f->in_flight[slot].camera, error);
}

static trl_status send(flight *f, size_t index, trl_error *error) {
    frame_files files;
    TRY(name_files(&f->patterns, index, &files, error));
    if (f->o->resume && files_exist(&files))
        return f->skipped++, TRL_OK;
    TRY(trl_path_frame(f->path, index, &f->frame, &f->draw.time, error));
    if (!f->renderer)
        TRY(open_renderer(f->o, trl_scene_world(f->scene), &f->renderer, error));
    /* The next frame loads while this one draws. If it is at fault, its own turn will say so. */
    trl_frame next = f->frame;
    bool more = index + f->step < trl_path_frames(f->path) &&
                trl_path_frame(f->path, index + f->step, &next, NULL, NULL) == TRL_OK;
    trl_frame frame = f->frame;
    frame.preload = more ? &next.camera : NULL;
    TRY(trl_renderer_submit(f->renderer, &frame, &f->draw, error));
    f->in_flight[f->sent % OVERLAP].frame = index;
    f->in_flight[f->sent++ % OVERLAP].camera = f->frame.camera;
    return f->sent - f->received == OVERLAP ? receive(f, error) : TRL_OK;
}

static trl_status fly(flight *f, trl_error *error) {
    const options *o = f->o;
    TRY(open_scene(o, FOR_PICTURES, &f->scene, error));
    const trl_world *world = trl_scene_world(f->scene);
    trl_path_desc desc = {sizeof desc, console_host(), table_file(o), given_or(o->fps, 0)};
    TRY(trl_path_open(world, &desc, &f->path, error));
    frame_from(o, f->scene, &f->frame, &f->draw);
    f->draw.outputs = outputs_wanted(&f->patterns) | (f->streaming ? TRL_OUTPUT_COLOUR : 0);
    /* The sun stands still unless the path moves it, and every shard takes it from the first row.
     */
    TRY(trl_path_frame(f->path, 0, &f->frame, NULL, error));
    bool has_sun = f->frame.sun[0] != 0 || f->frame.sun[1] != 0 || f->frame.sun[2] != 0;
    if (has_sun && !isnan(o->sun[0]))
        return usage_error(error, "the path has a sun of its own, so it takes no --sun");
    trl_default_sun(trl_world_body(world), &f->frame.camera, f->frame.sun);
    aim_sun(o, trl_world_body(world), &f->frame.camera, f->frame.sun);

    size_t first = (size_t)given_or(o->shard[0], 0), frames = trl_path_frames(f->path);
    f->step = (size_t)given_or(o->shard[1], 1);
    f->total = first < frames ? (frames - first + f->step - 1) / f->step : 0;
    TRY(writers_start(&f->patterns,
                      (unsigned)given_or(o->threads, (double)sysconf(_SC_NPROCESSORS_ONLN)),
                      &f->writers, error));
    for (size_t index = first; index < frames; index += f->step)
        TRY(send(f, index, error));
    while (f->received < f->sent)
        TRY(receive(f, error));
    console_host()->progress(console_host()->user, "frames", 1);
    return TRL_OK;
}

static trl_status run(const options *o, trl_error *error) {
    flight f = {.o = o, .streaming = o->output && strcmp(o->output, "-") == 0};
    f.patterns =
        (output_names){f.streaming ? NULL : o->output, o->depth, o->ids, o->radiance, o->stats};
    if (!o->table)
        return usage_error(error, "--path PATH.csv is needed");
    if (o->shard[0] >= o->shard[1])
        return usage_error(error, "--shard I/N needs I from 0 to N - 1");
    if (f.streaming && o->resume)
        return usage_error(error, "a stream cannot be resumed; write files, or leave out --resume");
    frame_files files;
    TRY(name_files(&f.patterns, (size_t)given_or(o->shard[0], 0), &files, error));
    make_folders(&files);
    TRY(check_picture_flags(o, &files.names, "'DIR/%05d.png'", error));
    trl_status status = fly(&f, error);
    status = writers_stop(f.writers, status, error);
    trl_renderer_destroy(f.renderer);
    trl_path_close(f.path);
    trl_scene_close(f.scene);
    return status;
}

const command fly_command = {
    "fly",
    "[SCENE] --path PATH.csv [flags] -o 'DIR/%05d.png'",
    "Draw settled frames along a path, to files or to ffmpeg",
    "printf '%s\\n' time,x,y,above,heading,pitch 0,3000,-3000,900,330,-20 1,2500,-2500,700,330,-20 "
    "|\n"
    "    terrella fly island --path - --fps 2 -o 'frames/%05d.png' --depth 'frames/%05d.tif'",
    FLAGS_SCENE | FLAGS_LENS | FLAGS_DRAW | FLAGS_GPU | FLAGS_OUTPUT | FLAGS_LAYERS | FLAGS_FLY,
    1,
    run};
