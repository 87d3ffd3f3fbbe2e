#include "commands/frame_labels.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/system.h"
#include "base/urls.h"
#include "common/console.h"
#include "common/lens.h"

#include <stdarg.h>

/* Enough for the text of a scene, and for a raster's header and first cells. */
#define SCENE_BYTES_HASHED (16 * MEBIBYTE)

#define FILES_LABELLED 3 /* a label has room for no more */

static void append(char *text, size_t room, const char *format, ...) PRINTF_LIKE(3);

static void append(char *text, size_t room, const char *format, ...) {
    size_t size = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + size, room - size, format, arguments);
    va_end(arguments);
}

#define ADD_LINE(label, format, ...) append((label)->text, LABEL_SIZE, format "\n", __VA_ARGS__)

/* A file is known by what it holds, since another machine may have it under another name. */
static void add_file(frame_label *label, const char *setting, const char *name) {
    uint64_t size;
    FILE *file = regular_file_open(name, &size);
    if (!file) {
        char bare[PATH_SIZE];
        snprintf(bare, sizeof bare, "%s", name);
        redact_urls(bare);
        ADD_LINE(label, "%s: %.*s", setting, (int)MIN(strcspn(bare, "\n"), 100), bare);
        return;
    }
    uint64_t hash = size;
    for (size_t done = 0; done < MIN(size, SCENE_BYTES_HASHED); done += BUFSIZ) {
        uint64_t words[BUFSIZ / sizeof(uint64_t)] = {0};
        hash = hash_pair(hash, fread(words, 1, sizeof words, file));
        for (size_t k = 0; k < COUNT_OF(words); k++)
            hash = hash_pair(hash, words[k]);
    }
    fclose(file);
    ADD_LINE(label, "%s: a file with the checksum %08x", setting, (uint32_t)hash);
}

static void add_number(frame_label *label, const char *name, double value, bool given) {
    if (given)
        ADD_LINE(label, "%s: %.10g", name, value);
    else
        ADD_LINE(label, "%s: the default", name);
}

/* In shares of the picture, so that another size alone is not another lens. */
static void add_lens(frame_label *label, const command_options *options, const trl_frame *frame) {
    const trl_camera *camera = &frame->camera;
    const trl_lens *lens = &frame->lens;
    if (lens->kind == TRL_LENS_PANORAMA) {
        ADD_LINE(label, "lens: %s", "a panorama");
        return;
    }
    if (lens->kind == TRL_LENS_ORTHOGRAPHIC) {
        ADD_LINE(label, "lens: orthographic, %.10g m across", ortho_width(options));
        return;
    }
    append(label->text, LABEL_SIZE, "lens: a fov of %.6g, aspect %.6g and centre %.6g,%.6g",
           fov_of(lens, camera), camera->fx / camera->fy, (camera->cx + 0.5) / camera->width,
           (camera->cy + 0.5) / camera->height);
    if (lens->kind != TRL_LENS_PINHOLE) {
        char coefficients[LENS_TEXT_SIZE];
        write_coefficients(lens, coefficients);
        append(label->text, LABEL_SIZE, " with %s %s", lens_flag(options), coefficients);
    }
    append(label->text, LABEL_SIZE, "\n");
}

