#include "tests/simulation/workload.h"

#include "engine/open.h"
#include "tests/simulation/allocator.h"
#include "tests/simulation/scheduler.h"

#include <stdio.h>

#define LARGE_VALUE_BYTES (OG_MIN_MEMORY_BYTES / 16 + 1000)
#define BATCH_KEYS 64
#define LOGGED_VALUE_KEYS 30

static sim_workload *make(sim_disk *disk, uint64_t seed, bool no_sync) {
    sim_workload *work = sim_resize(NULL, sizeof *work);
    *work = (sim_workload){.disk = disk, .options = OG_OPTIONS_INIT, .random = {seed}};
    work->options.memory_bytes = OG_MIN_MEMORY_BYTES;
    work->options.no_sync = no_sync;
    scheduler_start(test_random_next(&work->random));
    return work;
}

sim_workload *sim_workload_new(uint64_t seed, bool no_sync) {
    sim_workload *work = make(sim_disk_new(SIM_CAPACITY_BYTES), seed, no_sync);
    work->contents.has_space[0] = true;
    sim_ledger_allow(&work->ledger, &work->contents, 0);
    return work;
}

sim_workload *sim_workload_after(const sim_workload *crashed, sim_crash crash) {
    sim_workload *work =
        make(sim_disk_after(crashed->disk, crash), crash.seed, crashed->options.no_sync);
    work->ledger = sim_ledger_after(&crashed->ledger, crash);
    return work;
}

void sim_workload_free(sim_workload *work) {
    (void)og_close(work->db);
    sim_disk_free(work->disk);
    sim_free(work->ledger.states);
    sim_free(work);
}

static size_t below(sim_workload *work, size_t limit) {
    return test_random_below(&work->random, limit);
}

static og_status lie(sim_workload *work, const char *what) {
    work->has_lied = true;
    return og_fail(OG_CORRUPT, "%s", what);
}

static og_status confirm(sim_workload *work, og_status status) {
    if (status == OG_OK)
        sim_ledger_confirm(&work->ledger, work->disk->clock);
    return status;
}

/* ---- Opening ---- */

static og_status close_store(sim_workload *work) {
    og_db *db = work->db;
    work->db = NULL;
    return db ? confirm(work, og_close(db)) : OG_OK;
}

static og_status take_stock(sim_workload *work) {
    OG_TRY(sim_contents_read(work->db, &work->contents));
    const sim_crash now = {work->disk->clock, .is_kill = true};
    if (!sim_ledger_permits(&work->ledger, now, &work->contents))
        return lie(work, "the store opened with no state that it may have");
    sim_ledger_allow(&work->ledger, &work->contents, now.time);
    sim_ledger_advance(&work->ledger, now.time);
    return OG_OK;
}

static og_status open_store(sim_workload *work) {
    OG_TRY(close_store(work));
    const uint64_t strikes = work->disk->fault.strike_count;
    OG_TRY(og_open_with(&work->disk->ops, SIM_STORE, &work->options, &work->db));
    work->opened_at = work->disk->clock;
    og_failure failure;
    if (og_failure_keep(&failure, take_stock(work)) != OG_OK) {
        (void)og_close(work->db);
        work->db = NULL;
    } else if (work->disk->fault.strike_count == strikes && !work->options.read_only) {
        confirm(work, OG_OK); /* a writer builds only on what is durable */
    }
    return og_failure_raise(&failure);
}

/* ---- Writing ---- */

/* A change to the contents, which becomes theirs if the store takes it. */
typedef struct attempt {
    sim_workload *work;
    sim_contents contents;
    uint64_t begun_at;
} attempt;

static og_status conclude(attempt *change, og_status status, bool is_durable) {
    sim_workload *work = change->work;
    if (status == OG_OK || status == OG_IO)
        sim_ledger_allow(&work->ledger, &change->contents, change->begun_at);
    OG_TRY(status);
    work->contents = change->contents;
    sim_ledger_advance(&work->ledger, work->disk->clock);
    return is_durable ? confirm(work, OG_OK) : OG_OK;
}

/* Half of it compresses. Valid until the next call. */
static og_slice new_value(attempt *change, size_t space, size_t key, size_t size) {
    static uint8_t bytes[LARGE_VALUE_BYTES];
    memset(bytes, 0, size);
    test_random_fill(&change->work->random, bytes, size / 2);
    const og_slice value = {bytes, size};
    change->contents.rows[space][key] = sim_value_checksum(value);
    return value;
}

static size_t value_size(sim_workload *work, size_t usual_bytes) {
    return below(work, below(work, 64) == 0 ? 9000 : 2 * usual_bytes);
}

