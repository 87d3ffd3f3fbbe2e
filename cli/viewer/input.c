/* The viewer's keys and mouse. */
#include "viewer/viewer.h"

#define SUN_STEP 5

const char input_help[] = "drag: turn the globe   right drag: look   scroll: zoom\n"
                          "W A S D Q E: fly   shift: faster   G: walk\n"
                          "arrows: sun   L: LODs   X: wireframe   F: freeze culling\n"
                          "P: screenshot   C: print the camera   H: hide this   Esc: quit\n";

static const trl_body *body_of(const viewer *v) {
    return trl_world_body(trl_scene_world(v->scene));
}

void sun_angles(const viewer *v, double *azimuth, double *elevation) {
    angles_of(body_of(v), v->pilot.at, v->frame.sun, azimuth, elevation);
}

static void move_sun(viewer *v, double right, double up) {
    double azimuth, elevation;
    sun_angles(v, &azimuth, &elevation);
    /* Finer steps near the horizon, where the light changes fastest. */
    elevation += up * (fabs(elevation) < 10 ? 1 : SUN_STEP);
    trl_direction_from_angles(body_of(v), v->pilot.at, azimuth + right * SUN_STEP,
                              fmax(-89, fmin(89, elevation)), v->frame.sun);
}

static void print_camera(const viewer *v) {
    const pilot *p = &v->pilot;
    double azimuth, elevation;
    sun_angles(v, &azimuth, &elevation);
    printf("--at %.9f,%.9f,%.3f --look %.3f,%.3f --fov %g --size %ux%u --sun %.2f,%.2f\n", p->at[0],
           p->at[1], p->altitude, p->heading, p->pitch,
           2 * atan(v->camera.height / (2 * v->camera.fy)) / DEGREE, v->camera.width,
           v->camera.height, azimuth, elevation);
    fflush(stdout);
}

static void on_key(GLFWwindow *window, int key, int code, int action, int modifiers) {
    (void)code, (void)modifiers;
    viewer *v = glfw.GetWindowUserPointer(window);
    if (action != GLFW_RELEASE && key >= GLFW_KEY_RIGHT && key <= GLFW_KEY_UP)
        move_sun(v, (key == GLFW_KEY_RIGHT) - (key == GLFW_KEY_LEFT),
                 (key == GLFW_KEY_UP) - (key == GLFW_KEY_DOWN));
    if (action != GLFW_PRESS)
        return;
    if (key == GLFW_KEY_ESCAPE)
        glfw.SetWindowShouldClose(window, GLFW_TRUE);
    if (key == GLFW_KEY_C)
        print_camera(v);
    if (key == GLFW_KEY_F)
        v->frozen = !v->frozen, v->frozen_camera = v->camera;
    v->pilot.walking ^= key == GLFW_KEY_G;
    v->help_hidden ^= key == GLFW_KEY_H;
    v->wants_screenshot |= key == GLFW_KEY_P;
    v->draw.show ^=
        (key == GLFW_KEY_L ? TRL_SHOW_LODS : 0) | (key == GLFW_KEY_X ? TRL_SHOW_WIREFRAME : 0);
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    viewer *v = glfw.GetWindowUserPointer(window);
    pilot *p = &v->pilot;
    double right = (x - v->cursor[0]) / v->camera.fy, down = (y - v->cursor[1]) / v->camera.fy;
    bool dragging = glfw.GetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    v->cursor[0] = x, v->cursor[1] = y;
    if (glfw.GetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS ||
        (dragging && p->walking)) {
        p->heading = fmod(p->heading + right / DEGREE + 360, 360);
        p->pitch -= down / DEGREE;
    } else if (dragging) {
        /* The ground in the middle of the view follows the pointer. */
        double slant = sin(fmax(-p->pitch, 25) * DEGREE), range = p->above / slant;
        pilot_slide(p, body_of(v), down * range / slant, -right * range);
    }
}

static void on_scroll(GLFWwindow *window, double sideways, double notches) {
    (void)sideways;
    viewer *v = glfw.GetWindowUserPointer(window);
    pilot_zoom(&v->pilot, body_of(v), notches);
}

void input_attach(viewer *v) {
    glfw.SetWindowUserPointer(v->window, v);
    /* A tap that falls between two slow frames still counts. */
    glfw.SetInputMode(v->window, GLFW_STICKY_KEYS, GLFW_TRUE);
    glfw.GetCursorPos(v->window, &v->cursor[0], &v->cursor[1]);
    glfw.SetKeyCallback(v->window, on_key);
    glfw.SetCursorPosCallback(v->window, on_cursor);
    glfw.SetScrollCallback(v->window, on_scroll);
}

static double axis(const viewer *v, int positive, int negative) {
    return glfw.GetKey(v->window, positive) - glfw.GetKey(v->window, negative);
}

void input_poll(viewer *v, double seconds) {
    glfw.PollEvents();
    seconds *= glfw.GetKey(v->window, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ? 4 : 1;
    pilot_fly(&v->pilot, body_of(v), axis(v, GLFW_KEY_W, GLFW_KEY_S),
              axis(v, GLFW_KEY_D, GLFW_KEY_A), axis(v, GLFW_KEY_E, GLFW_KEY_Q), seconds);
}
