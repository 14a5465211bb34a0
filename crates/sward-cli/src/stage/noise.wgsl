fn noise_corner(cell: vec2<i32>, period: i32) -> f32 {
    let wrapped = bitcast<vec2<u32>>(cell & vec2(period - 1));
    // The first constants are from xxHash and MurmurHash3, and the last two from Chris Wellons's hash prospector.
    var hash = (wrapped.x * 0x9e3779b1u) ^ (wrapped.y * 0x85ebca6bu + 0x27d4eb2fu);
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    hash = (hash ^ (hash >> 13u)) * 0x297a2d39u;
    return f32(hash >> 8u) / 8388608.0 - 1.0;
}

// Value noise from -1 to 1. It repeats after `period` cells, which is a power of two.
fn noise(at: vec2<f32>, period: i32) -> f32 {
    let cell = vec2<i32>(floor(at));
    let t = smoothstep(vec2(0.0), vec2(1.0), at - floor(at));
    let low = mix(noise_corner(cell, period), noise_corner(cell + vec2(1, 0), period), t.x);
    let high = mix(noise_corner(cell + vec2(0, 1), period), noise_corner(cell + vec2(1, 1), period), t.x);
    return mix(low, high, t.y);
}
