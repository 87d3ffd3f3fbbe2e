#include "common/lens.h"

#include "base/host.h"
#include "base/maths.h"
#include "common/command.h"
#include "common/console.h"

#include <terrella/io.h>
#include <terrella/vulkan.h>

#include <stdio.h>

#define TALLEST_ORTHO 1e11       /* metres */
#define WIDEST_BY_INTRINSICS 179 /* degrees */
#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720
#define DEFAULT_PANORAMA_WIDTH 2048
#define DEFAULT_FOV_DEGREES 45
#define DEFAULT_FISHEYE_FOV_DEGREES 180
#define MIN_FOV_DEGREES 0.001
#define MAX_PINHOLE_FOV_DEGREES 175

static size_t count_given(const double *numbers, size_t room) {
    size_t count = 0;
    while (count < room && is_given(numbers[count]))
        count++;
    return count;
}

const char *lens_flag(const command_options *options) {
    static const char *const flags[] = {
        [TRL_LENS_DISTORTED] = "--distortion",
        [TRL_LENS_FISHEYE] = "--fisheye",
        [TRL_LENS_PANORAMA] = "--panorama",
        [TRL_LENS_ORTHOGRAPHIC] = "--ortho",
    };
    return flags[lens_from(options).kind];
}

trl_lens lens_from(const command_options *options) {
    trl_lens lens = {.kind = TRL_LENS_PINHOLE};
    if (is_ortho(options))
        lens.kind = TRL_LENS_ORTHOGRAPHIC;
    else if (options->panorama)
        lens.kind = TRL_LENS_PANORAMA;
    else if (is_given(options->fisheye[0]))
        lens.kind = TRL_LENS_FISHEYE;
    else if (is_given(options->distortion[0]))
        lens.kind = TRL_LENS_DISTORTED;

    const double *given = lens.kind == TRL_LENS_FISHEYE ? options->fisheye : options->distortion;
    for (size_t k = 0; k < lens_coefficient_count(lens.kind); k++)
        lens.coefficients[k] = given_or(given[k], 0);
    return lens;
}

const double *ortho_place(const command_options *options) {
    return is_given(options->ortho[2]) ? options->ortho : NULL;
}

double ortho_width(const command_options *options) {
    return given_or(options->ortho[2], options->ortho[0]);
}

void set_intrinsics(const command_options *options, trl_camera *camera) {
    if (options->panorama) {
        trl_camera_panorama(camera, (uint32_t)given_or(options->size[0], DEFAULT_PANORAMA_WIDTH),
                            (uint32_t)given_or(options->size[1], DEFAULT_PANORAMA_WIDTH / 2.0));
        return;
    }
    uint32_t width = (uint32_t)given_or(options->size[0], DEFAULT_WIDTH);
    uint32_t height = (uint32_t)given_or(options->size[1], DEFAULT_HEIGHT);
    trl_camera_lens(camera, width, height, given_or(options->fov, DEFAULT_FOV_DEGREES));
    if (is_given(options->intrinsics[0])) {
        camera->fx = options->intrinsics[0];
        camera->fy = options->intrinsics[1];
        camera->cx = options->intrinsics[2];
        camera->cy = options->intrinsics[3];
    } else if (is_given(options->fisheye[0])) {
        camera->fy = height / (given_or(options->fov, DEFAULT_FISHEYE_FOV_DEGREES) * DEGREE);
        camera->fx = camera->fy;
    } else if (is_ortho(options)) {
        camera->fx = width / ortho_width(options);
        camera->fy = camera->fx;
    }
}

void resize_camera(const command_options *options, uint32_t width, uint32_t height,
                   trl_camera *camera) {
    if (options->panorama) {
        trl_camera_panorama(camera, width, height);
        return;
    }
    set_intrinsics(options, camera);
    double scale = (double)height / camera->height;
    /* A polynomial holds only as far out as it was measured, so that view must not widen. */
    if (is_given(options->distortion[0]))
        scale = fmax(scale, (double)width / camera->width);
    camera->fx *= scale;
    camera->fy *= scale;
    camera->cx = (width - 1.0) / 2 + (camera->cx - (camera->width - 1.0) / 2) * scale;
    camera->cy = (height - 1.0) / 2 + (camera->cy - (camera->height - 1.0) / 2) * scale;
    camera->width = width;
    camera->height = height;
}

static trl_status check_one_lens(const command_options *options, trl_error *error) {
    const given_flag lenses[] = {
        {"--distortion", is_given(options->distortion[0])},
        {"--fisheye", is_given(options->fisheye[0])},
        {"--panorama", options->panorama},
    };
    const char *chosen = lens_flag(options);
    const char *other = first_given(lenses, COUNT_OF(lenses));
    if (other && strcmp(other, chosen) != 0)
        return FAIL_USAGE(error, "give %s or %s, not both", other, chosen);

    const given_flag focal_lengths[] = {
        {"--fov", is_given(options->fov)},
        {"--intrinsics", is_given(options->intrinsics[0])},
    };
    const char *focal = first_given(focal_lengths, COUNT_OF(focal_lengths));
    if (focal && options->panorama)
        return FAIL_USAGE(error, "--panorama sees all round, so it takes no %s", focal);
    if (focal && is_ortho(options))
        return FAIL_USAGE(error, "--ortho has parallel rays, so it takes no %s", focal);
    if (is_given(options->fov) && is_given(options->intrinsics[0]))
        return FAIL_USAGE(error, "give --fov or --intrinsics, not both");
    return TRL_OK;
}