frame_label flight_label(const command_options *options, const trl_scene *scene,
                         const trl_frame *frame, const trl_draw *draw) {
    frame_label label = {0};
    const trl_world *world = trl_scene_world(scene);
    const trl_body *body = trl_world_body(world);
    const trl_camera *camera = &frame->camera;
    trl_environment environment = TRL_INIT(trl_environment);
    trl_world_get_environment(world, &environment);

    add_file(&label, "scene", options->name_count > 0 ? options->names[0] : "earthlike");
    for (size_t k = 1; k < MIN(options->name_count, FILES_LABELLED); k++) {
        char setting[32];
        snprintf(setting, sizeof setting, "file %zu", k + 1);
        add_file(&label, setting, options->names[k]);
    }
    ADD_LINE(&label, "files and style: %zu, %s", MAX(options->name_count, 1),
             options->style ? options->style : "the default");
    ADD_LINE(&label, "body: of radii %.10g and %.10g m", body->radius,
             body->polar_radius > 0 ? body->polar_radius : body->radius);
    add_number(&label, "seed", options->seed, is_given(options->seed));
    ADD_LINE(&label, "size: %ux%u", camera->width, camera->height);
    add_lens(&label, options, frame);
    if (options->sensor)
        add_file(&label, "sensor", options->sensor);
    else
        ADD_LINE(&label, "sensor: %s", "none");
    add_number(&label, "samples", draw->samples, true);
    add_number(&label, "exposure", draw->exposure, draw->exposure > 0);
    add_number(&label, "pixel error", frame->pixel_error, frame->pixel_error > 0);
    ADD_LINE(&label, "shadows: %s", environment.shadows ? "on" : "off");
    bool is_exact = frame->quality == TRL_QUALITY_EXACT;
    ADD_LINE(&label, "light: %s, %u",
             is_exact             ? "exact"
             : environment.bounce ? "fast"
                                  : "plain",
             frame->paths);
    ADD_LINE(&label, "quality: %s", options->quality ? options->quality : "fast");
    ADD_LINE(&label, "atmosphere: %s", environment.atmosphere ? "on" : "off");
    return label;
}

frame_label label_of_frame(const frame_label *flight, const trl_frame *frame, double time) {
    frame_label label = *flight;
    const double *position = frame->camera.position;
    const double *rotation = frame->camera.rotation;
    ADD_LINE(&label, "pose on the path: %.3f,%.3f,%.3f,%.6f,%.6f,%.6f,%.6f", position[0],
             position[1], position[2], rotation[0], rotation[1], rotation[2], rotation[3]);
    ADD_LINE(&label, "time on the path: %.6f s", time);
    ADD_LINE(&label, "sun: %.5g,%.5g,%.5g", frame->sun[0], frame->sun[1], frame->sun[2]);
    return label;
}

void label_files(const output_names *names, const frame_label *label) {
    for (int kind = 0; kind < OUTPUT_COUNT; kind++)
        if (names->files[kind])
            file_set_label(names->files[kind], label->text);
}

static const char *next_line(const char *line) {
    const char *end = line + strcspn(line, "\n");
    return *end ? end + 1 : end;
}

/* Writes "size was 48x27, and is 64x36" for each setting that both have, and that differs. */
static void list_differences(const char *before, const char *now, char *text, size_t room) {
    for (const char *own = now; *own; own = next_line(own)) {
        int name_size = (int)strcspn(own, ":");
        int value_start = name_size + (int)strlen(": ");
        int own_size = (int)strcspn(own, "\n");
        for (const char *other = before; *other; other = next_line(other)) {
            if (strncmp(other, own, (size_t)value_start) != 0 ||
                strncmp(other, own, (size_t)own_size + 1) == 0)
                continue;
            append(text, room, "; its %.*s was %.*s, and is now %.*s", name_size, own,
                   (int)strcspn(other, "\n") - value_start, other + value_start,
                   own_size - value_start, own + value_start);
        }
    }
}

static void check_file(label_check *check, const char *file, const frame_label *label) {
    frame_label before;
    if (!file_get_label(file, before.text, sizeof before.text)) {
        if (!check->noted)
            host_log(console_host(), TRL_LOG_NOTE,
                     "--resume: %s has no record of its settings, so they are assumed to be "
                     "these",
                     file);
        check->noted = true;
        return;
    }
    char differences[2 * LABEL_SIZE] = "";
    list_differences(before.text, label->text, differences, sizeof differences);
    if (!*differences)
        return;
    host_log(console_host(), TRL_LOG_WARNING,
             "--resume keeps frames of another run, such as %s%s; leave out --resume to draw them "
             "again",
             file, differences);
    check->warned = true;
}

void check_labels(label_check *check, const output_names *names, const frame_label *label) {
    for (int kind = 0; kind < OUTPUT_COUNT && !check->warned; kind++)
        if (names->files[kind])
            check_file(check, names->files[kind], label);
}
