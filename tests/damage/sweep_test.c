/* Every kind of harm to every file of the sample. OGIVE_DAMAGE_ROUNDS repeats it at other offsets.
 */
#include "engine/log/log.h"
#include "engine/open.h"
#include "pager/page.h"
#include "tests/damage/harm.h"
#include "tests/damage/salvaging.h"
#include "tests/engine/behaviour/outside.h"

#include <stdio.h>

#define ROWS 5000

typedef struct trial {
    const sample *store;
    image files;
    culprits harmed;
    bool must_be_found, touches_a_log, touches_rows;
    size_t least_commits; /* that the store may silently come down to */
} trial;

static char under_way[128];

/* Nothing confirms a crashed store's last record, and if its header is gone nothing confirms the
 * ones before it either. */
static size_t commits_confirmed(const trial *run, const image_file *log, const image_file *intact) {
    const log_tail tail = log_tail_of(intact);
    const og_file_name next = og_file_name_of(OG_KIND_LOG, strtoull(log->name.text, NULL, 10) + 1);
    if (run->store->how == CLOSED || image_find(&run->store->files, next.text))
        return LOGGED_COMMITS;
    const bool keeps_header =
        log->bytes.size >= tail.start + OG_RECORD_HEADER_BYTES &&
        memcmp((const uint8_t *)log->bytes.data + tail.start,
               (const uint8_t *)intact->bytes.data + tail.start, OG_RECORD_HEADER_BYTES) == 0;
    return keeps_header ? LOGGED_COMMITS - 1 : LOGGED_COMMITS / 2;
}

static void set_expectations(trial *run) {
    run->harmed = culprits_in(&run->files, run->store);
    run->least_commits = LOGGED_COMMITS;
    for (size_t i = 0; i < run->harmed.count; i++) {
        const image_file *file = run->harmed.files[i];
        require(file != NULL);
        const image_file *intact = image_find(&run->store->files, file->name.text);
        if (file->kind == OG_KIND_LOG) {
            const size_t end = log_tail_of(intact).end;
            if (!file->is_deleted && file->bytes.size >= end &&
                memcmp(file->bytes.data, intact->bytes.data, end) == 0)
                continue; /* what follows the records is a torn tail */
            run->touches_a_log = true;
            run->least_commits = og_min(run->least_commits, commits_confirmed(run, file, intact));
        }
        run->touches_rows |= file->kind == OG_KIND_RUN || file->kind == OG_KIND_VALUES;
        run->must_be_found |= file->kind != OG_KIND_LOCK && file->kind != OG_KIND_RESERVE;
    }
}

static const model *rows_expected(const trial *run) {
    const size_t commits = sample_commits_in(db);
    assert_in_range(commits, run->least_commits, LOGGED_COMMITS);
    return &run->store->after[commits];
}

static void blame_culprit(void *context, const char *message) {
    assert_blames(message, context);
}

static og_status check_store(trial *run) {
    return og_check(db, &(og_check_observer){&run->harmed, NULL, blame_culprit});
}

/* NULL if the store does not open. */
static const model *judge_reader(trial *run) {
    const og_status opened = og_open(STORE, READER, &db);
    if (opened != OG_OK) {
        assert_status(opened, run->must_be_found ? OG_CORRUPT : OG_OK);
        assert_blames(og_error(), &run->harmed);
        assert_status(og_open_with(hasty_disk(), STORE, SMALL, &db), OG_CORRUPT);
        return NULL;
    }
    const model *rows = rows_expected(run);
    const bool has_cut_tail = rows != &run->store->after[LOGGED_COMMITS];
    const size_t failures = judge_reads(db, rows, &run->harmed);
    require(failures == 0 || run->touches_rows);
    assert_status(check_store(run), run->must_be_found && !has_cut_tail ? OG_CORRUPT : OG_OK);
    store_close();
    return rows;
}

static losses judge_salvager(const trial *run) {
    const losses lost = salvage_store(hasty_disk(), &run->harmed);
    require(!lost.is_unbounded || run->touches_a_log);
    require(lost.count == 0 || run->touches_a_log || run->touches_rows);
    judge_salvage(&lost, lost.is_unbounded ? run->store->after : rows_expected(run));
    store_close();
    return lost;
}

