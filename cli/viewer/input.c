#include "viewer/input.h"

#include "common/lens.h"

#include <stdio.h>

#define SUN_STEP_DEGREES 5
/* Finer steps near the horizon, where the light changes fastest. */
#define LOW_SUN_DEGREES 10
#define LOW_SUN_STEP_DEGREES 1
/* At the zenith the sun would lose its azimuth. */
#define MAX_SUN_ELEVATION_DEGREES 89

#define SHIFT_SPEED_FACTOR 4
/* A drag takes the view to be at least this steep, as a level one meets no ground. */
#define SHALLOWEST_DRAG_DEGREES 25

const char input_help[] = "drag: turn the globe   right drag: look   scroll: zoom\n"
                          "W A S D Q E: fly   shift: faster   G: walk\n"
                          "arrows: sun   L: LODs   X: wireframe   F: freeze culling\n"
                          "P: screenshot   C: print the camera   H: hide this   Esc: quit\n";

static void move_sun(viewer_state *viewer, int steps_right, int steps_up) {
    double azimuth = viewer_sun_azimuth(viewer) + steps_right * SUN_STEP_DEGREES;
    double elevation = viewer_sun_elevation(viewer);
    bool is_low = fabs(elevation) < LOW_SUN_DEGREES;
    elevation += steps_up * (is_low ? LOW_SUN_STEP_DEGREES : SUN_STEP_DEGREES);
    elevation = clamp(elevation, -MAX_SUN_ELEVATION_DEGREES, MAX_SUN_ELEVATION_DEGREES);
    trl_direction_from_angles(viewer_body(viewer), viewer->pilot.at, azimuth, elevation,
                              viewer->frame.sun);
}

static void print_lens(const viewer_state *viewer) {
    const trl_camera *camera = &viewer->camera;
    const trl_lens *lens = &viewer->frame.lens;
    if (lens->kind == TRL_LENS_PANORAMA) {
        printf(" --panorama");
        return;
    }
    if (is_given(viewer->options->intrinsics[0]))
        printf(" --intrinsics %.10g,%.10g,%.10g,%.10g", camera->fx, camera->fy, camera->cx,
               camera->cy);
    else
        printf(" --fov %g", fov_of(lens, camera));
    if (lens->kind != TRL_LENS_PINHOLE) {
        char coefficients[LENS_TEXT_SIZE];
        write_coefficients(lens, coefficients);
        printf(" %s %s", lens_flag(viewer->options), coefficients);
    }
}

/* As flags that terrella render takes. */
static void print_camera(const viewer_state *viewer) {
    const pilot_state *pilot = &viewer->pilot;
    if (is_ortho(viewer->options)) {
        printf("--ortho %.9f,%.9f,%.10g", pilot->at[0], pilot->at[1], viewer->overhead_width);
    } else {
        printf("--at %.9f,%.9f,%.3f", pilot->at[0], pilot->at[1], pilot->altitude);
        printf(" --look %.3f,%.3f", pilot->heading, pilot->pitch);
        print_lens(viewer);
    }
    printf(" --size %ux%u", viewer->camera.width, viewer->camera.height);
    printf(" --sun %.2f,%.2f\n", viewer_sun_azimuth(viewer), viewer_sun_elevation(viewer));
    fflush(stdout);
}

/* Keys that act again and again while they are held. */
static void on_repeating_key(viewer_state *viewer, int key) {
    switch (key) {
    case GLFW_KEY_RIGHT:
        move_sun(viewer, 1, 0);
        break;
    case GLFW_KEY_LEFT:
        move_sun(viewer, -1, 0);
        break;
    case GLFW_KEY_UP:
        move_sun(viewer, 0, 1);
        break;
    case GLFW_KEY_DOWN:
        move_sun(viewer, 0, -1);
        break;
    default:
        break;
    }
}

/* Keys that act once for each press. */
static void on_key_press(viewer_state *viewer, int key) {
    switch (key) {
    case GLFW_KEY_ESCAPE:
        glfw.glfwSetWindowShouldClose(viewer->window, GLFW_TRUE);
        break;
    case GLFW_KEY_C:
        print_camera(viewer);
        break;
    case GLFW_KEY_F:
        viewer->culling_frozen = !viewer->culling_frozen;
        viewer->frozen_camera = viewer->camera;
        break;
    case GLFW_KEY_G:
        viewer->pilot.walking = !viewer->pilot.walking;
        break;
    case GLFW_KEY_H:
        viewer->help_hidden = !viewer->help_hidden;
        break;
    case GLFW_KEY_L:
        viewer->draw.show ^= TRL_SHOW_LODS;
        break;
    case GLFW_KEY_P:
        viewer->wants_screenshot = true;
        break;
    case GLFW_KEY_X:
        viewer->draw.show ^= TRL_SHOW_WIREFRAME;
        break;
    default:
        break;
    }
}

