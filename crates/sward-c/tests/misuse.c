/* A host's mistakes give a status and a message, and lose nothing. */
#include "support.h"

static void a_handle_is_good_only_while_it_lives_and_for_its_own_kind(void) {
    const SwardWorld old = make_world();
    OK(sward_world_destroy(old));
    const SwardWorld world = make_world();
    uint32_t count;
    FAILS(sward_variety_count(old, &count), SWARD_STALE_HANDLE, "is no world");
    FAILS(sward_world_destroy(old), SWARD_STALE_HANDLE, "is no world");
    FAILS(sward_variety_count(world - (UINT64_C(1) << 32), &count), SWARD_STALE_HANDLE, "is no world");
    FAILS(sward_tile_destroy(world), SWARD_STALE_HANDLE, "is no tile");
    FAILS(sward_task_run(world), SWARD_STALE_HANDLE, "is no task");
    EXPECT(count_of(world, POST) == POSTS);
    OK(sward_world_destroy(world));
}

static void a_struct_of_another_size_is_not_read_or_written(void) {
    const SwardWorld world = make_world();
    /* On the heap, where valgrind sees any step past its end. */
    uint32_t *small = malloc(8);
    EXPECT(small != NULL);
    *small = 8;
    FAILS(sward_start(world, (SwardRuntimeSettings *)small), SWARD_WRONG_SIZE, "SwardRuntimeSettings");
    FAILS(sward_view_init((SwardView *)small, 8), SWARD_WRONG_SIZE, "given as 8");
    FAILS(sward_variety_info(world, POST, (SwardVarietyInfo *)small, 8), SWARD_WRONG_SIZE, "given as 8");
    free(small);
    OK(sward_world_destroy(world));
}

static void a_short_buffer_gets_the_first_part_and_the_whole_count(void) {
    const SwardWorld world = make_world();
    SwardPlant plants[3];
    plants[2].id = 12345;
    size_t count;
    const SwardVec3 corner = {0, 0, 0};
    FAILS(sward_in_sphere(world, corner, 100, NULL, 0, plants, 2, &count), SWARD_SHORT_BUFFER, "for 16");
    EXPECT(count == POSTS);
    EXPECT(is_near(plants[0].distance, sqrt(50)));
    EXPECT(plants[2].id == 12345);
    FAILS(sward_in_sphere(world, corner, 100, NULL, 0, NULL, 2, &count), SWARD_NULL_POINTER, "`plants`");
    FAILS(sward_in_sphere(world, corner, 1, NULL, 0, plants, SIZE_MAX, &count), SWARD_INVALID, "`plants`");
    OK(sward_world_destroy(world));
}

static void a_null_pointer_for_the_events_loses_none(void) {
    const SwardWorld world = make_world();
    start(world);
    size_t count;
    FAILS(sward_flush(world, &MIDDLE, 1, NULL, &count), SWARD_NULL_POINTER, "`events`");
    EXPECT(flush(world).count == 1);
    OK(sward_world_destroy(world));
}

static void bad_settings_are_named_and_the_world_stays(void) {
    const SwardWorld world = make_world();
    SwardRuntimeSettings settings;
    INIT(sward_runtime_settings_init, settings);
    settings.threads = 9;
    FAILS(sward_start(world, &settings), SWARD_INVALID, "`threads`");
    settings.threads = SWARD_THREADS_HOST;
    FAILS(sward_start(world, &settings), SWARD_NULL_POINTER, "`spawn`");
    settings.threads = SWARD_THREADS_NONE;
    settings.guard_band = -1;
    FAILS(sward_start(world, &settings), SWARD_INVALID, "`guard_band`");
    FAILS(sward_set_quality(world, settings.quality), SWARD_WRONG_STATE, "sward_start");
    settings.guard_band = 0;
    OK(sward_start(world, &settings));
    FAILS(sward_start(world, &settings), SWARD_WRONG_STATE, "sward_stop");
    SwardBudgets budgets;
    INIT(sward_budgets_init, budgets);
    budgets.tick_seconds = NAN;
    FAILS(sward_set_budgets(world, &budgets), SWARD_INVALID, "`tick_seconds`");
    budgets.tick_seconds = INFINITY;
    budgets.memory = 1000000;
    OK(sward_set_budgets(world, &budgets));
    budgets.size = 0;
    FAILS(sward_set_budgets(world, &budgets), SWARD_WRONG_SIZE, "SwardBudgets");
    OK(sward_budgets(world, &budgets, sizeof budgets));
    EXPECT(budgets.memory == 1000000);
    Events events;
    OK(sward_tick(world, &MIDDLE, 1, &events.each, &events.count));
    FAILS(sward_remove_plant(world, 7, 0, NULL), SWARD_NOT_FOUND, "no variety 7");
    OK(sward_world_destroy(world));
}

static void bad_input_says_where_it_is_bad(void) {
    SwardFlora flora = 1;
    FAILS(sward_flora_parse("[[grass]]\nnmae = 'x'", NULL, &flora), SWARD_BAD_DATA, "flora:2");
    EXPECT(flora == 0);
    FAILS(sward_flora_parse("\xff", NULL, &flora), SWARD_INVALID, "UTF-8");
    SwardWorld world;
    FAILS(sward_world_load("absent.toml", NULL, &world), SWARD_BAD_DATA, "absent.toml");

    const SwardLayout layout = make_layout();
    SwardGround ground = make_ground();
    ground.height_count--;
    SwardTile tile;
    FAILS(sward_tile_create(layout, &ground, &tile), SWARD_INVALID, "`heights` has 1680 values");
    OK(sward_layout_destroy(layout));
}

static uint32_t give_a_stale_tile(void *user, int32_t x, int32_t z, SwardTile *tile) {
    const SwardWorld world = *(SwardWorld *)user;
    double y;
    FAILS(sward_ground_at(world, (SwardVec2){x, z}, &y, NULL), SWARD_WRONG_STATE, "callback");
    FAILS(sward_world_destroy(world), SWARD_WRONG_STATE, "callback");
    *tile = 99;
    return SWARD_TILE_STATE_READY;
}

static void a_callback_cannot_deadlock_its_world_and_a_bad_tile_is_told(void) {
    SwardWorld world;
    SwardTileSource source;
    INIT(sward_tile_source_init, source);
    source.tile = give_a_stale_tile;
    source.user = &world;
    world = make_world_on(&source);
    SwardPlant plant;
    FAILS(sward_nearest(world, MIDDLE, 10, NULL, 0, &plant), SWARD_INVALID, "a stale handle");
    FAILS(sward_remove_tile(world, 0, 0), SWARD_WRONG_STATE, "sward_invalidate");
    start(world);
    const Events events = flush(world);
    EXPECT(events.count > 0 && events.each[0].kind == SWARD_EVENT_KIND_FAILED);
    EXPECT(strstr(events.each[0].message, "a stale handle") != NULL);
    OK(sward_world_destroy(world));
}

int main(void) {
    EXPECT(strcmp(sward_last_error(), "") == 0);
    EXPECT(strcmp(sward_version(), SWARD_VERSION) == 0);
    a_handle_is_good_only_while_it_lives_and_for_its_own_kind();
    a_struct_of_another_size_is_not_read_or_written();
    a_short_buffer_gets_the_first_part_and_the_whole_count();
    a_null_pointer_for_the_events_loses_none();
    bad_settings_are_named_and_the_world_stays();
    bad_input_says_where_it_is_bad();
    a_callback_cannot_deadlock_its_world_and_a_bad_tile_is_told();
    return 0;
}
