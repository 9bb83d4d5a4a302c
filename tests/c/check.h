// What the C test programs share. Each runs in the repository's root, and exits with 0 if all is well.
#ifndef CHECK_H
#define CHECK_H

#define _GNU_SOURCE
#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "voxcue.h"

#define CHECK(condition)                                                  \
    do {                                                                  \
        if (!(condition)) {                                               \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            _exit(1);                                                     \
        }                                                                 \
    } while (0)

#define OK(call) CHECK((call) == VOXCUE_OK)

// `call` passes &error. It must fail with `status`, and its message must hold `cause`.
#define FAILS(status, cause, call)                                                      \
    do {                                                                                \
        voxcue_error *error = NULL;                                                     \
        voxcue_status returned = (call);                                                \
        int named = strstr(voxcue_error_message(error), cause) != NULL;                 \
        if (returned != (status) || !named)                                             \
            fprintf(stderr, "status %d: %s\n", returned, voxcue_error_message(error));  \
        CHECK(returned == (status) && voxcue_error_status(error) == (status) && named); \
        voxcue_error_free(error);                                                       \
    } while (0)

// The samples of a mono 16-bit WAV file with the plain 44-byte header.
static inline int16_t *read_wav(const char *path, size_t *count) {
    FILE *file = fopen(path, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    *count = (size_t)(ftell(file) - 44) / 2;
    int16_t *samples = malloc(*count * 2);
    CHECK(samples && fseek(file, 44, SEEK_SET) == 0 && fread(samples, 2, *count, file) == *count);
    fclose(file);
    return samples;
}

static inline long resident_kb(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%*d %ld", &pages) == 1);
    fclose(file);
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

static inline int thread_count(void) {
    int count = -2;
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks);
    while (readdir(tasks)) count++;
    closedir(tasks);
    return count;
}

static inline double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// A seeded number from 0 to `below` - 1 (Knuth's linear congruential generator).
static inline uint32_t draw(uint64_t *state, uint32_t below) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 33) % below;
}

#endif
