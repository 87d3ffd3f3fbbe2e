/* Writing a picture's files. */
#include "common/cli.h"

#include <errno.h>
#include <jansson.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

uint32_t outputs_wanted(const output_names *names) {
    return (names->image ? TRL_OUTPUT_COLOUR : 0) | (names->depth ? TRL_OUTPUT_DEPTH : 0) |
           (names->ids ? TRL_OUTPUT_IDS : 0) | (names->radiance ? TRL_OUTPUT_RADIANCE : 0);
}

/* These would get a PNG under a misleading name. */
static trl_status check_image_name(const char *file, trl_error *error) {
    static const char *const endings[] = {".tif", ".tiff", ".exr",  ".hdr", ".bmp",
                                          ".gif", ".tga",  ".webp", ".ppm", ".mp4"};
    const char *dot = file ? strrchr(file, '.') : NULL;
    for (size_t k = 0; dot && k < COUNT_OF(endings); k++)
        if (strcasecmp(dot, endings[k]) == 0)
            return usage_error(
                error, "%s: -o writes .png or .jpg; --radiance writes linear light as TIFF", file);
    return TRL_OK;
}

/* Finds out before the work is done, not after. */
trl_status check_outputs(const output_names *names, trl_error *error) {
    const char *all[] = {names->image, names->depth, names->ids, names->radiance, names->stats};
    for (size_t k = 0; k < COUNT_OF(all); k++) {
        if (!all[k])
            continue;
        char folder[4096];
        struct stat info;
        snprintf(folder, sizeof folder, "%s", all[k]);
        bool exists = stat(all[k], &info) == 0;
        if (exists && S_ISDIR(info.st_mode))
            return set_error(error, TRL_ERROR_FILE, "cannot write %s: it is a folder", all[k]);
        if (!exists && access(dirname(folder), W_OK) != 0)
            return set_error(error, TRL_ERROR_FILE, "cannot write %s: %s", all[k], strerror(errno));
        for (size_t before = 0; before < k && !(exists && !S_ISREG(info.st_mode)); before++)
            if (all[before] && strcmp(all[before], all[k]) == 0)
                return usage_error(error, "%s is named for two outputs", all[k]);
    }
    return TRL_OK;
}

trl_status check_picture_flags(const options *o, const output_names *names, const char *example,
                               trl_error *error) {
    if (!o->output && !outputs_wanted(names) && !names->stats)
        return usage_error(error, "there is nothing to write; give -o %s", example);
    if (o->output && strcmp(o->output, "-") == 0 && isatty(STDOUT_FILENO))
        return usage_error(error, "-o - writes pixels to standard output; pipe or redirect it");
    TRY(check_image_name(o->output, error));
    TRY(check_camera_flags(o, error));
    return check_outputs(names, error);
}

static trl_status write_stats(const char *file, const trl_picture *p, const trl_camera *c,
                              trl_error *error) {
    json_t *root = json_pack(
        "{ss ss s{s[fff] s[ffff] s[ffff] s[ii]} s[fff] si si sI sI sI si sI sf}", "device",
        p->device, "raster", p->compute_raster ? "compute" : "hardware", "camera", "position",
        c->position[0], c->position[1], c->position[2], "rotation", c->rotation[0], c->rotation[1],
        c->rotation[2], c->rotation[3], "intrinsics", c->fx, c->fy, c->cx, c->cy, "size",
        (int)c->width, (int)c->height, "sun", p->sun[0], p->sun[1], p->sun[2], "chunks",
        (int)p->chunks, "deepest_level", (int)p->deepest_level, "triangles",
        (json_int_t)p->triangles, "instances_resident", (json_int_t)p->instances_resident,
        "instances_drawn", (json_int_t)p->instances_drawn, "draw_calls", (int)p->draw_calls,
        "gpu_memory_bytes", (json_int_t)p->gpu_memory_bytes, "gpu_ms", p->gpu_ms);
    return write_json(file, root, error);
}

trl_status write_json(const char *file, void *root, trl_error *error) {
    char *text = root ? json_dumps(root, JSON_INDENT(2)) : NULL;
    json_decref(root);
    if (!text)
        return out_of_memory(error);
    size_t size = strlen(text);
    text[size] = '\n';
    trl_status status = trl_write_file(file, text, size + 1, error);
    free(text);
    return status;
}

trl_status write_outputs(const output_names *names, const trl_picture *p, const trl_camera *camera,
                         trl_error *error) {
    if (names->depth)
        TRY(trl_write_floats(names->depth, p->width, p->height, 1, p->depth, error));
    if (names->ids)
        TRY(trl_write_words(names->ids, p->width, p->height, 3, p->ids, error));
    if (names->radiance)
        TRY(trl_write_floats(names->radiance, p->width, p->height, 3, p->radiance, error));
    if (names->stats)
        TRY(write_stats(names->stats, p, camera, error));
    return names->image
               ? trl_write_image(names->image, &(trl_image){p->colour, p->width, p->height}, error)
               : TRL_OK;
}
