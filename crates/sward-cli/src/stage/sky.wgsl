// One triangle behind everything: a gradient from the fog's colour, the sun, and a sheet of cloud.

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Fragment {
    let screen = vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    // The matrix has no translation, so its rows are the camera's axes, scaled.
    let rows = transpose(frame.view_projection);
    let right = rows[0].xyz / dot(rows[0].xyz, rows[0].xyz);
    let up = rows[1].xyz / dot(rows[1].xyz, rows[1].xyz);
    return Fragment(vec4(screen, 0.0, 1.0), rows[3].xyz + right * screen.x + up * screen.y);
}

fn cloud(start: vec2<f32>) -> f32 {
    var at = start;
    var sum = 0.0;
    var weight = 0.5;
    for (var octave = 0; octave < 5; octave++) {
        sum += weight * noise(at, 256);
        at = mat2x2(1.7, 1.3, -1.3, 1.7) * at + 5.0;
        weight *= 0.5;
    }
    return sum;
}

@fragment
fn sky(in: Fragment) -> @location(0) vec4<f32> {
    let ray = normalize(in.ray);
    let up = max(ray.y, 0.0);
    var color = mix(frame.fog_color, vec3(0.12, 0.30, 0.72), 1.0 - exp(-4.5 * up));

    let sunward = max(dot(ray, frame.to_sun), 0.0);
    color += vec3(1.0, 0.9, 0.7) * (0.3 * pow(sunward, 24.0) + 4.0 * smoothstep(0.9997, 0.9999, sunward));

    let density = cloud(ray.xz / (up + 0.16) * 1.7 + 11.0);
    let cover = smoothstep(0.03, 0.33, density) * smoothstep(0.0, 0.14, up);
    let lit = mix(vec3(1.15, 1.12, 1.08), vec3(0.72, 0.76, 0.84), smoothstep(0.25, 0.6, density));
    return frame_output(mix(color, lit, 0.92 * cover));
}
