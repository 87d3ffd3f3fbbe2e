/* Frames whose axes are east, north and up. */
#include "base/rotation.h"
#include "surface/body.h"

trl_local_frame trl_local_frame_at(const trl_body *body, const double at[2], double height) {
    trl_local_frame frame;
    basis axes = place_axes(body, at);
    trl_position_from_place(body, at, height, frame.origin);
    vector_store(axes.x, frame.axes[0]);
    vector_store(axes.y, frame.axes[1]);
    vector_store(axes.z, frame.axes[2]);
    quaternion_of_basis(&axes, frame.rotation);
    return frame;
}

static basis axes_of(const trl_local_frame *frame) {
    return (basis){vector_of(frame->axes[0]), vector_of(frame->axes[1]), vector_of(frame->axes[2])};
}

void trl_local_frame_to_world(const trl_local_frame *frame, size_t count, const double (*local)[3],
                              double (*world)[3]) {
    basis axes = axes_of(frame);
    for (size_t k = 0; k < count; k++)
        vector_store(add(vector_of(frame->origin), from_basis(&axes, vector_of(local[k]))),
                     world[k]);
}

void trl_local_frame_from_world(const trl_local_frame *frame, size_t count,
                                const double (*world)[3], double (*local)[3]) {
    basis axes = axes_of(frame);
    for (size_t k = 0; k < count; k++)
        vector_store(into_basis(&axes, subtract(vector_of(world[k]), vector_of(frame->origin))),
                     local[k]);
}
