#include "bench/operations.h"

#include "bench/fail.h"
#include "bench/meter.h"

#include <stdio.h>
#include <sys/param.h>

#define COMMIT_ROWS 1000
#define MAX_SHOWN_KEY_BYTES 64
#define SECONDS_BETWEEN_CLOCK_READS 0.001

static _Noreturn void fail_at(const bench_client *client, const char *problem, og_slice key) {
    char hex[2 * MAX_SHOWN_KEY_BYTES + 1] = "";
    for (size_t i = 0; i < MIN(key.size, MAX_SHOWN_KEY_BYTES); i++)
        (void)snprintf(hex + 2 * i, 3, "%02x", ((const uint8_t *)key.data)[i]);
    bench_fail("%s: %s, at the key with hex bytes \"%s\"", client->adapter->name, problem, hex);
}

static inline void check_value(const bench_client *client, og_slice key, og_slice value) {
    if (!bench_value_matches(bench_key_hash(key), value))
        fail_at(client, value.data ? "a get gave a wrong value" : "a get found no row", key);
}

static void check_scan(const bench_client *client, og_slice from, bench_scan scan,
                       bench_scan expected) {
    if (scan.rows_left != expected.rows_left || scan.digest != expected.digest)
        fail_at(client, "a scan gave a wrong value or the wrong rows", from);
}

void bench_expect_row(const bench_client *client, og_slice key) {
    check_value(client, key, client->adapter->get(client->store, key));
}

void bench_expect_no_row(const bench_client *client, og_slice key) {
    if (client->adapter->get(client->store, key).data)
        fail_at(client, "a get found a row that should be absent", key);
}

void bench_expect_fresh_reads(bench_client *client) {
    const bench_adapter *adapter = client->adapter;
    og_slice key = bench_key_at(client->set->rows[0]);
    bench_scan one_row = {1, 0};
    (void)adapter->scan(client->store, key, one_row);
    og_slice value = bench_value_fill(key, client->values);
    client->values[0] ^= 1;
    adapter->commit(client->store, &key, &value, 1);
    og_slice found = adapter->get(client->store, key);
    if (found.size != value.size || memcmp(found.data, value.data, value.size) != 0 ||
        adapter->scan(client->store, key, one_row).rows_left == 0)
        fail_at(client, "a read missed the commit before it", key);
    client->values[0] ^= 1;
    adapter->commit(client->store, &key, &value, 1);
}

static uint64_t run_gets(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
        og_slice key = bench_key_next(&client->keys);
        check_value(client, key, client->adapter->get(client->store, key));
    }
    return steps;
}

static uint64_t run_absent_gets(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++)
        bench_expect_no_row(client, bench_key_next(&client->keys));
    return steps;
}

static uint64_t run_batch_gets(bench_client *client, uint64_t steps) {
    if (!client->adapter->get_batch)
        return run_gets(client, steps * BENCH_BATCH_KEYS);
    for (uint64_t step = 0; step < steps; step++) {
        og_slice keys[BENCH_BATCH_KEYS], values[BENCH_BATCH_KEYS];
        for (size_t i = 0; i < BENCH_BATCH_KEYS; i++)
            keys[i] = bench_key_next(&client->keys);
        client->adapter->get_batch(client->store, keys, values);
        for (size_t i = 0; i < BENCH_BATCH_KEYS; i++)
            check_value(client, keys[i], values[i]);
    }
    return steps * BENCH_BATCH_KEYS;
}

typedef bench_scan (*scanner)(void *store, og_slice from, bench_scan scan);

static inline void scan_from_next_key(bench_client *client, scanner scan, uint64_t rows) {
    bench_scan start = {rows, 0}, end = {0, client->probes->digests[client->keys.index]};
    og_slice from = bench_key_next(&client->keys);
    check_scan(client, from, scan(client->store, from, start), end);
}

static uint64_t run_seeks(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++)
        scan_from_next_key(client, client->adapter->scan, BENCH_SEEK_ROWS);
    return steps;
}

static uint64_t run_floors(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++)
        scan_from_next_key(client, client->adapter->scan_back, 1);
    return steps;
}

