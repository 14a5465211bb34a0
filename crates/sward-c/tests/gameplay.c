/* Edits, queries, trackers, felling and saves. */
#include "support.h"

static void brushes_and_arrays_edit_the_ground(SwardWorld world) {
    SwardBrush brush;
    INIT(sward_brush_init, brush);
    brush.center = (SwardVec2){5, 5};
    brush.radius = 4;
    double y;
    SwardVec3 normal;
    OK(sward_sculpt(world, &brush, 3));
    OK(sward_ground_at(world, brush.center, &y, &normal));
    EXPECT(is_near(y, 3) && is_near(normal.y, 1));
    OK(sward_flatten(world, &brush, 1));
    uint16_t height;
    size_t count;
    OK(sward_read_heights(world, (SwardRect){{5, 5}, {5, 5}}, &height, 1, &count));
    EXPECT(height == 1000);
    OK(sward_punch_holes(world, &brush));
    EXPECT(sward_ground_at(world, brush.center, &y, NULL) == SWARD_NOT_FOUND);
    EXPECT(count_of(world, POST) == POSTS - 1);
    OK(sward_fill_holes(world, &brush));
    EXPECT(count_of(world, POST) == POSTS);
    OK(sward_paint(world, 0, &brush, 0));
    EXPECT(count_of(world, POST) == POSTS - 1);

    const SwardGround ground = make_ground();
    OK(sward_write_layer(world, 0, ground.rect, ground.layers[0], SAMPLES));
    OK(sward_write_heights(world, ground.rect, ground.heights, SAMPLES));
    post_at(world, 5, 5);
    const uint8_t holes[] = {2, 2, 2, 2};
    OK(sward_write_holes(world, (SwardRect){{4, 4}, {6, 6}}, holes, 4));
    EXPECT(count_of(world, POST) == POSTS - 1);
    OK(sward_remove_tile(world, 0, 0));
    EXPECT(count_of(world, POST) == 0);

    SwardLayout layout;
    SwardTile tile;
    OK(sward_world_layout(world, &layout));
    OK(sward_tile_create(layout, &ground, &tile));
    OK(sward_insert_tile(world, tile));
    EXPECT(count_of(world, POST) == POSTS);
    OK(sward_tile_destroy(tile));
    OK(sward_layout_destroy(layout));
}

static void smoothing_spreads_a_spike_over_its_neighbours(SwardWorld world) {
    const SwardRect middle = {{20, 20}, {20, 20}};
    const uint16_t spike = 9000;
    OK(sward_write_heights(world, middle, &spike, 1));
    SwardBrush brush;
    INIT(sward_brush_init, brush);
    brush.center = (SwardVec2){20, 20};
    brush.radius = 4;
    OK(sward_smooth(world, &brush));
    uint16_t heights[9];
    size_t count;
    OK(sward_read_heights(world, (SwardRect){{19, 19}, {21, 21}}, heights, 9, &count));
    for (size_t i = 0; i < 9; i++) {
        EXPECT(heights[i] == spike / 9);
    }
}

static uint8_t weight_in_the_middle(SwardWorld world, uint32_t layer) {
    uint8_t weight;
    size_t count;
    OK(sward_read_layer(world, layer, (SwardRect){{20, 20}, {20, 20}}, &weight, 1, &count));
    return weight;
}

static void blended_paint_takes_its_weight_from_the_other_layers(void) {
    const char *layers[] = {"soil", "sand"};
    const uint32_t soil = 0;
    const uint32_t sand = 1;
    const SwardWorld world = make_world_in(make_layout_of(layers, 2), NULL);
    SwardBrush brush;
    INIT(sward_brush_init, brush);
    brush.center = (SwardVec2){20, 20};
    OK(sward_paint_blended(world, sand, &soil, 1, &brush, 0.2F));
    EXPECT(weight_in_the_middle(world, sand) == 51);
    EXPECT(weight_in_the_middle(world, soil) == 255 - 51);
    FAILS(sward_paint_blended(world, sand, &sand, 1, &brush, 1), SWARD_INVALID, "`others`");
    FAILS(sward_paint_blended(world, sand, NULL, 1, &brush, 1), SWARD_NULL_POINTER, "`others`");
    OK(sward_world_destroy(world));
}

