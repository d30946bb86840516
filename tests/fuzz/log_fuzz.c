/* A store with forged logs stands its trial. If their records are whole and well formed it opens,
 * and each key that they wrote holds what they wrote last. The input is a list of records:
 *
 *     | flags: u8 | size: u16 | writes | with TEAR or SPOIL, an offset in the log: u16 | */
#include "engine/log/batch.h"
#include "tests/fuzz/store_trial.h"

#define MAX_RECORDS 16

/* A record with INFLATE ends with a put of this size, so that a few outgrow the memtable. */
#define INFLATED_BYTES (300 * OG_KIB)
#define INFLATED_SPACE 7

enum {
    SYNC = 1,
    SWITCH = 2, /* to the second log */
    ACTION_SHIFT = 2,
    BREAK_LINK = 1,
    TEAR,
    SPOIL,
    INFLATE
};

typedef struct forgery {
    og_log logs[2], *log;
    bool is_whole;
    og_batch written; /* all the writes, encoded again */
} forgery;

static void seed_records(size_t count, test_random *random) {
    og_encoder out = {0};
    for (size_t record = 0; record < count; record++) {
        og_batch batch = {.budget = &sample.pager.budget};
        for (size_t left = 1 + test_random_below(random, 6); left > 0; left--) {
            static const og_row_kind kinds[] = {OG_ROW_VALUE, OG_ROW_VALUE, OG_ROW_DELETED,
                                                OG_ROW_ERASED};
            og_key_copy key, end;
            const unsigned number = (unsigned)test_random_below(random, 5);
            og_write write = {.kind = kinds[test_random_below(random, 4)],
                              .key = sample_key(number, &key)};
            if (write.kind != OG_ROW_DELETED && test_random_below(random, 4) > 0)
                write.value = sample_key(number + 6, &end);
            assert_ok(og_batch_add(&batch, &write));
        }
        const size_t action = test_random_below(random, 4) == 0 ? INFLATE : 0;
        uint8_t head[3] = {(uint8_t)(test_random_below(random, 4) | action << ACTION_SHIFT)};
        og_store_u16(head + 1, (uint16_t)batch.totals.bytes);
        og_encode_raw(&out, og_slice_of(head, sizeof head));
        og_encode_raw(&out, og_batch_writes(&batch));
        og_batch_free(&batch);
    }
    assert_ok(out.status);
    fuzz_seed(og_slice_of(NULL, 0), og_buffer_slice(&out.bytes));
    og_buffer_free(&out.bytes);
}

void fuzz_prepare(test_random *random) {
    sample_store_build(true, random);
    for (size_t seed = 0; seed < 24; seed++)
        seed_records(1 + seed % 8, random);
}

static void note_writes(forgery *work, og_slice writes) {
    og_write_totals totals;
    work->is_whole &= writes.size > 0 && og_batch_verify(writes, &totals);
    og_decoder in = og_decoder_of(writes);
    for (og_write write; work->is_whole && og_batch_next(&in, &write);)
        assert_ok(og_batch_add(&work->written, &write));
}

static void append_record(forgery *work, og_slice writes, bool is_inflated) {
    static const uint8_t zeros[INFLATED_BYTES];
    og_encoder record = {0};
    og_encode_raw(&record, og_slice_of(zeros, OG_RECORD_HEADER_BYTES));
    og_encode_raw(&record, writes);
    if (is_inflated) {
        og_encode_number(&record, INFLATED_SPACE * 4 + OG_ROW_VALUE);
        og_encode_number(&record, 0);
        og_encode_string(&record, og_slice_of(zeros, sizeof zeros));
    }
    assert_ok(record.status);
    assert_ok(og_log_append(work->log, record.bytes.data, record.bytes.size));
    og_buffer_free(&record.bytes);
    note_writes(work, writes);
}

static void take_record(forgery *work, og_decoder *in) {
    const uint64_t flags = fuzz_take_number(in, 1), action = flags >> ACTION_SHIFT;
    if (flags & SWITCH) {
        work->logs[1].link = work->log->link;
        work->log = &work->logs[1];
    }
    og_log *log = work->log;
    if (flags & SYNC)
        log->synced = log->end;
    log->link += action == BREAK_LINK;
    append_record(work, fuzz_take(in, fuzz_take_number(in, 2)), action == INFLATE);
    if (action == TEAR)
        assert_ok(og_file_truncate(&log->file, fuzz_take_number(in, 2) % log->end));
    if (action == SPOIL)
        assert_ok(og_file_write(&log->file, "?", 1, fuzz_take_number(in, 2) % log->end));
    work->is_whole &= action != BREAK_LINK && action != TEAR && action != SPOIL;
}

static bool touches(const og_write *write, og_slice key) {
    if (write->kind != OG_ROW_ERASED)
        return og_key_equal(write->key, key);
    return og_key_compare(write->key, key) <= 0 &&
           og_bound_compare(key, og_write_span(write).to) < 0;
}

static void compare_key(og_space *space, og_slice writes, og_slice key) {
    og_write last = {0};
    og_decoder in = og_decoder_of(writes);
    for (og_write write; og_batch_next(&in, &write);)
        if (write.space == OG_MAIN_SPACE && touches(&write, key))
            last = write;
    og_buffer value = {0};
    assert_status(og_get(space, NULL, key, &value),
                  last.kind == OG_ROW_VALUE ? OG_OK : OG_NOT_FOUND);
    require(last.kind != OG_ROW_VALUE || og_key_equal(og_buffer_slice(&value), last.value));
    og_buffer_free(&value);
}

static void compare_store(og_slice writes) {
    og_db *db = store_trial_open(true);
    require(db);
    og_decoder in = og_decoder_of(writes);
    for (og_write write; og_batch_next(&in, &write);)
        if (write.space == OG_MAIN_SPACE)
            compare_key(og_main_space(db), writes, write.key);
    assert_ok(og_close(db));
}

void fuzz_try(og_slice bytes) {
    sample_store_restore();
    forgery work = {.log = work.logs, .is_whole = true, .written.budget = &sample.pager.budget};
    for (size_t i = 0; i < 2; i++)
        assert_ok(og_log_open(&work.logs[i], &sample.pager.folder, sample.log.number + i,
                              sample.log.salts[i], OG_FILE_UPDATE));
    og_decoder in = og_decoder_of(bytes);
    for (size_t records = 0; records < MAX_RECORDS && in.left > 0; records++)
        take_record(&work, &in);
    og_log_close(&work.logs[0]);
    og_log_close(&work.logs[1]);
    if (work.is_whole)
        compare_store(og_batch_writes(&work.written));
    require(store_trial_run(false) || !work.is_whole);
    og_batch_free(&work.written);
}
