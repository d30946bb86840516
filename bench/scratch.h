/* The folder that holds the stores, and what the benchmark does to their files. */
#ifndef OG_BENCH_SCRATCH_H
#define OG_BENCH_SCRATCH_H

#include <stdbool.h>
#include <stdint.h>

/* Makes a new folder inside `parent`, which is removed however this process ends. Call it once,
 * before any thread starts. */
void bench_scratch_begin(const char *parent);

/* Returns once the folder is gone. */
void bench_scratch_end(void);

/* Whether its files live in memory, where nothing is ever cold. */
bool bench_scratch_is_in_memory(void);

uint64_t bench_scratch_free_bytes(void);

/* The path of `name` in the scratch folder. The caller frees it. */
char *bench_scratch_path(const char *name);

/* Leaves `path` as an empty folder. */
void bench_folder_renew(const char *path);

void bench_folder_remove(const char *path);

/* Writes its files out, so that no later turn pays for that. */
void bench_folder_sync(const char *path);

/* Drops its files from the OS cache. None may be mapped. */
void bench_folder_uncache(const char *path);

/* The blocks that its files take, so holes do not count and reserved space does. */
uint64_t bench_folder_disk_bytes(const char *path);

#endif
