/* Several threads commit at once, sharing records and syncs, and the power is cut at every
 * operation. Each commit writes its thread's count of commits under two keys. */
#include "engine/open.h"
#include "tests/simulation/scheduler.h"
#include "tests/simulation/workload.h"
#include "tests/support/test.h"

#include <errno.h>
#include <pthread.h>

#define WRITERS 4
#define COMMITS 60
#define VALUE_BYTES 1000

typedef struct writer {
    sim_disk *disk;
    og_db *db;
    uint64_t begun_at[COMMITS], acknowledged_at[COMMITS];
    og_status status;
    uint8_t keys[2];
} writer;

static og_db *open_on(sim_disk *disk) {
    og_options options = OG_OPTIONS_INIT;
    options.memory_bytes = OG_MIN_MEMORY_BYTES;
    og_db *db = NULL;
    assert_ok(og_open_with(&disk->ops, SIM_STORE, &options, &db));
    return db;
}

static og_status commit(writer *self, uint64_t count) {
    uint8_t value[VALUE_BYTES] = {0};
    og_store_u64(value, count);
    og_txn *txn = NULL;
    OG_TRY(og_txn_begin(self->db, OG_WRITE, &txn));
    for (size_t i = 0; i < 2; i++) /* the commit reports any failure */
        (void)og_put(og_main_space(self->db), txn, og_slice_of(&self->keys[i], 1),
                     og_slice_of(value, sizeof value));
    return og_txn_commit(txn);
}

static void *write_all(void *argument) {
    writer *self = argument;
    for (uint64_t i = 0; i < COMMITS && self->status == OG_OK; i++) {
        self->begun_at[i] = self->disk->clock;
        self->status = commit(self, i + 1);
        self->acknowledged_at[i] = self->disk->clock;
    }
    return NULL;
}

static void write_together(writer writers[WRITERS], sim_disk *disk, og_db *db) {
    pthread_t threads[WRITERS];
    for (uint8_t i = 0; i < WRITERS; i++) {
        writers[i] = (writer){.disk = disk, .db = db, .keys = {i, (uint8_t)(255 - i)}};
        require(pthread_create(&threads[i], NULL, write_all, &writers[i]) == 0);
    }
    for (size_t i = 0; i < WRITERS; i++)
        pthread_join(threads[i], NULL);
}

static uint64_t count_under(og_db *db, const uint8_t *key) {
    og_buffer value = {0};
    const og_status status = og_get(og_main_space(db), NULL, og_slice_of(key, 1), &value);
    assert_in_range(status, OG_OK, OG_NOT_FOUND);
    const uint64_t count = status == OG_OK ? og_load_u64(value.data) : 0;
    og_buffer_free(&value);
    return count;
}

static uint64_t count_until(const uint64_t times[COMMITS], uint64_t time) {
    uint64_t count = 0;
    while (count < COMMITS && times[count] <= time)
        count++;
    return count;
}

static void cut(sim_disk *disk, const writer *writers, sim_crash crash) {
    sim_disk *after = sim_disk_after(disk, crash);
    og_db *db = open_on(after);
    for (const writer *each = writers; each < writers + WRITERS; each++) {
        const uint64_t count = count_under(db, &each->keys[0]);
        assert_int_equal(count_under(db, &each->keys[1]), count);
        assert_in_range(count, count_until(each->acknowledged_at, crash.time),
                        count_until(each->begun_at, crash.time));
    }
    assert_ok(og_close(db));
    sim_disk_free(after);
}

/* Returns the number of syncs. */
static uint64_t commit_and_cut(test_random *random) {
    scheduler_start(test_random_next(random));
    sim_disk *disk = sim_disk_new(SIM_CAPACITY_BYTES);
    og_db *db = open_on(disk);
    writer writers[WRITERS];
    write_together(writers, disk, db);
    for (size_t i = 0; i < WRITERS; i++)
        assert_ok(writers[i].status);
    og_stats stats;
    assert_ok(og_stat(db, &stats, sizeof stats));
    assert_ok(og_close(db));
    for (uint64_t time = 0; time <= disk->clock; time++)
        cut(disk, writers, (sim_crash){time, .seed = test_random_next(random)});
    sim_disk_free(disk);
    return stats.syncs;
}

static void commits_that_share_a_sync_are_each_whole_and_durable(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    uint64_t fewest_syncs = UINT64_MAX;
    for (int round = 0; round < 8; round++)
        fewest_syncs = og_min(fewest_syncs, commit_and_cut(&random));
    assert_true(fewest_syncs < WRITERS * COMMITS);
}

/* With the disk full, a group's members are tried one by one. None may follow a failed sync. */
static void no_commit_is_synced_after_a_failed_sync(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        scheduler_start(seed);
        sim_disk *disk = sim_disk_new(SIM_CAPACITY_BYTES);
        og_db *db = open_on(disk);
        disk->max_write_bytes = 3 * VALUE_BYTES; /* a commit fits, but a group does not */
        disk->fault = (sim_fault){SIM_SYNC, EIO, .only_name = ".wal", .spared_count = seed % 16};
        writer writers[WRITERS];
        write_together(writers, disk, db);
        assert_status(og_close(db), OG_IO);
        for (size_t node = 0; node < disk->node_count; node++)
            for (size_t i = 0; i + 1 < disk->nodes[node]->change_count; i++)
                assert_int_not_equal(disk->nodes[node]->changes[i].kind, SIM_FAILED_TO_SYNC);
        sim_disk_free(disk);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commits_that_share_a_sync_are_each_whole_and_durable),
        cmocka_unit_test(no_commit_is_synced_after_a_failed_sync),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
