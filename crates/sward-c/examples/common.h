/* What both examples use: a check, a made-up landscape, and a hash of the plants in sight. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <stdio.h>
#include <stdlib.h>
#include <sward.h>

static inline void check(SwardStatus status) {
    if (status != SWARD_OK) {
        fprintf(stderr, "sward: %s\n", sward_last_error());
        abort();
    }
}

/* Falls from half the period to 0, and rises again. */
static inline int32_t wave(int32_t at, int32_t period) {
    return abs((at % period + period) % period - period / 2);
}

/* Heights run from -256 m to 256 m by default, so these hills lie from 0 m to 8 m. */
static inline uint16_t height_at(int32_t x, int32_t z) {
    return (uint16_t)(32768 + 8 * wave(x, 140) + 10 * wave(z, 90));
}

static inline uint8_t wood_at(int32_t x, int32_t z) {
    return (uint8_t)(5 * wave(x + z, 100));
}

/* Fills both arrays, row by row, and points `ground` at them. `wood` must outlast it too. */
static inline void make_ground(SwardRect rect, uint16_t *heights, uint8_t **wood, SwardGround *ground) {
    size_t count = 0;
    for (int32_t z = rect.min[1]; z <= rect.max[1]; z++) {
        for (int32_t x = rect.min[0]; x <= rect.max[0]; x++) {
            heights[count] = height_at(x, z);
            (*wood)[count] = wood_at(x, z);
            count++;
        }
    }
    check(sward_ground_init(ground, sizeof *ground));
    ground->rect = rect;
    ground->heights = heights;
    ground->height_count = count;
    ground->layers = (const uint8_t *const *)wood;
    ground->layer_count = 1;
    ground->weight_count = count;
}

static inline SwardLayout make_layout(void) {
    const char *layers[] = {"wood"};
    SwardTerrainSettings settings;
    check(sward_terrain_settings_init(&settings, sizeof settings));
    settings.component_quads = 63;
    settings.layers = layers;
    settings.layer_count = 1;
    SwardLayout layout = 0;
    check(sward_layout_create(&settings, &layout));
    return layout;
}

/* FNV-1a. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    for (size_t index = 0; index < count; index++) {
        hash = (hash ^ ((const uint8_t *)bytes)[index]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

/* Stands for a draw call. The hashes of the plants are summed, since the batches may come in any order. */
static inline uint64_t hash_range(SwardVec3 origin, const SwardInstance *instances, SwardRange range) {
    const uint64_t of_origin = hash_bytes(UINT64_C(0xcbf29ce484222325) + range.lod, &origin, sizeof origin);
    uint64_t sum = 0;
    for (uint32_t index = range.first; index < range.first + range.count; index++) {
        sum += hash_bytes(of_origin, &instances[index], sizeof *instances);
    }
    return sum;
}

#endif
