/* Ticks, events and culling, with the host's tiles and jobs. */
#include "support.h"

static void set_flora(SwardWorld world, const char *text) {
    SwardFlora flora;
    OK(sward_flora_parse(text, NULL, &flora));
    OK(sward_world_set_flora(world, flora));
    OK(sward_flora_destroy(flora));
}

static void events_follow_a_batch_through_its_life(void) {
    const SwardWorld world = make_world();
    start(world);
    const SwardEvent added = flush(world).each[0];
    EXPECT(added.kind == SWARD_EVENT_KIND_ADDED && added.batch.instance_count == POSTS);

    const SwardPlant post = post_at(world, 15, 25);
    uint32_t index;
    size_t place;
    uint64_t id;
    SwardMatrix matrix;
    OK(sward_find_instance(world, POST, post.id, &index, &place));
    OK(sward_batch_plant_id(&added.batch, place, &id));
    OK(sward_instance_matrices(&added.batch.instances[place], 1, &matrix));
    EXPECT(index == added.batch.index && id == post.id);
    EXPECT(is_near(added.batch.origin.z + matrix.rows[2][3], 25) && is_near(matrix.rows[1][1], 1));

    OK(sward_remove_plant(world, POST, post.id, NULL));
    const SwardEvent replaced = flush(world).each[0];
    EXPECT(replaced.kind == SWARD_EVENT_KIND_REPLACED && !replaced.same_instances);
    EXPECT(replaced.batch.index == index && replaced.batch.instance_count == POSTS - 1);
    /* The old instances last until the next tick. */
    OK(sward_batch_plant_id(&added.batch, place, &id));
    EXPECT(id == post.id);

    set_flora(world, POST_FLORA "lod = [10]");
    EXPECT(flush(world).each[0].same_instances);

    Events events;
    OK(sward_flush(world, NULL, 0, &events.each, &events.count));
    EXPECT(events.count == 1 && events.each[0].kind == SWARD_EVENT_KIND_REMOVED);
    EXPECT(events.each[0].batch.index == index);
    SwardBatch batch;
    FAILS(sward_batch(world, index, &batch), SWARD_NOT_FOUND, "no live batch");
    OK(sward_world_destroy(world));
}

static void a_variety_keeps_its_number_under_a_new_flora(void) {
    const SwardWorld world = make_world();
    set_flora(world, "[[grass]]\nname = 'first'\n[[grass.variety]]\nname = 'moss'\n" POST_FLORA);
    SwardVariety moss;
    SwardVarietyInfo info;
    OK(sward_variety_find(world, "moss", &moss));
    EXPECT(moss == 2);
    OK(sward_variety_info(world, ROCK, &info, sizeof info));
    EXPECT(!info.is_in_flora);
    OK(sward_variety_info(world, POST, &info, sizeof info));
    EXPECT(strcmp(info.name, "post") == 0 && strcmp(info.user, "{\"hard\":true}") == 0);
    EXPECT(info.collider.kind == SWARD_COLLIDER_KIND_CYLINDER && info.bounds.max[1] == 4);

    SwardMeshPart part;
    size_t count;
    OK(sward_variety_mesh(world, moss, 9, &part, 1, &count));
    EXPECT(part.index_count > 0 && part.indices[part.index_count - 1] < part.vertex_count);
    OK(sward_world_destroy(world));
}

static size_t drawn(SwardWorld world, const SwardView *view) {
    SwardRange ranges[POSTS];
    size_t count;
    OK(sward_cull(world, view, ranges, POSTS, &count));
    size_t plants = 0;
    for (size_t index = 0; index < count; index++) {
        plants += ranges[index].count;
    }
    return plants;
}

