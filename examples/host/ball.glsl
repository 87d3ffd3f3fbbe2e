// The ball is a grid of 32 by 16 squares, wrapped around a sphere.
layout(push_constant) uniform constants {
    mat4 matrix;      // from a point on a unit sphere to clip space
    mat3x4 to_shadow; // and to that of its cascade, in rows
    vec3 sun;
    float cascade;
};
