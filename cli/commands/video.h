/* An MP4 file, written through the ffmpeg on the PATH. It appears whole or not at all. */
#ifndef CLI_COMMANDS_VIDEO_H
#define CLI_COMMANDS_VIDEO_H

#include "base/system.h"

#include <terrella/io.h>
#include <terrella/vulkan.h>

/* Zeroed, it is closed. */
typedef struct video {
    whole_file file;
    system_program encoder;
} video;

/* Fails if the file cannot be made, or ffmpeg cannot be run. It leaves nothing behind. */
trl_status video_check(const char *name, trl_error *error);

/* The scene's credits become the file's comment, and a note. The name must outlive it. */
trl_status video_open(video *v, const char *name, uint32_t width, uint32_t height, double fps,
                      const trl_scene *scene, trl_error *error);
trl_status video_add(video *v, const trl_picture *picture, trl_error *error);

/* Keeps the file only if `status` is TRL_OK, and gives the outcome. */
trl_status video_close(video *v, trl_status status, trl_error *error);

#endif
