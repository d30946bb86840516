/* Key sets read from a file. A key ends at a tab, so the first column of a TSV file will do. */
#include "bench/fail.h"
#include "bench/keys/source.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_KEY_BYTES 511 /* LMDB's limit */

static void add_key(const bench_key_source *source, const char *text, size_t size,
                    size_t line_number, bench_key_list *keys) {
    if (!source->integers) {
        if (size > MAX_KEY_BYTES)
            bench_refuse("%s:%zu: a key of %zu bytes; LMDB takes at most %d", source->name,
                         line_number, size, MAX_KEY_BYTES);
        bench_key_list_add(keys, og_slice_of(text, size));
        return;
    }
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || end != text + size || errno != 0)
        bench_refuse("%s:%zu: not a decimal number below 2^64; for text, give --text-file",
                     source->name, line_number);
    bench_key_list_add_u64(keys, number);
}

static void produce_from_file(const bench_key_source *source, size_t count, bench_key_list *keys) {
    FILE *file = fopen(source->name, "re");
    if (!file)
        bench_refuse("cannot open %s: %s", source->name, strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    for (size_t number = 1; keys->count < count && getline(&line, &capacity, file) > 0; number++) {
        size_t size = strcspn(line, "\t\r\n");
        if (size > 0)
            add_key(source, line, size, number, keys);
    }
    if (ferror(file))
        bench_refuse("cannot read %s: %s", source->name, strerror(errno));
    free(line);
    (void)fclose(file);
}

bench_key_source bench_key_source_file(const char *path, bool integers) {
    /* Said now, and not after the key sets that come before it have run. */
    if (access(path, R_OK) != 0)
        bench_refuse("cannot read %s: %s", path, strerror(errno));
    return (bench_key_source){path, produce_from_file, .integers = integers, .is_file = true};
}
