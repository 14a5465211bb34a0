// Decides each plant of the batches that the CPU has let through. It follows instance.wgsl and levels.wgsl.

struct View {
    // With unit normals, in metres from the eye.
    planes: array<vec4<f32>, 6>,
    // The least and then the greatest x and z at which a plant may be trampled.
    trampled: vec4<f32>,
    distance_scale: f32,
    cross_fade: f32,
    wind: f32,
}

// Instances that lie together in the page. The jobs are laid end to end, with a thread for each instance.
struct Job {
    // From the eye.
    origin: vec3<f32>,
    // The first thread after this job's.
    end: u32,
    // Added to a thread's number, it wraps round to that thread's slot in the page.
    to_slot: u32,
    first_bin: u32,
    bins: u32,
}

// One level of one variety, and the room for its plants.
struct Bin {
    // The box around the meshes and the root.
    center: vec3<f32>,
    height: f32,
    half_size: vec3<f32>,
    first_slot: u32,
    // Negative when the plants are never culled.
    cull: vec2<f32>,
    span: vec2<f32>,
    count: atomic<u32>,
    // Those of them that a finer level has too.
    repeated: atomic<u32>,
}

struct Draw {
    index_count: u32,
    instance_count: u32,
    // The first index, the base vertex and the first instance.
    starts: array<u32, 3>,
    bin: u32,
}

struct Slot {
    first: vec4<u32>,
    second: vec4<u32>,
}

@group(0) @binding(0) var<storage, read_write> bins: array<Bin>;
@group(0) @binding(1) var<uniform> view: View;
@group(0) @binding(2) var<storage> jobs: array<Job>;
@group(0) @binding(3) var<storage> page: array<Slot>;
@group(0) @binding(4) var<storage, read_write> culled: array<Slot>;
// Only `count_draws` has it, in the view's place.
@group(0) @binding(1) var<storage, read_write> draws: array<Draw>;

fn job_of(thread: u32) -> Job {
    var low = 0u;
    var high = arrayLength(&jobs) - 1u;
    while low < high {
        let middle = (low + high) / 2u;
        if thread < jobs[middle].end {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    return jobs[low];
}

// Whether no plane has all of a plant's own turned box behind it, however wind and trampling bend it.
fn is_in_view(instance: Instance, root: vec3<f32>, bin: u32) -> bool {
    let height = abs(bins[bin].height * instance.scale.y);
    let may_be_trampled = all(view.trampled.xy <= root.xz) && all(root.xz <= view.trampled.zw);
    let margin = view.wind * min(height, 1.0) + select(0.0, min(1.22 * height, 2.5), may_be_trampled);
    let center = root + instance_offset(instance, bins[bin].center);
    let half_size = bins[bin].half_size;
    let axes = mat3x3(
        instance_offset(instance, vec3(half_size.x, 0.0, 0.0)),
        instance_offset(instance, vec3(0.0, half_size.y, 0.0)),
        instance_offset(instance, vec3(0.0, 0.0, half_size.z)),
    );
    for (var index = 0; index < 6; index++) {
        let plane = view.planes[index];
        if dot(plane.xyz, center) + plane.w + dot(abs(plane.xyz * axes), vec3(1.0)) + margin < 0.0 {
            return false;
        }
    }
    return true;
}

@compute @workgroup_size(64)
fn cull_plants(@builtin(global_invocation_id) thread: vec3<u32>) {
    let job = job_of(thread.x);
    if thread.x >= job.end {
        return;
    }
    let slot = page[thread.x + job.to_slot];
    let instance = decode_instance(PackedInstance(slot.first, slot.second));
    let root = job.origin + instance.position;
    let range = length(root) * view.distance_scale;
    let cull = bins[job.first_bin].cull;
    if (cull.y >= 0.0 && instance_shrink(instance, range, cull) <= 0.0) || !is_in_view(instance, root, job.first_bin) {
        return;
    }
    var is_drawn = false;
    for (var bin = job.first_bin; bin < job.first_bin + job.bins; bin++) {
        let share = level_share(range, bins[bin].span, view.cross_fade);
        if share.x < share.y {
            let index = bins[bin].first_slot + atomicAdd(&bins[bin].count, 1u);
            culled[index] = Slot(vec4(bitcast<vec3<u32>>(root), instance.id), slot.second);
            if is_drawn {
                atomicAdd(&bins[bin].repeated, 1u);
            }
            is_drawn = true;
        }
    }
}

@compute @workgroup_size(64)
fn count_draws(@builtin(global_invocation_id) thread: vec3<u32>) {
    if thread.x < arrayLength(&draws) {
        draws[thread.x].instance_count = atomicLoad(&bins[draws[thread.x].bin].count);
    }
}
