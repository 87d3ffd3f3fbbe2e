#include "viewer/display.h"

#include "common/outputs.h"
#include "common/setup.h"
#include "viewer/input.h"
#include "viewer/overlay.h"

#include <GL/gl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#define TITLE "Terrella"
#define TEXT_SIZE 2048

/* Calls a function of OpenGL that is found at run time, so that the other commands need none. */
#define CALL_GL(name, ...) ((__typeof__(&(name)))glfw.glfwGetProcAddress(#name))(__VA_ARGS__)

trl_status display_open(viewer_state *viewer, trl_error *error) {
    int width = (int)viewer->camera.width;
    int height = (int)viewer->camera.height;
    glfw.glfwWindowHint(GLFW_DEPTH_BITS, 0);
    viewer->window = glfw.glfwCreateWindow(width, height, TITLE, NULL, NULL);
    if (!viewer->window)
        return FAIL(error, TRL_ERROR_DEVICE,
                    "no window with OpenGL could be opened; "
                    "terrella render draws to a file without one");
    glfw.glfwMakeContextCurrent(viewer->window);
    glfw.glfwSwapInterval(1);
    return TRL_OK;
}

/* `text` has room for TEXT_SIZE bytes. What does not fit is cut. */
PRINTF_LIKE(2) static void append(char *text, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, TEXT_SIZE - used, format, arguments);
    va_end(arguments);
}

static void print_pose(char *text, const viewer_state *viewer) {
    const pilot_state *pilot = &viewer->pilot;
    append(text, "%.6f, %.6f   %.1f m up   heading %.0f   sun %.0f, %.0f", pilot->at[0],
           pilot->at[1], pilot->above, pilot->heading, viewer_sun_azimuth(viewer),
           viewer_sun_elevation(viewer));
    if (!isnan(viewer->date)) {
        char date[DATE_TEXT_SIZE];
        viewer_write_date(viewer, date);
        append(text, "   %s", date);
    }
    if (pilot->walking)
        append(text, "   walking");
    if (viewer->recorder.is_on)
        append(text, "   recording");
    if (viewer->culling_frozen)
        append(text, "   culling frozen");
    append(text, "\n");
}

static void print_cursor(char *text, const viewer_state *viewer) {
    double position[3], at[2];
    vector_store(viewer->under_cursor, position);
    double height = trl_place_from_position(viewer_body(viewer), position, at);
    if (viewer->is_over_ground)
        append(text, "cursor: %.6f, %.6f   height %.1f m   %.0f m away\n", at[0], at[1], height,
               distance(viewer->under_cursor, vector_of(viewer->camera.position)));
    else
        append(text, "cursor:\n");
}

static void print_times(char *text, double frame_ms, const trl_picture *picture) {
    append(text, "frame %.1f ms:   plan %.2f", frame_ms, picture->plan_ms + picture->record_ms);
    for (trl_pass pass = TRL_PASS_REALIZE; pass <= TRL_PASS_SHADE; pass++)
        append(text, "   %s %.2f", trl_pass_name(pass), picture->pass_ms[pass]);
    append(text, "\n");
}

static void print_counts(char *text, const trl_picture *picture) {
    append(text, "%u chunks to level %u", picture->chunks, picture->deepest_level);
    append(text, "   %" PRIu64 " of %" PRIu64 " instances", picture->instances_drawn,
           picture->instances_resident);
    append(text, "   %" PRIu64 " MiB", picture->gpu_memory_bytes / BYTES_PER_MIB);
    if (picture->coarsening > 1)
        append(text, "   short of memory");
    else if (!picture->settled)
        append(text, "   loading");
    append(text, "\n");
}

/* `text` must start empty. */
static void compose_text(const viewer_state *viewer, const trl_picture *picture,
                         char text[TEXT_SIZE]) {
    if (*viewer->problem)
        append(text, "ERROR: %s\n", viewer->problem);
    if (!viewer->help_hidden) {
        print_pose(text, viewer);
        print_cursor(text, viewer);
        print_times(text, viewer->frame_ms, picture);
        print_counts(text, picture);
        append(text, "%s", input_help);
    }
}

/* The renderer's pixels are not ours to write on. */
static trl_status copy_pixels(viewer_state *viewer, const trl_picture *picture, trl_error *error) {
    size_t bytes = (size_t)COLOUR_BYTES * picture->width * picture->height;
    if (bytes > viewer->pixel_capacity) {
        uint8_t *larger = realloc(viewer->pixels, bytes);
        if (!larger)
            return FAIL_MEMORY(error);
        viewer->pixels = larger;
        viewer->pixel_capacity = bytes;
    }
    memcpy(viewer->pixels, picture->colour, bytes);
    return TRL_OK;
}

trl_status display_picture(viewer_state *viewer, const trl_picture *picture, trl_error *error) {
    TRY(copy_pixels(viewer, picture, error));
    char text[TEXT_SIZE] = "";
    compose_text(viewer, picture, text);
    overlay_text(viewer->pixels, picture->width, picture->height, text);

    GLsizei width = (GLsizei)picture->width;
    GLsizei height = (GLsizei)picture->height;
    CALL_GL(glViewport, 0, 0, width, height);
    /* OpenGL's rows run upward, so start at the top left and draw down. */
    CALL_GL(glRasterPos2f, -1, 1);
    CALL_GL(glPixelZoom, 1, -1);
    CALL_GL(glDrawPixels, width, height, GL_RGBA, GL_UNSIGNED_BYTE, viewer->pixels);
    glfw.glfwSwapBuffers(viewer->window);
    return TRL_OK;
}

void display_free(viewer_state *viewer) {
    free(viewer->pixels);
}