static trl_status check_ortho_numbers(const command_options *options, trl_error *error) {
    if (count_given(options->ortho, COUNT_OF(options->ortho)) == 2)
        return FAIL_USAGE(error, "--ortho takes LAT,LON,WIDTH or WIDTH alone, not 2 numbers");
    double width = ortho_width(options);
    if (width < TRL_MIN_OVERHEAD_WIDTH || width > TRL_MAX_OVERHEAD_WIDTH)
        return FAIL_USAGE(error, "--ortho: the width %.10g is not from %.10g to %.10g m", width,
                          TRL_MIN_OVERHEAD_WIDTH, TRL_MAX_OVERHEAD_WIDTH);
    if (width * options->size[1] / options->size[0] > TALLEST_ORTHO)
        return FAIL_USAGE(error, "--ortho: at this --size the picture is over %g m tall",
                          TALLEST_ORTHO);
    return TRL_OK;
}

static trl_status check_numbers(const command_options *options, trl_error *error) {
    if (options->size[0] * options->size[1] > TRL_MAX_PIXELS)
        return FAIL_USAGE(error, "--size: %.0fx%.0f is over the limit of %d pixels in all",
                          options->size[0], options->size[1], TRL_MAX_PIXELS);
    if (options->intrinsics[0] <= 0 || options->intrinsics[1] <= 0)
        return FAIL_USAGE(error, "--intrinsics: FX and FY must be above 0");
    if (options->fov > MAX_PINHOLE_FOV_DEGREES && !is_given(options->fisheye[0]))
        return FAIL_USAGE(error, "--fov: %.10g is not from %g to %d; only --fisheye sees more",
                          options->fov, MIN_FOV_DEGREES, MAX_PINHOLE_FOV_DEGREES);
    size_t count = count_given(options->distortion, COUNT_OF(options->distortion));
    if (count == 6 || count == 7)
        return FAIL_USAGE(error, "--distortion takes 4, 5 or 8 numbers, not %zu", count);
    return check_ortho_numbers(options, error);
}

/* trl_lens_check, as a usage error that names `flag`. */
static trl_status check_as_flag(const char *flag, const trl_lens *lens, const trl_camera *camera,
                                trl_error *error) {
    trl_error reason;
    if (trl_lens_check(lens, camera, &reason) != TRL_OK)
        return FAIL_USAGE(error, "%s: %s", flag, reason.message);
    return TRL_OK;
}

static bool loses_a_corner(const trl_lens *lens, const trl_camera *camera) {
    enum { CORNERS = 4 };
    double right = camera->width - 1;
    double bottom = camera->height - 1;
    const double pixels[CORNERS][2] = {{0, 0}, {right, 0}, {0, bottom}, {right, bottom}};
    const double depths[CORNERS] = {1, 1, 1, 1};
    double positions[CORNERS][3];
    trl_lens_unproject(lens, camera, CORNERS, pixels, depths, positions);
    for (size_t k = 0; k < CORNERS; k++)
        if (isnan(positions[k][0]))
            return true;
    return false;
}

trl_status check_lens_flags(const command_options *options, trl_error *error) {
    TRY(check_one_lens(options, error));
    TRY(check_numbers(options, error));
    trl_lens lens = lens_from(options);
    trl_camera camera = {.rotation = {1, 0, 0, 0}};
    set_intrinsics(options, &camera);
    TRY(check_as_flag(is_given(options->fov) ? "--fov" : "--intrinsics", NULL, &camera, error));
    double narrower = 2 * atan(lesser(camera.width / camera.fx, camera.height / camera.fy) / 2);
    bool is_flat = lens.kind == TRL_LENS_PINHOLE || lens.kind == TRL_LENS_DISTORTED;
    if (is_flat && narrower > WIDEST_BY_INTRINSICS * DEGREE)
        return FAIL_USAGE(
            error,
            "--intrinsics: FX and FY give a view of over %d degrees each way; they are in pixels",
            WIDEST_BY_INTRINSICS);
    if (lens.kind != TRL_LENS_PINHOLE)
        TRY(check_as_flag(lens_flag(options), &lens, &camera, error));
    if (lens.kind == TRL_LENS_DISTORTED && loses_a_corner(&lens, &camera))
        host_log(console_host(), TRL_LOG_WARNING,
                 "--distortion folds over before the picture's corners, so they have no rays and "
                 "are left empty");
    return TRL_OK;
}

const char *lens_name(trl_lens_kind kind) {
    static const char *const names[] = {
        [TRL_LENS_PINHOLE] = "pinhole",           [TRL_LENS_DISTORTED] = "distorted",
        [TRL_LENS_FISHEYE] = "fisheye",           [TRL_LENS_PANORAMA] = "panorama",
        [TRL_LENS_ORTHOGRAPHIC] = "orthographic",
    };
    return names[kind];
}

size_t lens_coefficient_count(trl_lens_kind kind) {
    if (kind == TRL_LENS_DISTORTED)
        return COUNT_OF((command_options){0}.distortion);
    if (kind == TRL_LENS_FISHEYE)
        return COUNT_OF((command_options){0}.fisheye);
    return 0;
}

bool is_curved(trl_lens_kind kind) {
    return kind != TRL_LENS_PINHOLE && kind != TRL_LENS_ORTHOGRAPHIC;
}

void write_coefficients(const trl_lens *lens, char text[LENS_TEXT_SIZE]) {
    text[0] = '\0';
    for (size_t k = 0; k < lens_coefficient_count(lens->kind); k++) {
        size_t used = strlen(text);
        snprintf(text + used, LENS_TEXT_SIZE - used, "%s%.10g", k > 0 ? "," : "",
                 lens->coefficients[k]);
    }
}

double fov_of(const trl_lens *lens, const trl_camera *camera) {
    if (lens->kind == TRL_LENS_FISHEYE)
        return camera->height / camera->fy / DEGREE;
    return 2 * atan(camera->height / (2 * camera->fy)) / DEGREE;
}