typedef struct Loader {
    SwardLayout layout;
    int tiles_made;
} Loader;

static uint32_t make_tile(void *user, int32_t x, int32_t z, SwardTile *tile) {
    if (x != 0 || z != 0) {
        return SWARD_TILE_STATE_EMPTY;
    }
    Loader *loader = user;
    const SwardGround ground = make_ground();
    OK(sward_tile_create(loader->layout, &ground, tile));
    loader->tiles_made++;
    return SWARD_TILE_STATE_READY;
}

static void a_start_keeps_what_the_queries_have_loaded_even_if_it_fails(void) {
    Loader loader = {make_layout(), 0};
    SwardTileSource source;
    INIT(sward_tile_source_init, source);
    source.tile = make_tile;
    source.user = &loader;
    const SwardWorld world = make_world_on(&source);
    post_at(world, 5, 5);
    EXPECT(loader.tiles_made == 1);

    SwardRuntimeSettings wrong;
    INIT(sward_runtime_settings_init, wrong);
    wrong.guard_band = -1;
    FAILS(sward_start(world, &wrong), SWARD_INVALID, "`guard_band`");
    start(world);
    post_at(world, 5, 5);
    EXPECT(loader.tiles_made == 1);
    OK(sward_world_destroy(world));
    OK(sward_layout_destroy(loader.layout));
}

static void an_exclusion_takes_each_shape_and_goes(SwardWorld world) {
    SwardShape shape = circle(20, 20, 8);
    SwardExclusion exclusion;
    OK(sward_exclusion_add(world, &shape, NULL, 0, &exclusion));
    EXPECT(count_of(world, POST) == POSTS - 4);

    shape.kind = SWARD_SHAPE_KIND_BOX;
    shape.sides = (SwardVec2){40, 12};
    OK(sward_exclusion_set(world, exclusion, &shape));
    EXPECT(count_of(world, POST) == POSTS - 8);

    const SwardVec2 points[] = {{0, 5}, {40, 5}, {0, 15}, {20, 15}};
    OK(sward_set_path(world, "road", points, 2, false, false));
    shape.kind = SWARD_SHAPE_KIND_ALONG;
    shape.along = "road";
    shape.width = 2;
    OK(sward_exclusion_set(world, exclusion, &shape));
    EXPECT(count_of(world, POST) == POSTS - 4);
    OK(sward_set_path(world, "road", points + 2, 2, false, false));
    EXPECT(count_of(world, POST) == POSTS - 2);

    OK(sward_exclusion_remove(world, exclusion));
    EXPECT(count_of(world, POST) == POSTS);
    FAILS(sward_exclusion_remove(world, exclusion), SWARD_STALE_HANDLE, "no exclusion");
}

static void queries_find_the_posts(SwardWorld world) {
    SwardCast cast;
    INIT(sward_cast_init, cast);
    cast.origin = (SwardVec3){0, 1, 15};
    cast.direction = (SwardVec3){2, 0, 0};
    cast.radius = 0.25;
    SwardImpact impact;
    OK(sward_cast(world, &cast, &impact));
    EXPECT(is_near(impact.distance, 4.25) && is_near(impact.point.x, 4.5) && is_near(impact.normal.x, -1));
    EXPECT(impact.is_plant && impact.plant.id == post_at(world, 5, 15).id);

    SwardView view;
    INIT(sward_view_init, view);
    start(world);
    EXPECT(sward_pick(world, &cast, &view, &impact) == SWARD_NOT_FOUND);
    flush(world);
    OK(sward_pick(world, &cast, &view, &impact));

    cast.direction = (SwardVec3){0, -1, 0};
    cast.stops_at_terrain = true;
    OK(sward_cast(world, &cast, &impact));
    EXPECT(!impact.is_plant && is_near(impact.distance, 0.75));

    double y;
    OK(sward_ground_at(world, (SwardVec2){0, 0}, &y, NULL));
    EXPECT(is_near(y, 0));

    double cover;
    OK(sward_cover(world, (SwardVec3){0, 1, 5}, (SwardVec3){10, 1, 5}, &cover));
    EXPECT(is_near(cover, 1 - 0.5 * 0.5));

    SwardPlant plants[POSTS];
    size_t count;
    OK(sward_in_box(world, (SwardVec3){0, -1, 0}, (SwardVec3){30, 1, 20}, NULL, 0, plants, POSTS, &count));
    EXPECT(count == 6);
    SwardVariety met;
    OK(sward_varieties_at(world, (SwardVec3){5.5, 1, 5}, 0, NULL, 0, &met, 1, &count));
    EXPECT(count == 1 && met == POST);
}

