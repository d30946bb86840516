#include "bench/turns/command.h"

#include "bench/fail.h"
#include "bench/meter.h"
#include "bench/process.h"
#include "bench/scratch.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define HEADER_END "HEADER=END\n"
#define CHUNK_BYTES 65536

static char *text_path;

bool bench_command_exists(const bench_adapter *adapter) {
    return adapter == &bench_ogive || adapter == &bench_lmdb;
}

void bench_command_require(const bench_options *options) {
    for (size_t i = 0; i < options->engine_count; i++) {
        if (options->engines[i] == &bench_ogive)
            bench_process_run((const char *[]){options->ogive_path, "--help", NULL}, "/dev/null",
                              BENCH_EXIT_USAGE);
        if (options->engines[i] == &bench_lmdb)
            bench_process_run((const char *[]){"mdb_load", "-V", NULL}, "/dev/null",
                              BENCH_EXIT_USAGE);
    }
}

static FILE *open_text(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file)
        bench_fail("cannot open %s: %s", path, strerror(errno));
    return file;
}

static void write_hex_line(FILE *file, og_slice bytes) {
    static const char digits[] = "0123456789abcdef";
    (void)putc_unlocked(' ', file);
    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end; at++) {
        (void)putc_unlocked(digits[*at >> 4], file);
        (void)putc_unlocked(digits[*at & 15], file);
    }
    (void)putc_unlocked('\n', file);
}

void bench_command_begin(const bench_key_set *set) {
    text_path = bench_scratch_path("rows.mdb.txt");
    FILE *file = open_text(text_path, "we");
    (void)fprintf(file, "VERSION=3\nformat=bytevalue\ntype=btree\nmapsize=%" PRIu64 "\n" HEADER_END,
                  bench_lmdb_map_bytes(set->data_bytes));
    uint8_t *value = bench_allocated(malloc(bench_value_bytes));
    for (size_t row = 0; row < set->row_count; row++) {
        og_slice key = bench_key_at(set->rows[row]);
        write_hex_line(file, key);
        write_hex_line(file, bench_value_fill(key, value));
    }
    free(value);
    if (fputs("DATA=END\n", file) == EOF || ferror(file) || fclose(file) != 0)
        bench_fail("cannot write %s: %s", text_path, strerror(errno));
    bench_folder_sync(text_path);
}

void bench_command_end(void) {
    bench_folder_remove(text_path);
    free(text_path);
}

static FILE *open_rows(const char *path) {
    FILE *file = open_text(path, "re");
    for (char line[256]; fgets(line, sizeof line, file) && strcmp(line, HEADER_END) != 0;)
        continue;
    return file;
}

static bool has_same_rows(const char *path) {
    FILE *wanted = open_rows(text_path), *found = open_rows(path);
    char left[CHUNK_BYTES], right[CHUNK_BYTES];
    bool same = true;
    for (size_t size = 1; same && size > 0;) {
        size = fread(left, 1, sizeof left, wanted);
        same = fread(right, 1, sizeof right, found) == size && memcmp(left, right, size) == 0;
    }
    (void)fclose(wanted);
    (void)fclose(found);
    return same;
}

static void time_program(bench_contestant *c, const bench_turn *turn, const char *const *arguments,
                         const char *output) {
    double start = bench_now_seconds();
    bench_process_run(arguments, output, BENCH_EXIT_FAILURE);
    bench_turn_record(c, turn,
                      (bench_timing){c->client.set->row_count, bench_now_seconds() - start});
}

void bench_turn_command_load(bench_contestant *c, const bench_turn *turn) {
    const char *folder = c->client.folder;
    const char *ogive[] = {turn->options->ogive_path, "load", "--", folder, text_path, NULL};
    const char *lmdb[] = {"mdb_load", "-f", text_path, "--", folder, NULL};
    bench_folder_renew(folder);
    time_program(c, turn, c->client.adapter == &bench_ogive ? ogive : lmdb, "/dev/null");
}

void bench_turn_command_dump(bench_contestant *c, const bench_turn *turn) {
    const char *folder = c->client.folder;
    const char *ogive[] = {
        turn->options->ogive_path, "dump", "--format", "mdb", "--", folder, NULL};
    const char *lmdb[] = {"mdb_dump", "--", folder, NULL};
    char *output = bench_scratch_path("dump.mdb.txt");
    time_program(c, turn, c->client.adapter == &bench_ogive ? ogive : lmdb, output);
    if (!has_same_rows(output))
        bench_fail("%s: its dump differs from the text that it loaded", c->client.adapter->name);
    bench_folder_remove(output);
    free(output);
}
