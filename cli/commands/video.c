#include "commands/video.h"

#include "base/host.h"
#include "common/console.h"
#include "common/outputs.h"

#include <string.h>

#define COMMENT_KEY "comment="
#define COMMENT_SIZE 16384 /* bytes; well below any system's limit on an argument */

/* Closes the file if it fails. */
static trl_status start_ffmpeg(video *v, const char *name, const char *const *words,
                               trl_error *error) {
    trl_error why;
    if (program_start(words, v->file.stream, &v->encoder, &why) == TRL_OK)
        return TRL_OK;
    return whole_file_close(&v->file,
                            FAIL(error, why.status,
                                 "%s: %s; install it, or write frames with -o 'DIR/%%05d.png'",
                                 name, why.message),
                            error);
}

trl_status video_check(const char *name, trl_error *error) {
    static const char *const words[] = {"ffmpeg", "-loglevel", "quiet", NULL};
    video trial = {0};
    TRY(whole_file_open(&trial.file, name, WHOLE_FILE_OUTPUT, error));
    TRY(start_ffmpeg(&trial, name, words, error));
    /* Any status but TRL_OK discards the file. */
    video_close(&trial, TRL_ERROR_FILE, NULL);
    return TRL_OK;
}

/* Appends the credits to `comment`, on one line. */
static void add_credits(const trl_scene *scene, const char *name, char comment[COMMENT_SIZE]) {
    size_t start = strlen(comment);
    size_t used = start;
    for (size_t k = 0; trl_scene_credit(scene, k); k++) {
        const char *separator = used > start ? "; " : "";
        const char *credit = trl_scene_credit(scene, k);
        if (used + strlen(separator) + strlen(credit) < COMMENT_SIZE)
            used +=
                (size_t)snprintf(comment + used, COMMENT_SIZE - used, "%s%s", separator, credit);
        else
            host_log(console_host(), TRL_LOG_WARNING,
                     "%s has no room for a credit; terrella info prints them all", name);
    }
    for (size_t k = start; k < used; k++)
        if ((unsigned char)comment[k] < ' ')
            comment[k] = ' ';
    if (used > start)
        host_log(console_host(), TRL_LOG_NOTE,
                 "%s has these credits in its metadata; show them wherever you publish it: %s",
                 name, comment + start);
}

trl_status video_open(video *v, const char *name, uint32_t width, uint32_t height, double fps,
                      const trl_scene *scene, trl_error *error) {
    char comment[COMMENT_SIZE] = COMMENT_KEY;
    add_credits(scene, name, comment);
    char size[32], rate[32];
    snprintf(size, sizeof size, "%ux%u", width, height);
    snprintf(rate, sizeof rate, "%.9g", fps);
    TRY(whole_file_open(&v->file, name, WHOLE_FILE_OUTPUT, error));
    /* With the protocol named, no path is taken for an option or for another protocol. */
    char output[sizeof "file:" + PATH_SIZE];
    snprintf(output, sizeof output, "file:%s", whole_file_path_for_program(&v->file));
    /* Players need an even size. */
    /* clang-format off */
    const char *const words[] = {
        "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate,
        "-i", "-",
        "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
        "-pix_fmt", "yuv420p", "-colorspace", "bt709", "-color_primaries", "bt709",
        "-color_trc", "iec61966-2-1", "-crf", "18", "-movflags", "+faststart",
        "-metadata", comment, "-f", "mp4", output, NULL};
    /* clang-format on */
    return start_ffmpeg(v, name, words, error);
}

trl_status video_add(video *v, const trl_picture *picture, trl_error *error) {
    size_t row_bytes = (size_t)COLOUR_BYTES * picture->width;
    if (fwrite(picture->colour, row_bytes, picture->height, v->encoder.input) != picture->height)
        return FAIL(error, TRL_ERROR_FILE, "%s: ffmpeg failed", v->file.name);
    return TRL_OK;
}

trl_status video_close(video *v, trl_status status, trl_error *error) {
    if (!v->encoder.input)
        return status;
    if (program_finish(&v->encoder, NULL) != TRL_OK && status == TRL_OK)
        status = FAIL(error, TRL_ERROR_FILE, "%s: ffmpeg failed", v->file.name);
    return whole_file_close(&v->file, status, error);
}
