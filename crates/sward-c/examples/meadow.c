/* A world on the program's own arrays: grow it, paint a wood, fell a tree, and cull.
 *
 * cc meadow.c $(pkg-config --cflags --libs sward) -o meadow && ./meadow
 */
#include "common.h"

#include <inttypes.h>

enum { QUADS = 200, SAMPLES = (QUADS + 1) * (QUADS + 1), MOST_RANGES = 4096 };

static SwardWorld make_world(void) {
    static uint16_t heights[SAMPLES];
    static uint8_t weights[SAMPLES];
    uint8_t *wood = weights;
    const SwardRect rect = {{0, 0}, {QUADS, QUADS}};
    SwardGround ground;
    make_ground(rect, heights, &wood, &ground);

    const SwardLayout layout = make_layout();
    SwardFlora flora;
    SwardWorld world;
    check(sward_flora_load("flora.toml", NULL, &flora));
    check(sward_world_from_arrays(layout, &ground, flora, &world));
    check(sward_flora_destroy(flora));
    check(sward_layout_destroy(layout));
    return world;
}

/* A loading screen. In each frame after it, a game calls sward_tick in the same way. */
static void catch_up(SwardWorld world, SwardVec3 eye) {
    const SwardEvent *events;
    size_t count;
    check(sward_flush(world, &eye, 1, &events, &count));
    size_t plants = 0;
    for (size_t index = 0; index < count; index++) {
        if (events[index].kind == SWARD_EVENT_KIND_ADDED || events[index].kind == SWARD_EVENT_KIND_REPLACED) {
            plants += events[index].batch.instance_count;
        }
    }
    printf("%zu events, with %zu plants to upload\n", count, plants);
}

static void paint_a_wood(SwardWorld world, SwardVec2 center) {
    SwardBrush brush;
    check(sward_brush_init(&brush, sizeof brush));
    brush.center = center;
    brush.radius = 15;
    check(sward_paint(world, 0, &brush, 1));
}

static void fell_the_nearest_oak(SwardWorld world, SwardVec3 eye) {
    SwardVariety oak;
    SwardPlant tree;
    check(sward_variety_find(world, "oak", &oak));
    check(sward_nearest(world, eye, 100, &oak, 1, &tree));
    check(sward_remove_plant(world, oak, tree.id, NULL));
    printf("felled an oak %.1f m away\n", tree.distance);
}

static uint64_t draw_all_to_the_east(SwardWorld world, SwardVec3 eye) {
    const SwardPlane east = {1, 0, 0, -eye.x};
    SwardView view;
    check(sward_view_init(&view, sizeof view));
    view.eye = eye;
    view.planes = &east;
    view.plane_count = 1;

    static SwardRange ranges[MOST_RANGES];
    size_t count;
    check(sward_cull(world, &view, ranges, MOST_RANGES, &count));
    uint64_t hash = 0;
    for (size_t index = 0; index < count; index++) {
        SwardBatch batch;
        check(sward_batch(world, ranges[index].batch, &batch));
        hash += hash_range(batch.origin, batch.instances, ranges[index]);
    }
    return hash;
}

int main(void) {
    const SwardWorld world = make_world();
    SwardRuntimeSettings settings;
    check(sward_runtime_settings_init(&settings, sizeof settings));
    check(sward_start(world, &settings));

    const SwardVec3 eye = {100, 8, 100};
    catch_up(world, eye);
    paint_a_wood(world, (SwardVec2){115, 100});
    fell_the_nearest_oak(world, eye);
    catch_up(world, eye);
    printf("hash %016" PRIx64 "\n", draw_all_to_the_east(world, eye));

    check(sward_world_destroy(world));
    return 0;
}
