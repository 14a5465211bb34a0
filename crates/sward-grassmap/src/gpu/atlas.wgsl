// One pass of a component's atlas. `cpu.rs` and `noise.rs` are its twin, and must give the same bytes.
//
// `words` holds these records. A record's place is never 0, so 0 means none.
//   pass    origin in the atlas (2), first sample in the textures (2), detail or 0 if it has no height,
//           then for each of its four bytes a mask record and a noise record
//   mask    start, count and (slot, factor) of the terms, count and slots of `times`,
//           remap gain (0 for none), low, high, shift
//   noise   strength, count of octaves, then for each: key, amplitude, step (2), cell (2), fraction (2)

@group(0) @binding(0) var<storage, read> words: array<u32>;
@group(0) @binding(1) var heights: texture_2d<u32>;
@group(0) @binding(2) var layers: texture_2d_array<u32>;

const FULL = 65280;
const FRACTION = 20u;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat, either) record: u32,
}

// The viewport is the pass's place, so a quad over clip space is the component seen from straight above,
// one pixel to a sample.
@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) record: u32) -> Corner {
    let position = vec2<f32>(vec2(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
    return Corner(vec4(position, 0.0, 1.0), record);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let local = vec2<u32>(in.position.xy) - pair(in.record);
    let texel = local + pair(in.record + 2u);

    var bytes = vec4(0u);
    let detail = words[in.record + 4u];
    if detail != 0u {
        let height = textureLoad(heights, texel / detail, 0).r;
        bytes = vec4(height & 255u, height >> 8u, 0u, 0u);
    }
    for (var channel = 0u; channel < 4u; channel++) {
        let records = pair(in.record + 5u + 2u * channel);
        if records.x != 0u {
            var value = mask(records.x, texel);
            if records.y != 0u {
                value = scaled(value, noise(records.y, local));
            }
            // Direct3D's older compiler, FXC, refuses a store through a computed index of a vector.
            bytes = select(bytes, vec4((value + 128u) >> 8u), vec4(0u, 1u, 2u, 3u) == vec4(channel));
        }
    }
    // Blue comes first in memory.
    return vec4<f32>(bytes.zyxw) / 255.0;
}

fn pair(at: u32) -> vec2<u32> {
    return vec2(words[at], words[at + 1u]);
}

fn scaled(value: u32, factor: u32) -> u32 {
    return ((value + 1u) * factor) >> 16u;
}

fn mask(record: u32, texel: vec2<u32>) -> u32 {
    var sum = bitcast<i32>(words[record]);
    var at = record + 2u;
    for (var left = words[record + 1u]; left > 0u; left--) {
        sum += i32(textureLoad(layers, texel, words[at], 0).r) * bitcast<i32>(words[at + 1u]);
        at += 2u;
    }
    var value = u32(clamp(sum >> 4u, 0, FULL));

    for (var left = words[at]; left > 0u; left--) {
        at++;
        value = scaled(value, textureLoad(layers, texel, words[at], 0).r * 257u);
    }

    let gain = words[at + 1u];
    if gain != 0u {
        let range = pair(at + 2u);
        let above = clamp(value, range.x, range.y) - range.x;
        value = (((above << words[at + 4u]) * gain) >> 16u) << 1u;
    }
    return value;
}

// What is left of the mask, out of 65,535.
fn noise(record: u32, local: vec2<u32>) -> u32 {
    var sum = 0;
    for (var index = 0u; index < words[record + 1u]; index++) {
        sum += octave(record + 2u + 8u * index, local);
    }
    let t = u32(clamp(sum, -4096, 4095) + 4096) << 3u;
    let square = (t * t) >> 16u;
    let halved = (square >> 1u) * 3u - ((square * t) >> 16u);
    return 65535u - ((min(2u * halved, 65535u) * words[record]) >> 16u);
}

// This and `scramble` mirror `noise.rs`, which credits their constants.
fn octave(at: u32, local: vec2<u32>) -> i32 {
    let place = pair(at + 6u) + local * pair(at + 2u);
    let cell = pair(at + 4u) + (place >> vec2(FRACTION));
    let along_x = vec4<i32>(spline(place.x));
    let along_z = vec4<i32>((spline(place.y) * words[at + 1u]) >> vec4(8u));
    let columns = (cell.x + vec4(0u, 1u, 2u, 3u)) * 0x9e3779b1u;
    let row_keys = scramble(vec4(words[at]) ^ (cell.y + vec4(0u, 1u, 2u, 3u)));

    var sum = 0;
    for (var row = 0u; row < 4u; row++) {
        let values = bitcast<vec4<i32>>(scramble(vec4(row_keys[row]) ^ columns)) >> vec4(16u);
        sum += ((dot(values, along_x) >> 14u) * along_z[row]) >> 16u;
    }
    return sum;
}

fn spline(place: u32) -> vec4<u32> {
    let t = (place >> (FRACTION - 10u)) & 1023u;
    let rest = 1024u - t;
    let first = (rest * rest * rest / 6u) >> 16u;
    let second = (0x80000000u / 3u + t * t * t / 2u - t * t * 1024u) >> 16u;
    let last = (t * t * t / 6u) >> 16u;
    return vec4(first, second, 16384u - first - second - last, last);
}

fn scramble(input: vec4<u32>) -> vec4<u32> {
    var bits = (input ^ (input >> vec4(16u))) * 0x85ebca6bu;
    bits = (bits ^ (bits >> vec4(13u))) * 0xc2b2ae35u;
    return bits ^ (bits >> vec4(16u));
}
