/* Loads the library that it is given, uses its threads on a scene, and unloads it, several times over. Linux
 * only. */
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sward.h>
#include <unistd.h>

#define EXPECT(claim) expect((claim), #claim)
#define CALL(name, ...) EXPECT(((__typeof__(name) *)dlsym(library, #name))(__VA_ARGS__) == SWARD_OK)

static const char *library_path;
static const char *scene_path;

static void expect(bool holds, const char *claim) {
    if (!holds) {
        fprintf(stderr, "unload.c: %s\n", claim);
        abort();
    }
}

static int count_threads(void) {
    DIR *folder = opendir("/proc/self/task");
    EXPECT(folder != NULL);
    int count = 0;
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        count += entry->d_name[0] != '.';
    }
    closedir(folder);
    return count;
}

/* The kernel lists a thread for a moment after it has been joined. */
static bool threads_fall_to(int count) {
    for (int tries = 0; tries < 1000 && count_threads() > count; tries++) {
        usleep(10000);
    }
    return count_threads() == count;
}

static void *play(void *library) {
    SwardWorld world;
    SwardRuntimeSettings settings;
    SwardPlant plant;
    const SwardEvent *events;
    size_t count;
    CALL(sward_world_load, scene_path, NULL, &world);
    CALL(sward_runtime_settings_init, &settings, sizeof settings);
    settings.thread_count = 2;
    CALL(sward_start, world, &settings);
    CALL(sward_nearest, world, (SwardVec3){0, 0, 0}, 1e7, NULL, 0, &plant);
    CALL(sward_flush, world, &plant.position, 1, &events, &count);
    EXPECT(count > 0);
    CALL(sward_world_destroy, world);
    return NULL;
}

static void *open_library(void) {
    void *library = dlopen(library_path, RTLD_NOW);
    EXPECT(library != NULL);
    return library;
}

static void *play_and_unload(void *unused) {
    void *library = open_library();
    play(library);
    EXPECT(dlclose(library) == 0);
    return unused;
}

static void on_a_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, work, argument) == 0);
    EXPECT(pthread_join(thread, NULL) == 0);
    EXPECT(threads_fall_to(1));
}

int main(int count, char **arguments) {
    EXPECT(count == 3);
    library_path = arguments[1];
    scene_path = arguments[2];
    for (int round = 0; round < 3; round++) {
        /* A thread that has used the library ends after the unloading. */
        on_a_thread(play_and_unload, NULL);

        /* With all such threads gone, the library's code really goes. */
        void *library = open_library();
        on_a_thread(play, library);
        EXPECT(dlclose(library) == 0);
        EXPECT(dlopen(library_path, RTLD_NOW | RTLD_NOLOAD) == NULL);
    }
    play_and_unload(NULL);
    EXPECT(threads_fall_to(1));
    return 0;
}