static void a_tracker_tells_of_a_post_that_is_felled(SwardWorld world) {
    SwardTrackerSettings settings;
    INIT(sward_tracker_settings_init, settings);
    settings.radius = 8;
    SwardTracker tracker;
    OK(sward_tracker_create(world, &settings, &tracker));
    const SwardTrackerEvent *events;
    size_t count;
    OK(sward_tracker_flush(tracker, &MIDDLE, 1, &events, &count));
    EXPECT(count == 4 && events[0].kind == SWARD_TRACKER_EVENT_KIND_ENTERED);
    EXPECT(events[0].collider.radius == 0.5);

    const uint64_t id = events[0].plant.id;
    bool changed;
    OK(sward_remove_plant(world, POST, id, &changed));
    EXPECT(changed);
    OK(sward_tracker_flush(tracker, &MIDDLE, 1, &events, &count));
    EXPECT(count == 1 && events[0].kind == SWARD_TRACKER_EVENT_KIND_LEFT && events[0].plant.id == id);
    SwardPlant plant;
    EXPECT(sward_plant(world, POST, id, &plant) == SWARD_NOT_FOUND);
    OK(sward_restore_plant(world, POST, id, NULL));
    OK(sward_plant(world, POST, id, &plant));
    OK(sward_tracker_destroy(tracker));
}

static void deltas_keep_a_client_the_same(SwardWorld server) {
    const SwardWorld client = make_world();
    const SwardShape patch = circle(20, 20, 8);
    OK(sward_mow(server, &patch, NULL, 0));
    uint8_t bytes[256];
    size_t count;
    EXPECT(sward_delta_take(server, bytes, 1, &count) == SWARD_SHORT_BUFFER);
    OK(sward_remove_plant(server, POST, post_at(server, 5, 5).id, NULL));
    OK(sward_delta_take(server, bytes, sizeof bytes, &count));

    uint8_t part[256];
    size_t part_count;
    OK(sward_delta_cut(server, bytes, count, (SwardRegion){{0, 0}, {20, 20}}, part, sizeof part,
                       &part_count));
    OK(sward_delta_apply(client, part, part_count));
    EXPECT(count_of(client, POST) == POSTS - 2);
    FAILS(sward_delta_apply(client, bytes, count - 1), SWARD_BAD_DATA, "damaged");
    OK(sward_delta_apply(client, bytes, count));
    EXPECT(count_of(client, POST) == POSTS - 5);
    OK(sward_delta_take(server, bytes, sizeof bytes, &count));
    EXPECT(count == 0);

    OK(sward_restore_plants(server, &patch, NULL, 0));
    OK(sward_removals_save(server, NULL, bytes, sizeof bytes, &count));
    OK(sward_removals_load(client, bytes, count, true, NULL));
    EXPECT(count_of(client, POST) == POSTS - 5);
    size_t stale = 1;
    OK(sward_removals_load(client, bytes, count, false, &stale));
    EXPECT(count_of(client, POST) == POSTS - 1 && stale == 0);
    OK(sward_world_destroy(client));
}