static uint64_t scan_all(const bench_client *client, scanner scan, uint64_t digest,
                         uint64_t steps) {
    /* Asking for one row too many shows that the store ends where it should. */
    bench_scan start = {client->set->row_count + 1, 0}, end = {1, digest};
    og_slice from = og_slice_of("", 0);
    for (uint64_t step = 0; step < steps; step++)
        check_scan(client, from, scan(client->store, from, start), end);
    return steps * client->set->row_count;
}

static uint64_t run_full_scans(bench_client *client, uint64_t steps) {
    return scan_all(client, client->adapter->scan, client->set->digest, steps);
}

static uint64_t run_reverse_scans(bench_client *client, uint64_t steps) {
    return scan_all(client, client->adapter->scan_back, client->set->reverse_digest, steps);
}

size_t bench_commit_rows(void) {
    return MIN(COMMIT_ROWS, BENCH_COMMIT_BYTES / bench_value_bytes);
}

void bench_commit(bench_client *client, size_t count) {
    og_slice keys[COMMIT_ROWS], values[COMMIT_ROWS];
    for (size_t i = 0; i < count; i++) {
        keys[i] = bench_key_next(&client->keys);
        values[i] = bench_value_fill(keys[i], client->values + i * bench_value_bytes);
    }
    client->adapter->commit(client->store, keys, values, count);
}

static uint64_t run_puts(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++)
        bench_commit(client, 1);
    return steps;
}

static uint64_t run_gets_and_puts(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
        (void)run_gets(client, 1);
        bench_commit(client, 1);
    }
    return 2 * steps;
}

static uint64_t run_batched_puts(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++)
        bench_commit(client, bench_commit_rows());
    return steps * bench_commit_rows();
}

static uint64_t run_batched_deletes(bench_client *client, uint64_t steps) {
    size_t count = bench_commit_rows();
    for (uint64_t step = 0; step < steps; step++) {
        og_slice keys[COMMIT_ROWS];
        for (size_t i = 0; i < count; i++)
            keys[i] = bench_key_next(&client->keys);
        client->adapter->commit(client->store, keys, NULL, count);
    }
    return steps * count;
}

static uint64_t run_script(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
        uint8_t action = client->probes->actions[client->keys.index];
        if (action == BENCH_READ_THEN_WRITE) {
            bench_key_reader same = client->keys;
            bench_expect_row(client, bench_key_next(&same));
        }
        if (action == BENCH_READ)
            (void)run_gets(client, 1);
        else if (action <= BENCH_SEEK_ROWS)
            scan_from_next_key(client, client->adapter->scan, action);
        else
            bench_commit(client, 1);
    }
    return steps;
}

/* The get makes an engine that opens lazily do its work too. */
static uint64_t run_opens(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
        client->store = client->adapter->open(client->folder, &(bench_config){.defaults = true});
        (void)run_gets(client, 1);
        client->adapter->close(client->store);
        client->store = NULL;
    }
    return steps;
}

const bench_operation bench_get = {run_gets, 1};
const bench_operation bench_get_absent = {run_absent_gets, 1};
const bench_operation bench_get_batch = {run_batch_gets, BENCH_BATCH_KEYS};
const bench_operation bench_seek = {run_seeks, 1};
const bench_operation bench_full_scan = {run_full_scans, 0};
const bench_operation bench_put = {run_puts, 1};
const bench_operation bench_get_then_put = {run_gets_and_puts, 2};
const bench_operation bench_put_batched = {run_batched_puts, COMMIT_ROWS};
const bench_operation bench_delete_batched = {run_batched_deletes, COMMIT_ROWS};
const bench_operation bench_reverse_scan = {run_reverse_scans, 0};
const bench_operation bench_floor = {run_floors, 1};
const bench_operation bench_script = {run_script, 1};
const bench_operation bench_open_close = {run_opens, 1};

bench_timing bench_operation_time(const bench_operation *operation, bench_client *client,
                                  double seconds, uint64_t max_steps) {
    bench_timing timing = {0};
    double start = bench_now_seconds();
    uint64_t steps = 1, steps_done = 0;
    do {
        double before = timing.seconds;
        timing.operations += operation->run(client, steps);
        timing.seconds = bench_now_seconds() - start;
        steps_done += steps;
        if (timing.seconds - before < SECONDS_BETWEEN_CLOCK_READS)
            steps *= 2;
        steps = MIN(steps, max_steps - steps_done);
    } while (timing.seconds < seconds && steps_done < max_steps);
    return timing;
}
