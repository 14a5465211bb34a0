/* One world is used from several threads at once, each with the small stack that a job system gives. */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)

#include "support.h"

#include <pthread.h>

/* The manual promises that this is enough. */
enum { STACK_BYTES = 128 * 1024, READERS = 3, ROUNDS = 30 };

static pthread_barrier_t all_have_begun;

static pthread_t begin(void *(*work)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_t thread;
    EXPECT(pthread_attr_init(&attributes) == 0);
    EXPECT(pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0);
    EXPECT(pthread_create(&thread, &attributes, work, argument) == 0);
    EXPECT(pthread_attr_destroy(&attributes) == 0);
    return thread;
}

/* False once the world is gone. One post comes and goes. */
static bool sees_the_posts(SwardWorld world) {
    SwardView view;
    SwardRange range;
    SwardPlant plants[POSTS];
    size_t count;
    INIT(sward_view_init, view);
    SwardStatus status = sward_cull(world, &view, &range, 1, &count);
    if (status == SWARD_OK) {
        EXPECT(count == 1 && range.count >= POSTS - 1);
        status = sward_in_sphere(world, MIDDLE, 100, NULL, 0, plants, POSTS, &count);
    }
    EXPECT(status == SWARD_OK ? count >= POSTS - 1 : status == SWARD_STALE_HANDLE);
    return status == SWARD_OK;
}

static void *read_to_the_end(void *user) {
    const SwardWorld world = *(SwardWorld *)user;
    EXPECT(sees_the_posts(world));
    pthread_barrier_wait(&all_have_begun);
    while (sees_the_posts(world)) {
    }
    EXPECT(strstr(sward_last_error(), "is no world") != NULL);
    return NULL;
}

static void *edit_and_destroy(void *user) {
    const SwardWorld world = *(SwardWorld *)user;
    const uint64_t id = post_at(world, 15, 25).id;
    pthread_barrier_wait(&all_have_begun);
    for (int round = 0; round < ROUNDS; round++) {
        OK(sward_remove_plant(world, POST, id, NULL));
        EXPECT(flush(world).each[0].batch.instance_count == POSTS - 1);
        OK(sward_restore_plant(world, POST, id, NULL));
        EXPECT(flush(world).each[0].batch.instance_count == POSTS);
    }
    OK(sward_world_destroy(world));
    return NULL;
}

static void run_at_once(void *user, SwardTask task) {
    EXPECT(user == NULL);
    OK(sward_task_run(task));
}

static void *prepare(void *user) {
    const SwardWorld world = make_world();
    SwardRuntimeSettings settings;
    INIT(sward_runtime_settings_init, settings);
    settings.threads = SWARD_THREADS_HOST;
    settings.spawn = run_at_once;
    OK(sward_start(world, &settings));
    flush(world);
    *(SwardWorld *)user = world;
    return NULL;
}

int main(void) {
    SwardWorld world;
    EXPECT(pthread_join(begin(prepare, &world), NULL) == 0);
    EXPECT(pthread_barrier_init(&all_have_begun, NULL, READERS + 1) == 0);
    pthread_t threads[READERS + 1];
    for (int index = 0; index <= READERS; index++) {
        threads[index] = begin(index < READERS ? read_to_the_end : edit_and_destroy, &world);
    }
    for (int index = 0; index <= READERS; index++) {
        EXPECT(pthread_join(threads[index], NULL) == 0);
    }
    EXPECT(strcmp(sward_last_error(), "") == 0);
    return 0;
}