static og_status pick_space(sim_workload *work, size_t *position, og_space **space) {
    *position = below(work, SIM_SPACES);
    *position = work->contents.has_space[*position] ? *position : 0;
    return og_space_open(work->db, sim_space_names[*position], space);
}

static og_status write_row(attempt *change, og_txn *txn, size_t size) {
    char bytes[SIM_KEY_BYTES];
    size_t position = 0;
    og_space *space = NULL;
    OG_TRY(pick_space(change->work, &position, &space));
    const size_t key = below(change->work, SIM_KEYS);
    if (size % 8 != 1)
        return og_put(space, txn, sim_key(bytes, key), new_value(change, position, key, size));
    change->contents.rows[position][key] = 0;
    return og_delete(space, txn, sim_key(bytes, key));
}

static og_status commit(attempt *change, size_t count, size_t usual_bytes, size_t last_bytes) {
    sim_workload *work = change->work;
    og_txn *txn = NULL;
    OG_TRY(og_txn_begin(work->db, OG_WRITE, &txn));
    og_status status = OG_OK;
    for (size_t i = 1; status == OG_OK && i <= count; i++)
        status = write_row(change, txn, i < count ? value_size(work, usual_bytes) : last_bytes);
    if (status != OG_OK) {
        og_txn_abort(txn);
        return status;
    }
    return conclude(change, og_txn_commit(txn), !work->options.no_sync);
}

static og_status commit_logged_values(attempt *change) {
    sim_workload *work = change->work;
    og_txn *txn = NULL;
    OG_TRY(og_txn_begin(work->db, OG_WRITE, &txn));
    const size_t first = below(work, LOGGED_VALUE_KEYS);
    for (size_t key = first; key < first + 5; key++) { /* the commit reports any failure */
        char bytes[SIM_KEY_BYTES];
        (void)og_put(og_main_space(work->db), txn, sim_key(bytes, key),
                     new_value(change, 0, key, 10000 + below(work, 4000)));
    }
    return conclude(change, og_txn_commit(txn), !work->options.no_sync);
}

static og_status delete_range(attempt *change) {
    sim_workload *work = change->work;
    char from[SIM_KEY_BYTES], to[SIM_KEY_BYTES];
    size_t position = 0;
    og_space *space = NULL;
    OG_TRY(pick_space(work, &position, &space));
    const size_t first = below(work, SIM_KEYS), count = 1 + below(work, (SIM_KEYS - first) / 2 + 1);
    memset(&change->contents.rows[position][first], 0, count * sizeof(uint64_t));
    return conclude(change,
                    og_delete_range(space, NULL, sim_key(from, first), sim_key(to, first + count)),
                    !work->options.no_sync);
}

static og_status create_or_drop_space(attempt *change) {
    og_db *db = change->work->db;
    const size_t position = change->contents.has_space[1] ? 1 + below(change->work, 2) : 1;
    og_space *space = NULL;
    og_space_options options = OG_SPACE_OPTIONS_INIT;
    options.compression = position == 1 ? OG_COMPRESSION_LZ4 : OG_COMPRESSION_NONE;
    change->contents.has_space[position] ^= true;
    if (change->contents.has_space[position])
        return conclude(change, og_space_create(db, sim_space_names[position], &options, &space),
                        true);
    OG_TRY(og_space_open(db, sim_space_names[position], &space));
    memset(change->contents.rows[position], 0, sizeof change->contents.rows[position]);
    return conclude(change, og_space_drop(space), true);
}

static og_status load(attempt *change, og_db *db, size_t count, size_t usual_bytes) {
    og_bulk *bulk = NULL;
    OG_TRY(og_bulk_begin(db, &bulk));
    for (size_t i = 0, position = 0; i < count; i++) { /* the commit reports any failure */
        char bytes[SIM_KEY_BYTES];
        if (i == count / 2) {
            change->contents.has_space[position = SIM_SPACES - 1] = true;
            (void)og_bulk_space(bulk, sim_space_names[position], NULL);
        }
        const size_t key = below(change->work, SIM_KEYS);
        (void)og_bulk_put(bulk, sim_key(bytes, key),
                          new_value(change, position, key, value_size(change->work, usual_bytes)));
    }
    return og_bulk_commit(bulk, NULL, NULL);
}

