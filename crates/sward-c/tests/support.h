/* What the tests share: checks, and a level world whose plants stand where they can be worked out by hand. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sward.h>

#define EXPECT(claim) expect((claim), #claim, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == SWARD_OK)
#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(sward_last_error(), (words)) != NULL)
#define REFUSES(call) EXPECT(is_refusal(call))
#define INIT(function, value) OK(function(&(value), sizeof(value)))

static inline void expect(bool holds, const char *claim, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nthe last error: %s\n", file, line, claim, sward_last_error());
        abort();
    }
}

static inline bool is_refusal(SwardStatus status) {
    const char *words = status == SWARD_NULL_POINTER ? "is null" : "stale";
    return (status == SWARD_NULL_POINTER || status == SWARD_STALE_HANDLE) &&
           strstr(sward_last_error(), words) != NULL;
}

static inline bool is_near(double found, double expected) {
    return fabs(found - expected) < 0.01;
}

/* The posts stand at 5, 15, 25 and 35 m along each axis, and the ground is at 0 m. */
enum { QUADS = 40, SAMPLES = (QUADS + 1) * (QUADS + 1), POSTS = 16, POST = 0, ROCK = 1 };

#define POST_FLORA                                                                                           \
    "[[grass]]\nname = 'field'\nlayers = ['soil']\n"                                                         \
    "[[grass.variety]]\nname = 'post'\nsampler = 'rows'\nspacing = [10, 10]\nrandom_yaw = false\ncover = "   \
    "0.5\n"                                                                                                  \
    "bounds = [[-1, 0, -1], [1, 4, 1]]\ncollider = { cylinder = { radius = 0.5, height = 4 } }\n"            \
    "user = { hard = true }\n"

#define FLORA POST_FLORA "[[foliage_variety]]\nname = 'rock'\n"

static inline SwardLayout make_layout_of(const char *const *layers, size_t layer_count) {
    SwardTerrainSettings settings;
    INIT(sward_terrain_settings_init, settings);
    settings.height_range[0] = 0;
    settings.height_range[1] = 65.535;
    settings.layers = layers;
    settings.layer_count = layer_count;
    SwardLayout layout;
    OK(sward_layout_create(&settings, &layout));
    return layout;
}

static inline SwardLayout make_layout(void) {
    const char *layers[] = {"soil"};
    return make_layout_of(layers, 1);
}

static inline SwardGround make_ground(void) {
    static uint16_t heights[SAMPLES];
    static uint8_t soil[SAMPLES];
    static const uint8_t *layers[] = {soil};
    memset(soil, 255, sizeof soil);
    SwardGround ground;
    INIT(sward_ground_init, ground);
    ground.rect = (SwardRect){{0, 0}, {QUADS, QUADS}};
    ground.heights = heights;
    ground.height_count = SAMPLES;
    ground.layers = layers;
    ground.layer_count = 1;
    ground.weight_count = SAMPLES;
    return ground;
}

/* On the arrays above, or on `source` if that is not null. It destroys the layout. */
static inline SwardWorld make_world_in(SwardLayout layout, const SwardTileSource *source) {
    const SwardGround ground = make_ground();
    SwardFlora flora;
    SwardWorld world;
    OK(sward_flora_parse(FLORA, NULL, &flora));
    OK(source ? sward_world_from_tiles(layout, source, flora, &world)
              : sward_world_from_arrays(layout, &ground, flora, &world));
    OK(sward_flora_destroy(flora));
    OK(sward_layout_destroy(layout));
    return world;
}

static inline SwardWorld make_world_on(const SwardTileSource *source) {
    return make_world_in(make_layout(), source);
}

static inline SwardWorld make_world(void) {
    return make_world_on(NULL);
}

static inline void start(SwardWorld world) {
    SwardRuntimeSettings settings;
    INIT(sward_runtime_settings_init, settings);
    settings.threads = SWARD_THREADS_NONE;
    OK(sward_start(world, &settings));
}

static const SwardVec3 MIDDLE = {20, 0, 20};

typedef struct Events {
    const SwardEvent *each;
    size_t count;
} Events;

static inline Events flush(SwardWorld world) {
    Events events;
    OK(sward_flush(world, &MIDDLE, 1, &events.each, &events.count));
    return events;
}

static inline size_t count_of(SwardWorld world, SwardVariety variety) {
    size_t count;
    const SwardStatus status = sward_in_sphere(world, MIDDLE, 100, &variety, 1, NULL, 0, &count);
    EXPECT(status == (count > 0 ? SWARD_SHORT_BUFFER : SWARD_OK));
    return count;
}

static inline SwardPlant post_at(SwardWorld world, double x, double z) {
    SwardPlant post;
    OK(sward_nearest(world, (SwardVec3){x, 0, z}, 0.01, NULL, 0, &post));
    return post;
}

static inline SwardShape circle(double x, double z, double radius) {
    SwardShape shape;
    INIT(sward_shape_init, shape);
    shape.center = (SwardVec2){x, z};
    shape.radius = radius;
    return shape;
}

#endif
