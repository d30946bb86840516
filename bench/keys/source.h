/* Where a key set comes from, and the targets that depend on its shape. */
#ifndef OG_BENCH_KEYS_SOURCE_H
#define OG_BENCH_KEYS_SOURCE_H

#include "bench/keys/list.h"

typedef struct bench_key_source bench_key_source;

struct bench_key_source {
    const char *name; /* a file's path */
    /* Adds up to `count` keys. They may repeat and be in any order, but sorted ones save time. */
    void (*produce)(const bench_key_source *source, size_t count, bench_key_list *keys);
    bool integers;
    bool is_file;
    bool loads_in_order;
    double target_filter_bits; /* 0 for no target */
};

/* The generated set of this name, or NULL. */
const bench_key_source *bench_key_source_find(const char *name);

/* A file with a key on each line: text, or decimal numbers if `integers`. */
bench_key_source bench_key_source_file(const char *path, bool integers);

/* What produces the `text` set. */
void bench_text_keys_produce(const bench_key_source *source, size_t count, bench_key_list *keys);

#endif
