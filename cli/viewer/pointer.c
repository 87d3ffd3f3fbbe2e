#include "viewer/pointer.h"

#include "common/lens.h"

/* A drag takes the view to be at least this steep, as a level one meets no ground. */
#define SHALLOWEST_DRAG_DEGREES 25
#define ORBIT_DEGREES_PER_PIXEL 0.3
#define DOUBLE_CLICK_SECONDS 0.4
#define DOUBLE_CLICK_PIXELS 5

bool point_in_pixel(const trl_world *world, const trl_lens *lens, const trl_camera *camera,
                    const double pixel[2], vector *point) {
    const double pixels[2][2] = {{pixel[0], pixel[1]}, {pixel[0], pixel[1]}};
    double ends[2][3];
    trl_lens_unproject(lens, camera, 2, pixels, (double[]){1e-3, 1e3}, ends);
    trl_ray ray = {0};
    vector_store(vector_of(ends[0]), ray.origin);
    vector_store(subtract(vector_of(ends[1]), vector_of(ends[0])), ray.direction);
    trl_hit hit;
    if (trl_world_raycast(world, 1, &ray, TRL_RAY_WATER, &hit, NULL) != TRL_OK ||
        hit.kind == TRL_HIT_NOTHING)
        return false;
    *point = vector_of(hit.position);
    return true;
}

/* The cursor is in the window's units, which on a dense screen are not pixels. */
bool point_under_cursor(const viewer_state *viewer, vector *point) {
    int width, height;
    glfw.glfwGetWindowSize(viewer->window, &width, &height);
    const trl_world *world = trl_scene_world(viewer->scene);
    const pilot_state *pilot = &viewer->pilot;
    trl_camera camera = viewer->camera;
    /* Earlier events since the last frame may have moved the pilot. */
    if (!is_ortho(viewer->options))
        trl_camera_place(&camera, viewer_body(viewer), pilot->at, pilot->altitude, pilot->heading,
                         pilot->pitch, 0);
    const double pixel[2] = {viewer->cursor[0] * camera.width / MAX(width, 1) - 0.5,
                             viewer->cursor[1] * camera.height / MAX(height, 1) - 0.5};
    return point_in_pixel(world, &viewer->frame.lens, &camera, pixel, point);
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
    } else if (viewer->has_pivot) {
        double degrees = viewer->camera.fy * ORBIT_DEGREES_PER_PIXEL;
        pilot_orbit(&viewer->pilot, viewer_body(viewer), viewer->pivot, right * degrees,
                    down * degrees);
    } else if (right_held || (left_held && viewer->pilot.walking))
        look_around(&viewer->pilot, right, down);
    else if (left_held)
        drag_ground(&viewer->pilot, viewer_body(viewer), right, down);
}

static void on_scroll(GLFWwindow *window, double sideways, double notches) {
    (void)sideways;
    viewer_state *viewer = glfw.glfwGetWindowUserPointer(window);
    if (is_ortho(viewer->options)) {
        viewer->overhead_width *= pow(ZOOM_PER_NOTCH, notches);
        return;
    }
    viewer->glide.seconds_left = 0;
    vector point;
    if (point_under_cursor(viewer, &point))
        pilot_zoom_to(&viewer->pilot, viewer_body(viewer), point, notches);
    else
        pilot_zoom(&viewer->pilot, viewer_body(viewer), notches);
    if (notches < 0)
        pilot_keep_globe(&viewer->pilot, viewer_body(viewer));
    /* The next notch may come before the next frame, and must not start under the ground. */
    pilot_place_camera(&viewer->pilot, trl_scene_world(viewer->scene), &viewer->camera, NULL);
}

static bool is_double_click(viewer_state *viewer) {
    double now = glfw.glfwGetTime();
    /* Clicks are heard only between frames. */
    bool is_double =
        viewer->last_click_time > 0 &&
        now - viewer->last_click_time < DOUBLE_CLICK_SECONDS + viewer->frame_ms / 1000 &&
        hypot(viewer->cursor[0] - viewer->last_click[0],
              viewer->cursor[1] - viewer->last_click[1]) < DOUBLE_CLICK_PIXELS;
    viewer->last_click_time = is_double ? 0 : now;
    viewer->last_click[0] = viewer->cursor[0];
    viewer->last_click[1] = viewer->cursor[1];
    return is_double;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    viewer_state *viewer = glfw.glfwGetWindowUserPointer(window);
    viewer->has_pivot = false;
    if (action != GLFW_PRESS || is_ortho(viewer->options))
        return;
    viewer->glide.seconds_left = 0;
    bool is_left = button == GLFW_MOUSE_BUTTON_LEFT;
    if (button == GLFW_MOUSE_BUTTON_MIDDLE || (is_left && modifiers & GLFW_MOD_CONTROL))
        viewer->has_pivot = point_under_cursor(viewer, &viewer->pivot);
    else if (is_left && is_double_click(viewer) && point_under_cursor(viewer, &viewer->focus))
        viewer->glide = glide_between(
            viewer->pilot, pilot_approach(&viewer->pilot, viewer_body(viewer), viewer->focus));
}

void pointer_attach(viewer_state *viewer) {
    GLFWwindow *window = viewer->window;
    glfw.glfwGetCursorPos(window, &viewer->cursor[0], &viewer->cursor[1]);
    glfw.glfwSetCursorPosCallback(window, on_cursor);
    glfw.glfwSetMouseButtonCallback(window, on_button);
    glfw.glfwSetScrollCallback(window, on_scroll);
}
