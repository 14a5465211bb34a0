// Draws a plant as one quad that blends the four nearest pictures of a `sward_mesh::Impostor`.
// It follows instance.wgsl, and binds nothing.

const IMPOSTOR_AZIMUTHS = 16u;
const IMPOSTOR_ELEVATIONS = 9u;

// What a corner hands on to the fragments.
struct ImpostorCorner {
    // In the mesh's space.
    position: vec3<f32>,
    // In the mesh's space too, what a depth of 1 adds to the position.
    depth_axis: vec3<f32>,
    // The corner's place in each of the four pictures.
    u: vec4<f32>,
    v: vec4<f32>,
    // The same at every corner.
    pictures: vec4<u32>,
    weights: vec4<f32>,
}

struct ImpostorSurface {
    color: vec3<f32>,
    alpha: f32,
    // In the mesh's space. It is a mean, and must not be normalised: a crown's leaves face many ways.
    normal: vec3<f32>,
    depth: f32,
}

// `corner` has an x and a y of -1 or 1. `to_viewer` is the direction in which the plant is seen, in the world.
fn impostor_corner(
    instance: Instance,
    center: vec3<f32>,
    radii: vec3<f32>,
    to_viewer: vec3<f32>,
    corner: vec2<f32>,
) -> ImpostorCorner {
    var undone = instance;
    undone.rotation.w = -instance.rotation.w;
    let view = normalize(instance_rotate(undone, to_viewer) / (instance.scale * radii));
    let level = length(view.xz);
    let heading = select(view.xz / level, vec2(0.0, 1.0), level < 1e-6);
    let right = vec3(heading.y, 0.0, -heading.x);
    let point = right * corner.x + cross(view, right) * corner.y;

    let turn = radians(360.0);
    let steps = vec2(turn / f32(IMPOSTOR_AZIMUTHS), turn / f32(2u * (IMPOSTOR_ELEVATIONS - 1u)));
    let grid = vec2(atan2(heading.x, heading.y) + turn, acos(clamp(-view.y, -1.0, 1.0))) / steps;
    let first = vec2(floor(grid.x), min(floor(grid.y), f32(IMPOSTOR_ELEVATIONS - 2u)));
    let columns = first.x + vec4(0.0, 1.0, 0.0, 1.0);
    let rows = first.y + vec4(0.0, 0.0, 1.0, 1.0);

    let azimuths = columns * steps.x;
    let from_below = rows * steps.y;
    let across = point.x * cos(azimuths) - point.z * sin(azimuths);
    let ahead = point.x * sin(azimuths) + point.z * cos(azimuths);
    let up = point.y * sin(from_below) + ahead * cos(from_below);
    return ImpostorCorner(
        center + point * radii,
        view * radii,
        0.5 + 0.5 * across,
        0.5 - 0.5 * up,
        vec4<u32>(rows) * IMPOSTOR_AZIMUTHS + vec4<u32>(columns) % IMPOSTOR_AZIMUTHS,
        saturate(1.0 - abs(grid.x - columns)) * saturate(1.0 - abs(grid.y - rows)),
    );
}

// `colors` is `Rgba8UnormSrgb`, `surfaces` is `Rgba8Snorm`, and the sampler clamps and is trilinear.
fn impostor_surface(
    colors: texture_2d_array<f32>,
    surfaces: texture_2d_array<f32>,
    trilinear: sampler,
    u: vec4<f32>,
    v: vec4<f32>,
    pictures: vec4<u32>,
    weights: vec4<f32>,
) -> ImpostorSurface {
    var color = vec4(0.0);
    var surface = vec4(0.0);
    // The quad is as wide as a picture, so that one level of the mipmaps serves all four.
    let uv = vec2(u.x, v.x);
    let pixel = max(length(dpdx(uv)), length(dpdy(uv))) * f32(textureDimensions(colors).x);
    let level = log2(max(pixel, 1.0));
    for (var index = 0; index < 4; index++) {
        let at = vec2(u[index], v[index]);
        color += weights[index] * textureSampleLevel(colors, trilinear, at, pictures[index], level);
        surface += weights[index] * textureSampleLevel(surfaces, trilinear, at, pictures[index], level);
    }
    let shown = max(color.a, 1e-3);
    return ImpostorSurface(color.rgb / shown, color.a, surface.xyz / shown, surface.w / shown);
}