static void on_key(GLFWwindow *window, int key, int scan_code, int action, int modifiers) {
    (void)scan_code;
    (void)modifiers;
    viewer_state *viewer = glfw.glfwGetWindowUserPointer(window);
    if (action != GLFW_RELEASE)
        on_repeating_key(viewer, key);
    if (action == GLFW_PRESS)
        on_key_press(viewer, key);
}

/* In this and the next, the pointer's motion is in radians of the view. */
static void look_around(pilot_state *pilot, double right, double down) {
    pilot->heading = fmod(pilot->heading + right / DEGREE + 360, 360);
    pilot->pitch -= down / DEGREE;
}

/* The ground in the middle of the view follows the pointer. */
static void drag_ground(pilot_state *pilot, const trl_body *body, double right, double down) {
    double foreshortening = sin(fmax(-pilot->pitch, SHALLOWEST_DRAG_DEGREES) * DEGREE);
    double range = pilot->above / foreshortening;
    pilot_slide(pilot, body, down * range / foreshortening, -right * range);
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    viewer_state *viewer = glfw.glfwGetWindowUserPointer(window);
    double right = (x - viewer->cursor[0]) / viewer->camera.fy;
    double down = (y - viewer->cursor[1]) / viewer->camera.fy;
    viewer->cursor[0] = x;
    viewer->cursor[1] = y;

    bool left_held = glfw.glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    bool right_held = glfw.glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS;
    /* An orthographic camera's focal length is in pixels a metre, and it cannot turn. */
    if (is_ortho(viewer->options)) {
        if (left_held)
            pilot_slide(&viewer->pilot, viewer_body(viewer), down, -right);
    } else if (right_held || (left_held && viewer->pilot.walking))
        look_around(&viewer->pilot, right, down);
    else if (left_held)
        drag_ground(&viewer->pilot, viewer_body(viewer), right, down);
}

static void on_scroll(GLFWwindow *window, double sideways, double notches) {
    (void)sideways;
    viewer_state *viewer = glfw.glfwGetWindowUserPointer(window);
    if (is_ortho(viewer->options))
        viewer->overhead_width *= pow(ZOOM_PER_NOTCH, notches);
    else
        pilot_zoom(&viewer->pilot, viewer_body(viewer), notches);
}

void input_attach(viewer_state *viewer) {
    GLFWwindow *window = viewer->window;
    glfw.glfwSetWindowUserPointer(window, viewer);
    /* A tap that falls between two slow frames still counts. */
    glfw.glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
    glfw.glfwGetCursorPos(window, &viewer->cursor[0], &viewer->cursor[1]);
    glfw.glfwSetKeyCallback(window, on_key);
    glfw.glfwSetCursorPosCallback(window, on_cursor);
    glfw.glfwSetScrollCallback(window, on_scroll);
}

static bool key_held(const viewer_state *viewer, int key) {
    return glfw.glfwGetKey(viewer->window, key) == GLFW_PRESS;
}

/* It covers the picture's width each second, and climbing widens that. */
static void move_overhead(viewer_state *viewer, int north, int east, int up, double seconds) {
    double step = viewer->overhead_width * seconds;
    pilot_slide(&viewer->pilot, viewer_body(viewer), north * step, east * step);
    viewer->overhead_width *= exp(up * seconds);
}

void input_poll(viewer_state *viewer, double seconds) {
    glfw.glfwPollEvents();
    if (key_held(viewer, GLFW_KEY_LEFT_SHIFT))
        seconds *= SHIFT_SPEED_FACTOR;
    int ahead = key_held(viewer, GLFW_KEY_W) - key_held(viewer, GLFW_KEY_S);
    int right = key_held(viewer, GLFW_KEY_D) - key_held(viewer, GLFW_KEY_A);
    int up = key_held(viewer, GLFW_KEY_E) - key_held(viewer, GLFW_KEY_Q);
    if (is_ortho(viewer->options))
        move_overhead(viewer, ahead, right, up, seconds);
    else
        pilot_fly(&viewer->pilot, viewer_body(viewer), ahead, right, up, seconds);
}
