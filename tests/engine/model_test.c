/* One stream of seeded random operations, on the store and on plain maps, under many options. */
#include "pager/bytes.h"
#include "tests/engine/model_check.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <stdio.h>

#define SPACES 2
#define SNAPSHOTS 3

typedef struct scenario {
    key_set_kind keys;
    size_t key_count, usual_value_bytes, steps;
    bool has_large_values, has_range_deletes, direct_io;
    size_t memory_bytes;
} scenario;

typedef struct held_snapshot {
    og_txn *txn;
    plain_map maps[SPACES];
} held_snapshot;

typedef struct world {
    scenario plan;
    test_random random;
    key_set keys;
    size_t next_ascending;
    og_db *db, *reader;
    og_space *spaces[SPACES];
    plain_map maps[SPACES];
    held_snapshot snapshots[SNAPSHOTS];
    uint64_t flushes, merges;
} world;

static const char *const space_names[SPACES] = {"", "second"};

static size_t pick(world *w, size_t limit) {
    return test_random_below(&w->random, limit);
}

static size_t pick_space(world *w) {
    return pick(w, 4) == 0;
}

static void open_store(world *w) {
    og_options options = OG_OPTIONS_INIT;
    options.memory_bytes = w->plan.memory_bytes;
    options.direct_io = w->plan.direct_io;
    options.no_sync = true;
    assert_ok(og_open("store", &options, &w->db));
    for (size_t i = 0; i < SPACES; i++)
        assert_ok(og_space_create(w->db, space_names[i], NULL, &w->spaces[i]));
}

static void release_snapshot(world *w, held_snapshot *held) {
    for (size_t i = 0; held->txn && i < SPACES; i++) {
        check_walk((model_view){w->spaces[i], held->txn, &held->maps[i]}, &w->keys, &w->random);
        plain_map_free(&held->maps[i]);
    }
    og_txn_abort(held->txn);
    held->txn = NULL;
}

static void close_store(world *w) {
    for (size_t i = 0; i < SNAPSHOTS; i++)
        release_snapshot(w, &w->snapshots[i]);
    og_stats stats;
    assert_ok(og_stat(w->db, &stats, sizeof stats));
    w->flushes += stats.flushes;
    w->merges += stats.merges;
    assert_ok(og_close(w->db));
}

static plain_row random_row(world *w, bool ascending) {
    const size_t position =
        ascending ? w->next_ascending++ % w->keys.count : pick(w, w->keys.count);
    size_t value_bytes = pick(w, 2 * w->plan.usual_value_bytes + 1);
    if (w->plan.has_large_values && pick(w, 40) == 0)
        value_bytes = pick(w, 100) == 0 ? pick(w, 400 * OG_KIB) : pick(w, 9000);
    return (plain_row){w->keys.keys[position], test_random_next(&w->random), value_bytes};
}

static void random_write(world *w, og_txn *txn, plain_map maps[SPACES], bool ascending) {
    const size_t space = pick_space(w), kind = pick(w, 1000);
    const plain_row row = random_row(w, ascending);
    if (kind < 4 && w->plan.has_range_deletes) {
        const size_t end = key_set_rank(&w->keys, row.key) + pick(w, 1 + pick(w, 1 + pick(w, 400)));
        const og_slice to = end < w->keys.count ? w->keys.keys[end] : OG_END;
        assert_ok(og_delete_range(w->spaces[space], txn, row.key, to));
        plain_map_delete_range(&maps[space], row.key, to);
    } else if (kind < 150 && !ascending) {
        assert_ok(og_delete(w->spaces[space], txn, row.key));
        plain_map_delete(&maps[space], row.key);
    } else {
        assert_ok(og_put(w->spaces[space], txn, row.key, plain_row_value(&row)));
        plain_map_put(&maps[space], row);
    }
}

static void check_some(world *w, og_txn *txn, const plain_map maps[SPACES]) {
    const size_t space = pick_space(w);
    const model_view view = {w->spaces[space], txn, &maps[space]};
    (pick(w, 2) == 0 ? check_gets : check_walk)(view, &w->keys, &w->random);
}

static void write_singly(world *w) {
    const bool ascending = pick(w, 4) == 0;
    for (size_t count = pick(w, 400); count > 0; count--)
        random_write(w, NULL, w->maps, ascending);
}

static void write_in_txn(world *w) {
    plain_map own[SPACES];
    og_txn *txn = NULL;
    for (size_t i = 0; i < SPACES; i++)
        own[i] = plain_map_copy(&w->maps[i]);
    assert_ok(og_txn_begin(w->db, OG_WRITE, &txn));
    for (size_t count = pick(w, 40); count > 0; count--) {
        random_write(w, txn, own, false);
        if (pick(w, 10) == 0)
            check_some(w, txn, own);
    }
    const bool commits = pick(w, 5) != 0;
    if (commits)
        assert_ok(og_txn_commit(txn));
    else
        og_txn_abort(txn);
    for (size_t i = 0; i < SPACES; i++) {
        plain_map_free(commits ? &w->maps[i] : &own[i]);
        w->maps[i] = commits ? own[i] : w->maps[i];
    }
}

static void load_in_bulk(world *w) {
    const bool ascending = pick(w, 2) == 0;
    og_bulk *bulk = NULL;
    assert_ok(og_bulk_begin(w->db, &bulk));
    for (size_t count = pick(w, w->keys.count / 2 + 2); count > 0; count--) {
        const size_t space = pick_space(w);
        const plain_row row = random_row(w, ascending);
        assert_ok(og_bulk_space(bulk, space_names[space], NULL));
        assert_ok(og_bulk_put(bulk, row.key, plain_row_value(&row)));
        plain_map_put(&w->maps[space], row);
    }
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
}

