/* From options to a lens, and to a camera's size and intrinsics. */
#ifndef CLI_COMMON_LENS_H
#define CLI_COMMON_LENS_H

#include "common/options.h"

#include <terrella/lens.h>

#define LENS_TEXT_SIZE 256

/* Refuses a lens or a size that makes no sense, and warns of a picture that loses its corners. The
 * functions below take options that passed. */
trl_status check_lens_flags(const command_options *options, trl_error *error);

/* The flag that chooses the lens, or NULL for a pinhole. */
const char *lens_flag(const command_options *options);

trl_lens lens_from(const command_options *options);

/* Sets the size and the intrinsics. */
void set_intrinsics(const command_options *options, trl_camera *camera);

/* Gives another size to the camera of the flags, with about the same view. The pose is kept. */
void resize_camera(const command_options *options, uint32_t width, uint32_t height,
                   trl_camera *camera);

static inline bool is_ortho(const command_options *options) {
    return is_given(options->ortho[0]);
}

/* The place of --ortho, or NULL if it has none. */
const double *ortho_place(const command_options *options);

/* Metres across. */
double ortho_width(const command_options *options);

/* As --stats gives it. */
const char *lens_name(trl_lens_kind kind);

size_t lens_coefficient_count(trl_lens_kind kind);

/* Whether straight lines come out bent. */
bool is_curved(trl_lens_kind kind);

/* With commas between them, as the flags take them. */
void write_coefficients(const trl_lens *lens, char text[LENS_TEXT_SIZE]);

/* The vertical angle in degrees, as --fov takes it. */
double fov_of(const trl_lens *lens, const trl_camera *camera);

#endif
