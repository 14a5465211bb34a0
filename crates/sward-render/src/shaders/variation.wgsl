// The factor on a plant's colours. Two loosely related numbers from its random byte set its brightness and its warmth.
fn color_variation(random: f32, amount: f32) -> vec3<f32> {
    let varied = (vec2(random, fract(random * 15.7)) * 2.0 - 1.0) * amount;
    return (1.0 + varied.x) * (1.0 + varied.y * vec3(1.0, 0.1, -0.5));
}
