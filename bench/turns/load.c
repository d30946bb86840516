/* The load that fills a store, and the sizes it leaves. */
#include "bench/meter.h"
#include "bench/scratch.h"
#include "bench/turns/turn.h"

#include <sys/param.h>

static void record_sizes(bench_contestant *c) {
    bench_samples_add(&c->results->disk_bytes, (double)bench_folder_disk_bytes(c->client.folder));
    if (!c->client.adapter->sizes)
        return;
    bench_contestant_open(c, BENCH_WARM);
    bench_structure_sizes sizes = c->client.adapter->sizes(c->client.store);
    bench_contestant_close(c);
    if (sizes.index_bytes > 0)
        bench_samples_add(&c->results->index_bytes, (double)sizes.index_bytes);
    if (sizes.filter_bytes > 0)
        bench_samples_add(&c->results->filter_bytes, (double)sizes.filter_bytes);
}

/* Rows in key order leave a peer's store in its best shape, and in a fraction of the time. */
static void fill_in_order(bench_contestant *c) {
    bench_key_set set = *c->client.set;
    bench_key_source source = *set.source;
    source.loads_in_order = true;
    set.source = &source;
    bench_contestant filler = *c;
    filler.client.set = &set;
    bench_contestant_open(&filler, BENCH_EMPTY);
    for (size_t done = 0; done < set.row_count;) {
        bench_key_list keys = {0};
        for (; keys.count < bench_commit_rows() && done < set.row_count; done++)
            bench_key_list_add(&keys, bench_key_set_loaded(&set, done));
        filler.client.keys = (bench_key_reader){.list = &keys};
        bench_commit(&filler.client, keys.count);
        bench_key_list_free(&keys);
    }
    filler.client.adapter->flush(filler.client.store);
    bench_contestant_close(&filler);
}

void bench_turn_load(bench_contestant *c, const bench_turn *turn) {
    bench_folder_renew(c->client.folder);
    if (c->client.adapter != &bench_ogive && !turn->options->selected[turn->index] &&
        bench_scale_of(c->client.set->row_count) == BENCH_LARGE) {
        fill_in_order(c);
        return;
    }
    bench_io io_start = bench_io_now();
    double start = bench_now_seconds();
    bench_contestant_open(c, BENCH_EMPTY);
    size_t rows = c->client.set->row_count;
    for (size_t done = 0; done < rows; done += bench_commit_rows())
        bench_commit(&c->client, MIN(rows - done, bench_commit_rows()));
    c->client.adapter->flush(c->client.store);
    bench_contestant_close(c);
    bench_turn_record(c, turn, (bench_timing){rows, bench_now_seconds() - start});
    bench_samples_add(&c->results->written_bytes, (double)bench_io_since(io_start).written_bytes);
    record_sizes(c);
}
