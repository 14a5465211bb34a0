/* An engine's numbers go wrong. A call may refuse them, but it must not panic or spoil the world. */
#include "support.h"

#define SURVIVES(call) EXPECT((call) != SWARD_PANIC)

enum { ROOM = 64 };

static void ask(SwardWorld world, double number) {
    const SwardVec3 point = {number, 0, 20};
    SwardPlant plants[ROOM];
    SwardVariety varieties[ROOM];
    size_t count;
    double answer;
    SURVIVES(sward_nearest(world, point, 10, NULL, 0, plants));
    SURVIVES(sward_nearest(world, MIDDLE, number, NULL, 0, plants));
    SURVIVES(sward_in_sphere(world, point, number, NULL, 0, plants, ROOM, &count));
    SURVIVES(sward_in_box(world, point, MIDDLE, NULL, 0, plants, ROOM, &count));
    SURVIVES(sward_varieties_at(world, point, 1, NULL, 0, varieties, ROOM, &count));
    SURVIVES(sward_varieties_at(world, MIDDLE, number, NULL, 0, varieties, ROOM, &count));
    SURVIVES(sward_cover(world, point, MIDDLE, &answer));
    SURVIVES(sward_ground_at(world, (SwardVec2){number, 20}, &answer, NULL));

    SwardView view;
    SwardCast cast;
    SwardImpact impact;
    INIT(sward_view_init, view);
    INIT(sward_cast_init, cast);
    cast.stops_at_terrain = true;
    double *const fields[] = {&cast.origin.x, &cast.direction.z, &cast.max_distance, &cast.radius};
    for (size_t index = 0; index < sizeof fields / sizeof *fields; index++) {
        cast.origin = (SwardVec3){0, 1, 5};
        cast.direction = (SwardVec3){1, 0, 0};
        cast.max_distance = 100;
        *fields[index] = number;
        SURVIVES(sward_cast(world, &cast, &impact));
        SURVIVES(sward_pick(world, &cast, &view, &impact));
    }

    const SwardRegion region = {{number, 0}, {20, 20}};
    SURVIVES(sward_removals_save(world, &region, NULL, 0, &count));
    SURVIVES(sward_delta_cut(world, NULL, 0, region, NULL, 0, &count));
}

static void look(SwardWorld world, double number) {
    const SwardVec3 eye = {number, 0, 20};
    const SwardPlane plane = {number, 0, 1, number};
    SwardView view;
    SwardRange ranges[ROOM];
    size_t count;
    INIT(sward_view_init, view);
    view.distance_scale = number;
    SURVIVES(sward_cull(world, &view, ranges, ROOM, &count));
    view.distance_scale = 1;
    view.eye = eye;
    SURVIVES(sward_cull(world, &view, ranges, ROOM, &count));
    view.eye = MIDDLE;
    view.planes = &plane;
    view.plane_count = 1;
    SURVIVES(sward_cull(world, &view, ranges, ROOM, &count));

    const SwardEvent *events;
    SURVIVES(sward_flush(world, &eye, 1, &events, &count));
    SURVIVES(sward_set_quality(world, (SwardQuality){(float)number, (float)number}));

    SwardTrackerSettings settings;
    SwardTracker tracker;
    const SwardTrackerEvent *changes;
    INIT(sward_tracker_settings_init, settings);
    OK(sward_tracker_create(world, &settings, &tracker));
    SURVIVES(sward_tracker_flush(tracker, &eye, 1, &changes, &count));
    settings.radius = number;
    settings.update_seconds = INFINITY;
    SURVIVES(sward_tracker_set_settings(tracker, &settings));
    SURVIVES(sward_tracker_update(tracker, &MIDDLE, 1, &changes, &count));
    OK(sward_tracker_destroy(tracker));
}

static void edit(SwardWorld world, double number) {
    const SwardVec2 points[] = {{number, 1}, {2, 3}, {4, number}};
    for (uint32_t kind = 0; kind < SWARD_SHAPE_KIND_ALONG; kind++) {
        SwardShape shape = circle(20, 20, number);
        shape.kind = kind;
        shape.sides = points[0];
        shape.width = 1;
        shape.points = points;
        shape.point_count = 3;
        SwardExclusion exclusion;
        SURVIVES(sward_mow(world, &shape, NULL, 0));
        SURVIVES(sward_restore_plants(world, &shape, NULL, 0));
        SURVIVES(sward_exclusion_add(world, &shape, NULL, 0, &exclusion));
    }
    SURVIVES(sward_set_path(world, "road", points, 3, true, true));

    SwardPlacedPlant rock;
    uint64_t id;
    INIT(sward_placed_plant_init, rock);
    rock.position.x = number;
    SURVIVES(sward_foliage_place(world, ROCK, &rock, &id));
    SURVIVES(sward_foliage_paint(world, ROCK, points[0], 2, 1));
    SURVIVES(sward_foliage_paint(world, ROCK, points[1], number, 0.01));
    SURVIVES(sward_foliage_paint(world, ROCK, points[1], 2, number));
    SURVIVES(sward_foliage_erase(world, ROCK, points[1], number, number));

    SwardBrush brush;
    INIT(sward_brush_init, brush);
    SURVIVES(sward_paint(world, 0, &brush, (float)number));
    SURVIVES(sward_paint_blended(world, 0, NULL, 0, &brush, (float)number));
    SURVIVES(sward_sculpt(world, &brush, number));
    SURVIVES(sward_flatten(world, &brush, number));
    brush.radius = number;
    SURVIVES(sward_smooth(world, &brush));
    SURVIVES(sward_punch_holes(world, &brush));
}

