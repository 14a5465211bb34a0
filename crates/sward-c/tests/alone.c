/* Scatter and the tree, with no world. */
#include "support.h"

static bool count_and_check(void *user, const SwardSection *section) {
    const SwardWorld world = make_world();
    for (size_t index = 0; index < section->instance_count; index++) {
        const SwardInstance *instance = &section->instances[index];
        const double x = section->origin.x + instance->position[0];
        const double z = section->origin.z + instance->position[2];
        uint64_t id;
        OK(sward_instance_id(instance, section->id_base[0], section->id_base[1], &id));
        EXPECT(id == post_at(world, x, z).id);
    }
    OK(sward_world_destroy(world));

    SwardTree tree;
    SwardNode root;
    size_t count;
    OK(sward_tree_from_leaves(section->leaves, section->leaf_count, &tree));
    OK(sward_tree_nodes(tree, &root, 1, &count));
    EXPECT(root.instances[1] == section->instance_count);
    OK(sward_tree_destroy(tree));
    *(size_t *)user += section->instance_count;
    return true;
}

static size_t scattered(const SwardPlacement *placement, const SwardScatterGround *ground) {
    const SwardLayout layout = make_layout();
    SwardScatterer scatterer;
    size_t count = 0;
    OK(sward_scatterer_create(layout, placement, &scatterer));
    OK(sward_scatter(scatterer, ground, count_and_check, &count));
    OK(sward_scatterer_destroy(scatterer));
    OK(sward_layout_destroy(layout));
    return count;
}

static bool count_only(void *user, const SwardSection *section) {
    *(size_t *)user += section->instance_count;
    return true;
}

static void scatter_gives_the_plants_of_a_world_and_keeps_the_rules(void) {
    SwardPlacement placement;
    INIT(sward_placement_init, placement);
    placement.lattice = "post";
    placement.sampler = SWARD_SAMPLER_ROWS;
    placement.spacing[0] = 10;
    placement.spacing[1] = 10;
    placement.jitter = 0;
    SwardScatterGround ground;
    INIT(sward_scatter_ground_init, ground);
    ground.rect = make_ground().rect;
    ground.heights = make_ground().heights;
    ground.height_count = SAMPLES;
    EXPECT(scattered(&placement, &ground) == POSTS);

    const SwardShape shapes[] = {circle(20, 20, 8), circle(35, 35, 1)};
    const SwardCircle corner = {{5, 5}, 1};
    ground.exclusions = shapes;
    ground.exclusion_count = 2;
    ground.circles = &corner;
    ground.circle_count = 1;
    EXPECT(scattered(&placement, &ground) == POSTS - 6);

    static const uint8_t bare[SAMPLES];
    ground.mask = bare;
    ground.mask_count = SAMPLES;
    EXPECT(scattered(&placement, &ground) == 0);

    const SwardVec2 fence[] = {{1, 30}, {22, 30}};
    placement.sampler = SWARD_SAMPLER_PATH;
    placement.path = fence;
    placement.path_count = 2;
    placement.spacing[0] = 2;
    ground.mask_count = 0;
    const SwardLayout layout = make_layout();
    SwardScatterer scatterer;
    size_t count = 0;
    OK(sward_scatterer_create(layout, &placement, &scatterer));
    OK(sward_scatter(scatterer, &ground, count_only, &count));
    EXPECT(count == 11);
    OK(sward_scatterer_destroy(scatterer));
    OK(sward_layout_destroy(layout));
}

enum { CUBES = 2000 };

/* Whether the ranges hold the cubes from x = first to last, and few others. */
static bool hold(const SwardRange *ranges, size_t count, const uint32_t *order, uint32_t first,
                 uint32_t last) {
    uint32_t wanted = 0;
    uint32_t all = 0;
    for (size_t range = 0; range < count; range++) {
        for (uint32_t index = 0; index < ranges[range].count; index++) {
            const uint32_t x = order[ranges[range].first + index];
            wanted += x >= first && x <= last;
            all++;
        }
    }
    return wanted == last - first + 1 && all < CUBES / 2;
}

static void a_tree_over_a_row_of_cubes_finds_them(void) {
    static SwardBox boxes[CUBES];
    static SwardBox sorted[CUBES];
    static uint32_t order[CUBES];
    for (int x = 0; x < CUBES; x++) {
        boxes[x] = (SwardBox){{(float)x, 0, 0}, {(float)x + 0.5F, 0.5F, 0.5F}};
    }
    SwardTree tree;
    OK(sward_tree_build(boxes, CUBES, order, &tree));
    for (int index = 0; index < CUBES; index++) {
        sorted[index] = boxes[order[index]];
    }

    SwardView view;
    INIT(sward_view_init, view);
    view.eye.x = 1000;
    SwardTreeCull cubes;
    INIT(sward_tree_cull_init, cubes);
    cubes.positions = sorted[0].min;
    cubes.position_stride = sizeof *sorted;
    cubes.cull[0] = 100.5F;
    cubes.cull[1] = 100.5F;
    SwardRange ranges[64];
    size_t count;
    FAILS(sward_tree_cull(tree, &view, &cubes, ranges, 64, &count), SWARD_INVALID, "`count` is 0");
    cubes.count = CUBES;
    OK(sward_tree_cull(tree, &view, &cubes, ranges, 64, &count));
    EXPECT(hold(ranges, count, order, 900, 1100));
    OK(sward_tree_query_box(tree, (SwardBox){{10, 0, 0}, {300, 1, 1}}, ranges, 64, &count));
    EXPECT(hold(ranges, count, order, 10, 300));
    OK(sward_tree_query_sphere(tree, (SwardVec3){1500, 0, 0}, 200, ranges, 64, &count));
    EXPECT(hold(ranges, count, order, 1300, 1700));
    OK(sward_tree_query_ray(tree, (SwardVec3){700, 0.2, 0.2}, (SwardVec3){-2, 0, 0}, 150, ranges, 64,
                            &count));
    EXPECT(hold(ranges, count, order, 400, 700));
    OK(sward_tree_destroy(tree));
}

int main(void) {
    scatter_gives_the_plants_of_a_world_and_keeps_the_rules();
    a_tree_over_a_row_of_cubes_finds_them();
    return 0;
}