/* The part is built on another machine, and copied here. */
static og_status attach(attempt *change, og_copy_mode mode) {
    sim_workload *work = change->work;
    char name[OG_FILE_NAME_BYTES];
    (void)snprintf(name, sizeof name, "part-%zu", work->disk->node_count);
    sim_disk *elsewhere = sim_disk_new(SIM_CAPACITY_BYTES);
    og_db *part = NULL;
    og_status status = og_open_with(&elsewhere->ops, name, &work->options, &part);
    if (status == OG_OK)
        status = load(change, part, 40, 100);
    const og_status closed = og_close(part);
    status = status == OG_OK ? closed : status;
    if (status == OG_OK)
        sim_disk_copy_folder(work->disk, elsewhere, name);
    sim_disk_free(elsewhere);
    OG_TRY(status);
    return conclude(change, og_attach(work->db, &(const char *){name}, 1, mode, NULL, NULL), true);
}

/* ---- Reading ---- */

static og_status back_up(sim_workload *work, og_copy_mode mode) {
    if (work->backup_count == SIM_MAX_BACKUPS)
        return OG_OK;
    sim_backup *backup = &work->backups[work->backup_count++];
    (void)snprintf(backup->name, sizeof backup->name, "backup-%zu", work->disk->node_count);
    backup->checksum = sim_contents_checksum(&work->contents);
    backup->begun_at = work->disk->clock;
    backup->finished_at = UINT64_MAX;
    backup->has_failed = true;
    OG_TRY(og_backup(work->db, backup->name, mode, NULL, NULL));
    backup->has_failed = false;
    backup->finished_at = work->disk->clock;
    return OG_OK;
}

static og_status get_rows(sim_workload *work) {
    char bytes[BATCH_KEYS][SIM_KEY_BYTES];
    og_slice keys[BATCH_KEYS];
    og_buffer values[BATCH_KEYS] = {0};
    og_status statuses[BATCH_KEYS];
    size_t position = 0, numbers[BATCH_KEYS];
    og_space *space = NULL;
    OG_TRY(pick_space(work, &position, &space));
    for (size_t i = 0; i < BATCH_KEYS; i++)
        keys[i] = sim_key(bytes[i], numbers[i] = below(work, SIM_KEYS));
    og_status status = og_get_many(space, NULL, keys, BATCH_KEYS, values, statuses);
    for (size_t i = 0; i < BATCH_KEYS; i++) {
        const uint64_t found = statuses[i] == OG_OK
                                   ? sim_value_checksum(og_slice_of(values[i].data, values[i].size))
                                   : 0;
        if (statuses[i] <= OG_NOT_FOUND && found != work->contents.rows[position][numbers[i]])
            status = lie(work, "a get gave the wrong answer");
        og_buffer_free(&values[i]);
    }
    return status;
}

static og_status read_rows(sim_workload *work) {
    sim_contents found;
    OG_TRY(get_rows(work));
    OG_TRY(sim_contents_read(work->db, &found));
    if (sim_contents_checksum(&found) != sim_contents_checksum(&work->contents))
        return lie(work, "a scan gave the wrong rows");
    return OG_OK;
}

og_status sim_workload_step(sim_workload *work, char step) {
    attempt change = {work, work->contents, work->disk->clock};
    switch ((sim_step)step) {
    case STEP_OPEN:
        return open_store(work);
    case STEP_CLOSE:
        return close_store(work);
    case STEP_COMMIT:
        return commit(&change, 1 + below(work, 6), 100, 50);
    case STEP_BIG_COMMIT:
        return commit(&change, 150, 300, 50);
    case STEP_LARGE_VALUE:
        return commit(&change, 3, 100, LARGE_VALUE_BYTES);
    case STEP_LOGGED_VALUES:
        return commit_logged_values(&change);
    case STEP_DELETE_RANGE:
        return delete_range(&change);
    case STEP_SPACE:
        return create_or_drop_space(&change);
    case STEP_BULK:
        return conclude(&change, load(&change, work->db, 100, 100), true);
    case STEP_BIG_BULK:
        return conclude(&change, load(&change, work->db, 3000, 300), true);
    case STEP_ATTACH:
    case STEP_ATTACH_LINKS:
        return attach(&change, step == STEP_ATTACH ? OG_COPY_FILES : OG_LINK_FILES);
    case STEP_BACKUP:
    case STEP_BACKUP_LINKS:
        return back_up(work, step == STEP_BACKUP ? OG_COPY_FILES : OG_LINK_FILES);
    case STEP_SYNC:
        return confirm(work, og_sync(work->db));
    case STEP_FLUSH:
        return confirm(work, og_flush(work->db));
    case STEP_COMPACT:
        return confirm(work, og_compact(work->db));
    case STEP_READ:
        return read_rows(work);
    case STEP_IDLE:
        scheduler_pass_time();
        return OG_OK;
    }
    return og_fail(OG_INVALID, "no step is called '%c'", step);
}

og_status sim_workload_run(sim_workload *work, const char *script) {
    for (; *script; script++)
        OG_TRY(sim_workload_step(work, *script));
    return OG_OK;
}
