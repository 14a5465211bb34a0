// An engine's frame loop over endless ground. Its own threads load the tiles and run sward's tasks, its
// renderer follows the events, and its physics follows a tracker.
#include "common.h"

#include <cinttypes>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

namespace {

// Stands for the engine's job system. It runs what is left before it ends.
class Jobs {
public:
    explicit Jobs(int thread_count) {
        for (int index = 0; index < thread_count; index++) {
            threads.emplace_back([this] { work(); });
        }
    }

    ~Jobs() {
        {
            const std::lock_guard lock(mutex);
            is_ending = true;
        }
        wake.notify_all();
        for (std::thread &thread : threads) {
            thread.join();
        }
    }

    void add(std::function<void()> job) {
        const std::lock_guard lock(mutex);
        queue.push_back(std::move(job));
        wake.notify_one();
    }

    static void spawn(void *user, SwardTask task) noexcept {
        static_cast<Jobs *>(user)->add([task] { check(sward_task_run(task)); });
    }

private:
    void work() {
        for (;;) {
            std::unique_lock lock(mutex);
            wake.wait(lock, [this] { return is_ending || !queue.empty(); });
            if (queue.empty()) {
                return;
            }
            const std::function<void()> job = std::move(queue.front());
            queue.pop_front();
            lock.unlock();
            job();
        }
    }

    std::mutex mutex;
    std::condition_variable wake;
    std::deque<std::function<void()>> queue;
    bool is_ending = false;
    std::vector<std::thread> threads;
};

// Stands for the engine's terrain streaming. Ticks and trackers ask for tiles separately, so it keeps what it
// has loaded. A real one would drop the far tiles.
class Ground {
public:
    ~Ground() {
        for (const auto &[place, tile] : tiles) {
            check(sward_tile_destroy(tile));
        }
        check(sward_layout_destroy(layout));
    }

    SwardWorld make_world(Jobs &loader) {
        jobs = &loader;
        SwardTileSource source;
        check(sward_tile_source_init(&source, sizeof source));
        source.tile = give;
        source.user = this;

        SwardFlora flora = 0;
        SwardWorld world = 0;
        check(sward_flora_load("flora.toml", nullptr, &flora));
        check(sward_world_from_tiles(layout, &source, flora, &world));
        check(sward_flora_destroy(flora));
        return world;
    }

private:
    static uint32_t give(void *user, int32_t x, int32_t z, SwardTile *tile) noexcept {
        Ground &ground = *static_cast<Ground *>(user);
        const std::lock_guard lock(ground.mutex);
        const auto [entry, is_new] = ground.tiles.try_emplace({x, z}, 0);
        if (is_new) {
            ground.jobs->add([&ground, x, z] { ground.load(x, z); });
        }
        if (entry->second == 0) {
            return SWARD_TILE_STATE_PENDING;
        }
        check(sward_tile_share(entry->second, tile));
        return SWARD_TILE_STATE_READY;
    }

    void load(int32_t x, int32_t z) {
        SwardRect rect;
        check(sward_layout_tile_rect(layout, x, z, &rect));
        const size_t side = static_cast<size_t>(rect.max[0] - rect.min[0]) + 1;
        std::vector<uint16_t> heights(side * side);
        std::vector<uint8_t> weights(side * side);
        uint8_t *wood = weights.data();
        SwardGround arrays;
        make_ground(rect, heights.data(), &wood, &arrays);

        SwardTile tile = 0;
        check(sward_tile_create(layout, &arrays, &tile));
        const std::lock_guard lock(mutex);
        tiles[{x, z}] = tile;
    }

    SwardLayout layout = make_layout();
    Jobs *jobs = nullptr;
    std::mutex mutex;
    // 0 while it is loading.
    std::map<std::pair<int32_t, int32_t>, SwardTile> tiles;
};

class Renderer {
public:
    void follow(const SwardEvent &event) {
        const SwardBatch &batch = event.batch;
        if (event.kind == SWARD_EVENT_KIND_ADDED || event.kind == SWARD_EVENT_KIND_REPLACED) {
            if (batch.index >= buffers.size()) {
                buffers.resize(batch.index + 1);
            }
            buffers[batch.index] = {batch.origin, {batch.instances, batch.instances + batch.instance_count}};
        } else if (event.kind == SWARD_EVENT_KIND_REMOVED) {
            buffers[batch.index] = {};
        } else if (event.kind == SWARD_EVENT_KIND_FAILED) {
            fprintf(stderr, "sward: %s\n", event.message);
        }
    }

