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

static uint64_t run_gets(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
        og_slice key = bench_key_next(&client->keys);
        check_value(client, key, client->adapter->get(client->store, key));
    }
    return steps;
}

static uint64_t run_absent_gets(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
        og_slice key = bench_key_next(&client->keys);
        if (client->adapter->get(client->store, key).data)
            fail_at(client, "a get found a row that was never written", key);
    }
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

static uint64_t run_seeks(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
        bench_scan start = {BENCH_SEEK_ROWS, 0}, end = {0, client->digests[client->keys.index]};
        og_slice from = bench_key_next(&client->keys);
        check_scan(client, from, client->adapter->scan(client->store, from, start), end);
    }
    return steps;
}

static uint64_t run_full_scans(bench_client *client, uint64_t steps) {
    /* Asking for one row too many shows that the store ends where it should. */
    bench_scan start = {client->set->row_count + 1, 0}, end = {1, client->set->digest};
    og_slice from = og_slice_of("", 0);
    for (uint64_t step = 0; step < steps; step++)
        check_scan(client, from, client->adapter->scan(client->store, from, start), end);
    return steps * client->set->row_count;
}

static void commit_rows(bench_client *client, size_t count) {
    static uint8_t bytes[COMMIT_ROWS][BENCH_VALUE_BYTES];
    static og_slice keys[COMMIT_ROWS], values[COMMIT_ROWS];
    for (size_t i = 0; i < count; i++) {
        keys[i] = bench_key_next(&client->keys);
        bench_value_fill(keys[i], bytes[i]);
        values[i] = og_slice_of(bytes[i], BENCH_VALUE_BYTES);
    }
    client->adapter->commit(client->store, keys, values, count);
}

static uint64_t run_puts(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++)
        commit_rows(client, 1);
    return steps;
}

static uint64_t run_gets_and_puts(bench_client *client, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
        (void)run_gets(client, 1);
        commit_rows(client, 1);
    }
    return 2 * steps;
}

static uint64_t run_batched_puts(bench_client *client, uint64_t steps) {
    for (uint64_t done = 0; done < steps; done += COMMIT_ROWS)
        commit_rows(client, MIN(steps - done, COMMIT_ROWS));
    return steps;
}

const bench_operation bench_get = {run_gets, 1};
const bench_operation bench_get_absent = {run_absent_gets, 1};
const bench_operation bench_get_batch = {run_batch_gets, BENCH_BATCH_KEYS};
const bench_operation bench_seek = {run_seeks, 1};
const bench_operation bench_full_scan = {run_full_scans, 0};
const bench_operation bench_put = {run_puts, 1};
const bench_operation bench_get_then_put = {run_gets_and_puts, 2};
const bench_operation bench_put_batched = {run_batched_puts, 1};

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
