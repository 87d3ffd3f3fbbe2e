#include "commands/video.h"

#include "common/outputs.h"

trl_status video_open(video *v, const char *name, uint32_t width, uint32_t height, double fps,
                      trl_error *error) {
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
        "-f", "mp4", output, NULL};
    /* clang-format on */
    trl_error why;
    if (program_start(words, v->file.stream, &v->encoder, &why) == TRL_OK)
        return TRL_OK;
    return whole_file_close(&v->file,
                            FAIL(error, why.status,
                                 "%s: %s; install it, or write frames with -o 'DIR/%%05d.png'",
                                 name, why.message),
                            error);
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