    void cull(SwardWorld world, SwardVec3 eye) {
        const SwardPlane east = {1, 0, 0, -eye.x};
        SwardView view;
        check(sward_view_init(&view, sizeof view));
        view.eye = eye;
        view.planes = &east;
        view.plane_count = 1;

        SwardStatus status = sward_cull(world, &view, ranges.data(), ranges.size(), &range_count);
        if (status == SWARD_SHORT_BUFFER) {
            ranges.resize(2 * range_count);
            status = sward_cull(world, &view, ranges.data(), ranges.size(), &range_count);
        }
        check(status);
    }

    [[nodiscard]] uint64_t draw() const {
        uint64_t hash = 0;
        for (size_t index = 0; index < range_count; index++) {
            const Buffer &buffer = buffers[ranges[index].batch];
            hash += hash_range(buffer.origin, buffer.instances.data(), ranges[index]);
        }
        return hash;
    }

private:
    // Stands for a buffer on the GPU.
    struct Buffer {
        SwardVec3 origin;
        std::vector<SwardInstance> instances;
    };

    std::vector<Buffer> buffers;
    std::vector<SwardRange> ranges;
    size_t range_count = 0;
};

class Game {
public:
    Game(SwardWorld level, Jobs &jobs) : world(level) {
        SwardRuntimeSettings settings;
        check(sward_runtime_settings_open_world(&settings, sizeof settings));
        settings.threads = SWARD_THREADS_HOST;
        settings.spawn = Jobs::spawn;
        settings.user = &jobs;
        check(sward_start(world, &settings));

        SwardTrackerSettings tracking;
        check(sward_tracker_settings_init(&tracking, sizeof tracking));
        tracking.radius = 30;
        tracking.hysteresis = 0;
        check(sward_tracker_create(world, &tracking, &tracker));
    }

    ~Game() {
        check(sward_tracker_destroy(tracker));
        check(sward_world_destroy(world));
    }

    void frame(SwardVec3 eye) {
        const SwardEvent *events = nullptr;
        size_t count = 0;
        check(sward_tick(world, &eye, 1, &events, &count));
        for (size_t index = 0; index < count; index++) {
            renderer.follow(events[index]);
        }
        renderer.cull(world, eye);

        const SwardTrackerEvent *changes = nullptr;
        check(sward_tracker_update(tracker, &eye, 1, &changes, &count));
        for (size_t index = 0; index < count; index++) {
            const SwardPlant &plant = changes[index].plant;
            if (changes[index].kind == SWARD_TRACKER_EVENT_KIND_LEFT) {
                bodies.erase({plant.variety, plant.id});
            } else {
                bodies.insert({plant.variety, plant.id});
            }
        }
        // Stands for the rest of the frame.
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }

    [[nodiscard]] bool has_caught_up() const {
        SwardProgress progress;
        bool has_all_bodies = false;
        check(sward_progress(world, &progress, sizeof progress));
        check(sward_tracker_is_complete(tracker, &has_all_bodies));
        return progress.is_complete && has_all_bodies;
    }

    void report() const {
        printf("%zu trees have bodies\n", bodies.size());
        printf("hash %016" PRIx64 "\n", renderer.draw() + bodies.size());
    }

private:
    SwardWorld world;
    SwardTracker tracker = 0;
    Renderer renderer;
    std::set<std::pair<SwardVariety, uint64_t>> bodies;
};

} // namespace

int main() {
    // They end in the opposite order: the game stops asking, the jobs finish, and then the ground can go.
    Ground ground;
    Jobs jobs(3);
    Game game(ground.make_world(jobs), jobs);

    SwardVec3 eye = {0, 8, 20};
    for (int frame = 0; frame < 150; frame++) {
        eye.x += 2;
        game.frame(eye);
    }
    while (!game.has_caught_up()) {
        game.frame(eye);
    }
    game.report();
    return 0;
}