/* Merges may fail on the damage, or leave it behind, but must neither hide nor widen it. */
static void judge_writer(trial *run, model rows, const losses *before) {
    assert_ok(og_open_with(hasty_disk(), STORE, SMALL, &db));
    for (size_t index = 0; index < SPACES; index++) {
        for (size_t number = 1; number < COUNTER_KEY; number += 57) {
            rows.editions[index][number] = UINT8_MAX;
            assert_ok(og_put(sample_space(db, index), NULL, sample_key(index, number),
                             sample_value(index, number, UINT8_MAX)));
        }
    }
    const og_status compacted = og_compact(db);
    if (compacted != OG_OK) {
        assert_status(compacted, OG_CORRUPT);
        assert_blames(og_error(), &run->harmed);
    }
    const og_status closed = og_close(db);
    db = NULL;
    require(closed == OG_OK || closed == OG_CORRUPT);
    store_open(READER);
    const size_t failures = judge_reads(db, &rows, &run->harmed);
    if (failures > 0)
        assert_status(check_store(run), OG_CORRUPT);

    const losses after = salvage_store(hasty_disk(), &run->harmed);
    judge_salvage(&after, &rows);
    judge_salvage(before, &rows); /* what could be saved before still can */
    store_close();
}

static void carry_out(trial *run, bool writes) {
    image_write(&run->files, STORE);
    const model *rows = judge_reader(run);
    const losses lost = judge_salvager(run);
    assert_folder_is(STORE, &run->files);
    if (rows && writes)
        judge_writer(run, *rows, &lost);
}

static void sweep(ending how) {
    const char *asked = getenv("OGIVE_DAMAGE_ROUNDS");
    const size_t rounds = asked ? strtoul(asked, NULL, 10) : 1;
    test_random random = test_random_new(how);
    sample store;
    sample_make(&store, how);
    size_t trials = 0;
    for (size_t i = 0; i < rounds * store.files.count * HARM_COUNT; i++) {
        const size_t position = i / HARM_COUNT % store.files.count;
        const image_file *file = &store.files.files[position];
        /* Both endings have the same runs, so a short sweep shares those files' trials out. */
        if (!asked && (file->kind == OG_KIND_RUN || file->kind == OG_KIND_VALUES) && i % 2 == how)
            continue;
        const harm kind = (harm)(i % HARM_COUNT);
        (void)snprintf(under_way, sizeof under_way, "%s: %s", file->name.text, harm_names[kind]);
        trial run = {.store = &store, .files = harm_apply(&store, position, kind, &random)};
        set_expectations(&run);
        if (run.harmed.count > 0)
            carry_out(&run, ++trials % 3 == 0 || asked);
        image_free(&run.files);
    }
    *under_way = '\0';
    print_message("%zu trials on %zu files\n", trials, store.files.count);
    sample_free(&store);
}

static void no_harm_to_a_closed_store_gives_a_wrong_answer(void **state) {
    (void)state;
    sweep(CLOSED);
}

static void no_harm_to_a_crashed_store_gives_a_wrong_answer(void **state) {
    (void)state;
    sweep(CRASHED);
}

static void a_flip_in_a_run_fails_only_the_reads_of_its_page(void **state) {
    (void)state;
    load_numbered(ROWS, 0);
    store_close();
    const store_file run = largest_file("*.run");
    flip_bit(run.path, run.size / 2);
    store_open(SMALL);
    size_t failures = 0;
    for (uint64_t number = 0; number < ROWS; number++) {
        const og_status status = og_get(space, NULL, KEY(number), &got);
        if (status == OG_OK) {
            assert_same(og_slice_of(got.data, got.size), VALUE(number, 0));
            continue;
        }
        assert_status(status, OG_CORRUPT);
        assert_error_has(run.path);
        failures++;
    }
    assert_in_range(failures, 1, OG_PAGE_BYTES / VALUE_BYTES);
}

static int leave(void **state) {
    if (*under_way)
        print_error("the harm was %s\n", under_way);
    return store_leave(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(no_harm_to_a_closed_store_gives_a_wrong_answer,
                                        scratch_enter, leave),
        cmocka_unit_test_setup_teardown(no_harm_to_a_crashed_store_gives_a_wrong_answer,
                                        scratch_enter, leave),
        store_test(a_flip_in_a_run_fails_only_the_reads_of_its_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
