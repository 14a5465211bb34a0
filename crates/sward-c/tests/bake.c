/* Prints the hash of the bake of the scene that it is given, which must be Rust's. */
#include "../examples/common.h"

#include <inttypes.h>

static bool add(void *user, const SwardBatch *batch) {
    const SwardRange all = {0, 0, (uint32_t)batch->instance_count, 0};
    *(uint64_t *)user += hash_range(batch->origin, batch->instances, all);
    return true;
}

int main(int count, char **arguments) {
    SwardWorld world;
    check(sward_world_load(arguments[count - 1], NULL, &world));
    SwardBakeSettings settings;
    check(sward_bake_settings_init(&settings, sizeof settings));
    uint64_t hash = 0;
    check(sward_bake(world, &settings, add, &hash));
    check(sward_world_destroy(world));
    printf("hash %016" PRIx64 "\n", hash);
    return 0;
}