static void use_snapshot(world *w) {
    held_snapshot *held = &w->snapshots[pick(w, SNAPSHOTS)];
    if (held->txn && pick(w, 6) != 0) {
        check_some(w, held->txn, held->maps);
        return;
    }
    release_snapshot(w, held);
    assert_ok(og_txn_begin(w->db, OG_READ, &held->txn));
    for (size_t i = 0; i < SPACES; i++)
        held->maps[i] = plain_map_copy(&w->maps[i]);
}

static void use_reader(world *w) {
    og_options options = OG_OPTIONS_INIT;
    options.read_only = true;
    options.memory_bytes = OG_MIN_MEMORY_BYTES;
    assert_ok(w->reader ? og_refresh(w->reader) : og_open("store", &options, &w->reader));
    const size_t space = pick_space(w);
    model_view view = {.map = &w->maps[space]};
    assert_ok(og_space_open(w->reader, space_names[space], &view.space));
    check_gets(view, &w->keys, &w->random);
    check_walk(view, &w->keys, &w->random);
}

static void set_compression(world *w) {
    const size_t space = pick_space(w);
    og_space_options options = OG_SPACE_OPTIONS_INIT;
    options.compression = pick(w, 2) == 0 ? OG_COMPRESSION_LZ4 : OG_COMPRESSION_NONE;
    assert_ok(og_space_create(w->db, space_names[space], &options, &w->spaces[space]));
}

/* The work goes on in a backup of the store, which must therefore be its equal. */
static void move_to_backup(world *w) {
    const og_copy_mode mode = pick(w, 2) == 0 ? OG_COPY_FILES : OG_LINK_FILES;
    assert_ok(og_backup(w->db, "backup", mode, NULL, NULL));
    close_store(w);
    assert_ok(og_close(w->reader));
    w->reader = NULL;
    assert_ok(og_destroy("store"));
    assert_int_equal(rename("backup", "store"), 0);
    open_store(w);
}

static void step(world *w) {
    const size_t roll = pick(w, 400);
    if (roll < 150) {
        write_singly(w);
    } else if (roll < 210) {
        write_in_txn(w);
    } else if (roll < 320) {
        check_some(w, NULL, w->maps);
    } else if (roll < 370) {
        use_snapshot(w);
    } else if (roll < 385) {
        use_reader(w);
    } else if (roll < 388) {
        load_in_bulk(w);
    } else if (roll < 391) {
        set_compression(w);
        assert_ok(roll == 388 ? og_compact(w->db) : og_flush(w->db));
    } else if (roll == 391) {
        move_to_backup(w);
    } else {
        close_store(w);
        open_store(w);
    }
}

static void run(scenario plan) {
    world w = {.plan = plan, .random = test_random_new(plan.keys + plan.memory_bytes)};
    w.keys = key_set_new(plan.keys, plan.key_count, &w.random);
    open_store(&w);
    for (size_t i = 0; i < plan.steps; i++)
        step(&w);
    close_store(&w);
    assert_ok(og_close(w.reader));

    open_store(&w);
    assert_ok(og_check(w.db, NULL));
    for (size_t i = 0; i < SPACES; i++) {
        check_scans((model_view){w.spaces[i], NULL, &w.maps[i]});
        plain_map_free(&w.maps[i]);
    }
    close_store(&w);
    key_set_free(&w.keys);
    assert_true(w.flushes > 0 && w.merges > 0);
    assert_ok(og_destroy("store"));
}

static void integer_keys_in_the_smallest_budget_match_the_model(void **state) {
    (void)state;
    run((scenario){KEY_SET_RANDOM, 20000, 300, 1500, .memory_bytes = OG_MIN_MEMORY_BYTES});
}

static void range_deletes_and_large_values_match_the_model(void **state) {
    (void)state;
    run((scenario){KEY_SET_CLUSTERED, 20000, 200, 1500, .has_large_values = true,
                   .has_range_deletes = true, .memory_bytes = OG_MIN_MEMORY_BYTES});
}

static void text_keys_with_direct_io_match_the_model(void **state) {
    (void)state;
    run((scenario){KEY_SET_TENANTS, 20000, 200, 600, .has_large_values = true,
                   .has_range_deletes = true, .direct_io = true, .memory_bytes = 4 * OG_MIB});
}

static void tiny_rows_in_the_default_budget_match_the_model(void **state) {
    (void)state;
    run((scenario){KEY_SET_EMPTY_KEY, 10000, 2, 1000, .has_range_deletes = true});
}

static void every_hard_key_set_matches_the_model(void **state) {
    (void)state;
    for (key_set_kind kind = KEY_SET_ONE; kind < KEY_SET_RANDOM; kind++)
        run((scenario){kind, 3000, 100, 300, .has_range_deletes = kind % 2 == 0,
                       .memory_bytes = OG_MIN_MEMORY_BYTES});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(integer_keys_in_the_smallest_budget_match_the_model),
        scratch_test(range_deletes_and_large_values_match_the_model),
        scratch_test(text_keys_with_direct_io_match_the_model),
        scratch_test(tiny_rows_in_the_default_budget_match_the_model),
        scratch_test(every_hard_key_set_matches_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
