#include "tests/simulation/ledger.h"

#include "pager/checksum.h"
#include "tests/simulation/allocator.h"

#define KEY_PREFIX "row/"
#define PREFIX_BYTES (sizeof KEY_PREFIX - 1)

const char *const sim_space_names[SIM_SPACES] = {"", "packed", "plain"};

og_slice sim_key(char bytes[SIM_KEY_BYTES], size_t number) {
    memset(bytes, '-', SIM_KEY_BYTES);
    memcpy(bytes, KEY_PREFIX, PREFIX_BYTES);
    og_store_be32(bytes + PREFIX_BYTES, (uint32_t)number);
    return og_slice_of(bytes, PREFIX_BYTES + 4 + number % 7);
}

uint64_t sim_value_checksum(og_slice value) {
    return og_checksum(value.data, value.size, 0) | 1;
}

uint64_t sim_contents_checksum(const sim_contents *contents) {
    return og_checksum(contents->rows, sizeof contents->rows,
                       og_checksum(contents->has_space, sizeof contents->has_space, 0));
}

static og_status read_rows(og_cursor *cursor, uint64_t rows[SIM_KEYS]) {
    og_status status = OG_OK;
    for (size_t least = 0; (status = og_cursor_next(cursor)) == OG_OK;) {
        og_slice key, value;
        char expected[SIM_KEY_BYTES];
        OG_TRY(og_cursor_row(cursor, &key, &value));
        const size_t number = key.size < PREFIX_BYTES + 4
                                  ? SIM_KEYS
                                  : og_load_be32((const char *)key.data + PREFIX_BYTES);
        if (number < least || number >= SIM_KEYS || sim_key(expected, number).size != key.size ||
            memcmp(expected, key.data, key.size) != 0)
            return og_fail(OG_CORRUPT, "a scan gave a key that was never written, or out of order");
        rows[number] = sim_value_checksum(value);
        least = number + 1;
    }
    return status == OG_NOT_FOUND ? OG_OK : status;
}

og_status sim_contents_read(og_db *db, sim_contents *contents) {
    memset(contents, 0, sizeof *contents);
    for (size_t i = 0; i < SIM_SPACES; i++) {
        og_space *space = NULL;
        og_cursor *cursor = NULL;
        og_status status = og_space_open(db, sim_space_names[i], &space);
        if (status == OG_NOT_FOUND)
            continue;
        OG_TRY(status);
        contents->has_space[i] = true;
        OG_TRY(og_cursor_open(space, NULL, &cursor));
        status = read_rows(cursor, contents->rows[i]);
        og_cursor_close(cursor);
        OG_TRY(status);
    }
    return OG_OK;
}

void sim_ledger_allow(sim_ledger *ledger, const sim_contents *contents, uint64_t time) {
    const sim_state state = {sim_contents_checksum(contents), time, UINT64_MAX, UINT64_MAX};
    SIM_APPEND(ledger->states, ledger->count, state);
}

void sim_ledger_advance(sim_ledger *ledger, uint64_t time) {
    ledger->current = ledger->count - 1;
    for (sim_state *state = ledger->states; state < ledger->states + ledger->current; state++)
        state->replaced_at = og_min(state->replaced_at, time);
}

void sim_ledger_confirm(sim_ledger *ledger, uint64_t time) {
    for (sim_state *state = ledger->states; state < ledger->states + ledger->current; state++)
        state->durably_replaced_at = og_min(state->durably_replaced_at, time);
}

bool sim_ledger_permits(const sim_ledger *ledger, sim_crash crash, const sim_contents *contents) {
    const uint64_t checksum = sim_contents_checksum(contents);
    for (const sim_state *state = ledger->states; state < ledger->states + ledger->count; state++)
        if (state->checksum == checksum && state->attempted_at <= crash.time &&
            crash.time < (crash.is_kill ? state->replaced_at : state->durably_replaced_at))
            return true;
    return false;
}

sim_ledger sim_ledger_after(const sim_ledger *ledger, sim_crash crash) {
    sim_ledger after = {0};
    for (const sim_state *state = ledger->states; state < ledger->states + ledger->count; state++) {
        const bool is_replaced = crash.is_kill && state->replaced_at <= crash.time;
        const sim_state kept = {state->checksum, 0, is_replaced ? 0 : UINT64_MAX, UINT64_MAX};
        if (state->attempted_at <= crash.time && crash.time < state->durably_replaced_at)
            SIM_APPEND(after.states, after.count, kept);
    }
    return after;
}