static void use_a_tree(double number) {
    const float wild = (float)number;
    SwardBox boxes[ROOM];
    uint32_t order[ROOM];
    for (int x = 0; x < ROOM; x++) {
        boxes[x] = (SwardBox){{x % 3 == 0 ? wild : (float)x, 0, 0}, {(float)x, 1, 1}};
    }
    SwardTree tree;
    OK(sward_tree_build(boxes, ROOM, order, &tree));
    SwardView view;
    SwardTreeCull cubes;
    INIT(sward_view_init, view);
    INIT(sward_tree_cull_init, cubes);
    cubes.positions = boxes;
    cubes.position_stride = sizeof *boxes;
    cubes.count = ROOM;
    cubes.lod = &wild;
    cubes.lod_count = 1;
    cubes.cull[1] = wild;
    SwardRange ranges[ROOM];
    size_t count;
    const SwardVec3 point = {number, 0, 0};
    SURVIVES(sward_tree_cull(tree, &view, &cubes, ranges, ROOM, &count));
    SURVIVES(sward_tree_query_sphere(tree, point, number, ranges, ROOM, &count));
    SURVIVES(sward_tree_query_ray(tree, MIDDLE, point, number, ranges, ROOM, &count));
    OK(sward_tree_destroy(tree));
}

static bool go_on(void *user, const SwardSection *section) {
    return user == NULL && section != NULL;
}

static void scatter(double number) {
    const SwardLayout layout = make_layout();
    SwardPlacement placement;
    SwardScatterer scatterer;
    INIT(sward_placement_init, placement);
    placement.bounds.max[0] = (float)number;
    SURVIVES(sward_scatterer_create(layout, &placement, &scatterer));

    const SwardCircle circles[] = {{{number, 5}, 1}, {{5, 5}, number}};
    SwardScatterGround ground;
    INIT(sward_scatter_ground_init, ground);
    ground.rect = make_ground().rect;
    ground.heights = make_ground().heights;
    ground.height_count = SAMPLES;
    SURVIVES(sward_scatter(scatterer, &ground, go_on, NULL));
    ground.circles = circles;
    ground.circle_count = 2;
    SURVIVES(sward_scatter(scatterer, &ground, go_on, NULL));
    OK(sward_scatterer_destroy(scatterer));
    OK(sward_layout_destroy(layout));
}

static void use_a_rect(SwardWorld world, SwardRect rect) {
    const SwardLayout layout = make_layout();
    SwardGround ground = make_ground();
    ground.rect = rect;
    ground.height_count = 1;
    SwardTile tile;
    size_t count;
    SURVIVES(sward_tile_create(layout, &ground, &tile));
    SURVIVES(sward_write_heights(world, rect, ground.heights, 1));
    SURVIVES(sward_write_holes(world, rect, NULL, 0));
    SURVIVES(sward_read_heights(world, rect, NULL, 0, &count));
    SURVIVES(sward_read_layer(world, 0, rect, NULL, 0, &count));
    SURVIVES(sward_read_holes(world, rect, NULL, 0, &count));
    SURVIVES(sward_invalidate(world, rect));
    SURVIVES(sward_remove_tile(world, rect.min[0], rect.max[1]));
    SURVIVES(sward_layout_tile_rect(layout, rect.min[0], rect.max[1], &rect));
    OK(sward_tile_destroy(tile));
    OK(sward_layout_destroy(layout));
}

static SwardWorld begin(void) {
    const SwardWorld world = make_world();
    start(world);
    flush(world);
    return world;
}

static void end(SwardWorld world) {
    const Events events = flush(world);
    for (size_t index = 0; index < events.count; index++) {
        EXPECT(events.each[index].kind != SWARD_EVENT_KIND_FAILED);
    }
    OK(sward_world_destroy(world));
}

int main(void) {
    const double numbers[] = {NAN, INFINITY, -INFINITY, 1e300, -1e30, 3e9, -1, 0, 1e-310};
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        const SwardWorld world = begin();
        ask(world, numbers[index]);
        look(world, numbers[index]);
        edit(world, numbers[index]);
        end(world);
        use_a_tree(numbers[index]);
        scatter(numbers[index]);
    }
    const SwardRect rects[] = {{{INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX}},
                               {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}},
                               {{INT32_MAX, INT32_MAX}, {INT32_MAX, INT32_MAX}},
                               {{30, 30}, {10, 10}}};
    for (size_t index = 0; index < sizeof rects / sizeof *rects; index++) {
        const SwardWorld world = begin();
        use_a_rect(world, rects[index]);
        end(world);
    }
    return 0;
}