static void plants_are_placed_by_hand_and_saved(SwardWorld world) {
    SwardPlacedPlant rock;
    INIT(sward_placed_plant_init, rock);
    uint64_t id;
    FAILS(sward_foliage_place(world, POST, &rock, &id), SWARD_INVALID, "foliage_variety");
    OK(sward_foliage_place(world, ROCK, &rock, &id));
    rock.position = (SwardVec3){3, 2, 8};
    OK(sward_foliage_replace(world, id, &rock));
    uint8_t bytes[256];
    size_t count;
    OK(sward_foliage_save(world, bytes, sizeof bytes, &count));
    OK(sward_foliage_delete(world, id));
    FAILS(sward_foliage_delete(world, id), SWARD_NOT_FOUND, "no hand-placed plant");

    OK(sward_foliage_paint(world, ROCK, (SwardVec2){20, 20}, 10, 1));
    EXPECT(fabs((double)count_of(world, ROCK) - 314) < 20);
    OK(sward_foliage_erase(world, ROCK, (SwardVec2){20, 20}, 10, 0));
    EXPECT(count_of(world, ROCK) == 0);

    OK(sward_foliage_load(world, bytes, count));
    SwardPlant plant;
    OK(sward_plant(world, ROCK, id, &plant));
    EXPECT(is_near(plant.position.y, 2) && is_near(plant.position.z, 8));
}

static void a_world_from_arrays_is_saved_as_a_scene(SwardWorld world) {
    OK(sward_world_save(world, "saved.toml"));
    SwardWorld loaded;
    OK(sward_world_load("saved.toml", NULL, &loaded));
    OK(sward_remove_plant(loaded, POST, post_at(world, 5, 5).id, NULL));
    OK(sward_world_save(loaded, "saved.toml"));
    OK(sward_world_destroy(loaded));
    OK(sward_world_load("saved.toml", NULL, &loaded));
    EXPECT(count_of(loaded, POST) == POSTS - 1);
    OK(sward_world_destroy(loaded));
}

static bool read_asset(void *user, const char *path, const uint8_t **bytes, size_t *count) {
    static const uint8_t heights[2 * SAMPLES];
    const bool is_scene = strcmp(path, "level/scene.toml") == 0;
    *bytes = is_scene ? user : heights;
    *count = is_scene ? strlen(user) : sizeof heights;
    return is_scene || strcmp(path, "level/flat.r16") == 0;
}

static void a_scene_loads_from_the_hosts_assets(void) {
    char text[] =
        "[terrain]\nheightmap = 'FLAT.r16'\nheight_range = [0, 10]\n"
        "[[grass]]\nname = 'all'\n[[grass.variety]]\nname = 'post'\nsampler = 'rows'\nspacing = [10, 10]";
    const char *paths[] = {"level/scene.toml", "level/flat.r16"};
    SwardAssets assets;
    INIT(sward_assets_init, assets);
    assets.read = read_asset;
    assets.user = text;
    SwardWorld world;
    FAILS(sward_world_load("level/scene.toml", &assets, &world), SWARD_BAD_DATA, "FLAT.r16");
    assets.paths = paths;
    assets.path_count = 2;
    OK(sward_world_load("level/scene.toml", &assets, &world));
    EXPECT(count_of(world, POST) == POSTS);
    OK(sward_world_destroy(world));
}

static void in_a_new_world(void (*test)(SwardWorld)) {
    const SwardWorld world = make_world();
    test(world);
    OK(sward_world_destroy(world));
}

int main(void) {
    in_a_new_world(brushes_and_arrays_edit_the_ground);
    in_a_new_world(smoothing_spreads_a_spike_over_its_neighbours);
    blended_paint_takes_its_weight_from_the_other_layers();
    a_start_keeps_what_the_queries_have_loaded_even_if_it_fails();
    in_a_new_world(an_exclusion_takes_each_shape_and_goes);
    in_a_new_world(queries_find_the_posts);
    in_a_new_world(a_tracker_tells_of_a_post_that_is_felled);
    in_a_new_world(deltas_keep_a_client_the_same);
    in_a_new_world(plants_are_placed_by_hand_and_saved);
    in_a_new_world(a_world_from_arrays_is_saved_as_a_scene);
    a_scene_loads_from_the_hosts_assets();
    return 0;
}
