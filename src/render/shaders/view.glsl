// Positions are in stage space, where the scene fits the unit sphere.
uniform vec3 u_eye;
uniform mat3 u_camera_axes;  // Right, up and back
uniform bool u_orthographic;
uniform vec3 u_key_direction;

const vec3 key_light = vec3(0.8, 0.77, 0.72);  // What a white surface that faces it reflects
const float key_size = 0.11;                    // The tangent of its angular radius