static void a_view_and_the_quality_decide_what_is_drawn(void) {
    const SwardWorld world = make_world();
    start(world);
    flush(world);
    SwardView view;
    INIT(sward_view_init, view);
    view.eye = MIDDLE;
    EXPECT(drawn(world, &view) == POSTS);

    /* A camera that sees x and y from -10 to 10, and z from 0 to 100. */
    const double matrix[16] = {0.1, 0, 0, 0, 0, 0.1, 0, 0, 0, 0, 0.01, 0, 0, 0, 0, 1};
    SwardPlane planes[6];
    OK(sward_frustum_planes(matrix, planes));
    view.planes = planes;
    view.plane_count = 6;
    EXPECT(drawn(world, &view) == 4);

    const SwardVariety hidden = POST;
    view.hidden = &hidden;
    view.hidden_count = 1;
    EXPECT(drawn(world, &view) == 0);

    OK(sward_set_quality(world, (SwardQuality){0, 1}));
    flush(world);
    SwardCounters counters;
    OK(sward_counters(world, &counters, sizeof counters));
    EXPECT(counters.instances == 0 && count_of(world, POST) == POSTS);
    OK(sward_world_destroy(world));
}

typedef struct Host {
    SwardTile tile;
    int cancelled;
    SwardTask task;
} Host;

static uint32_t give(void *user, int32_t x, int32_t z, SwardTile *tile) {
    const Host *host = user;
    if (x != 0 || z != 0) {
        return SWARD_TILE_STATE_EMPTY;
    }
    if (host->tile == 0) {
        return SWARD_TILE_STATE_PENDING;
    }
    OK(sward_tile_share(host->tile, tile));
    return SWARD_TILE_STATE_READY;
}

static void cancel(void *user, int32_t x, int32_t z) {
    EXPECT(x == 0 && z == 0);
    ((Host *)user)->cancelled++;
}

static void load(Host *host, size_t layer_count) {
    const SwardLayout layout = make_layout();
    SwardGround ground = make_ground();
    ground.layer_count = layer_count;
    OK(sward_tile_destroy(host->tile));
    OK(sward_tile_create(layout, &ground, &host->tile));
    OK(sward_layout_destroy(layout));
}

static void a_pending_tile_is_waited_for_cancelled_and_asked_for_again(void) {
    Host host = {0, 0, 0};
    SwardTileSource source;
    INIT(sward_tile_source_init, source);
    source.tile = give;
    source.cancel = cancel;
    source.user = &host;
    const SwardWorld world = make_world_on(&source);
    start(world);
    EXPECT(flush(world).count == 0);
    SwardProgress progress;
    OK(sward_progress(world, &progress, sizeof progress));
    EXPECT(!progress.is_complete && progress.waiting_for_tiles > 0);
    OK(sward_stop(world));
    EXPECT(host.cancelled == 1);
    SwardPlant plant;
    FAILS(sward_nearest(world, MIDDLE, 10, NULL, 0, &plant), SWARD_TILE_PENDING, "still loading");

    load(&host, 1);
    start(world);
    EXPECT(flush(world).each[0].batch.instance_count == POSTS);
    load(&host, 0);
    OK(sward_invalidate(world, (SwardRect){{0, 0}, {QUADS, QUADS}}));
    EXPECT(flush(world).each[0].kind == SWARD_EVENT_KIND_REMOVED);
    OK(sward_world_destroy(world));
    OK(sward_tile_destroy(host.tile));
}

static void hold(void *user, SwardTask task) {
    ((Host *)user)->task = task;
}

static void a_task_runs_once_and_may_outlive_its_world(void) {
    Host host = {0, 0, 0};
    const SwardWorld world = make_world();
    SwardRuntimeSettings settings;
    INIT(sward_runtime_settings_init, settings);
    settings.threads = SWARD_THREADS_HOST;
    settings.spawn = hold;
    settings.user = &host;
    OK(sward_start(world, &settings));
    Events events;
    while (host.task == 0) {
        OK(sward_tick(world, &MIDDLE, 1, &events.each, &events.count));
    }
    OK(sward_world_destroy(world));
    OK(sward_task_run(host.task));
    FAILS(sward_task_run(host.task), SWARD_STALE_HANDLE, "is no task");
}

int main(void) {
    events_follow_a_batch_through_its_life();
    a_variety_keeps_its_number_under_a_new_flora();
    a_view_and_the_quality_decide_what_is_drawn();
    a_pending_tile_is_waited_for_cancelled_and_asked_for_again();
    a_task_runs_once_and_may_outlive_its_world();
    return 0;
}
