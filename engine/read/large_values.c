#include "engine/read/large_values.h"

#include "engine/run/value_file.h"

/* A large value is cached under its extent, which no other value has. */
static og_status borrow_cached(og_row_cache *cache, const og_row *row, og_buffer *storage,
                               og_slice *value, og_row_block **pin) {
    return og_row_cache_lend(cache, row->value, og_key_hash(row->value), storage, value, pin);
}

static void offer(og_row_cache *cache, const og_row *row, og_slice value, bool may_replace) {
    og_row_cache_offer_large(cache, row->value, og_key_hash(row->value), value, may_replace);
}

void og_loan_return(og_row_cache *cache, og_loan *loan) {
    og_row_cache_unpin(cache, loan->pin);
    loan->pin = NULL;
    loan->value = og_slice_of(NULL, 0);
}

static og_status lend_cached(og_row_cache *cache, const og_row *row, og_loan *loan) {
    og_row_block *pin = NULL;
    const og_status status = borrow_cached(cache, row, &loan->storage, &loan->value, &pin);
    loan->pin = pin;
    return status;
}

og_status og_large_value_borrow(og_row_cache *cache, const og_row *row, og_loan *loan) {
    og_loan_return(cache, loan);
    const og_status status = lend_cached(cache, row, loan);
    if (status != OG_NOT_FOUND)
        return status;
    OG_TRY(og_value_read(row, &loan->storage, &loan->value));
    offer(cache, row, loan->value, false);
    return OG_OK;
}

/* The copy is made from a pin, so that other threads need not wait for it. */
static og_status copy_cached(og_row_cache *cache, const og_row *row, og_buffer *storage) {
    og_row_block *pin = NULL;
    og_slice value;
    og_status status = borrow_cached(cache, row, storage, &value, &pin);
    if (pin)
        status = og_buffer_assign(storage, value);
    og_row_cache_unpin(cache, pin);
    return status;
}

static void deliver(const og_value_request *request, og_loan *loan) {
    if (loan) {
        loan->value = request->value;
    } else {
        memmove(request->storage->data, request->value.data, request->value.size);
        request->storage->size = request->value.size;
    }
}

void og_lookups_read_values(og_row_cache *cache, og_lookup *lookups, size_t count, og_loan *loans) {
    og_value_request requests[OG_FETCH_PAGES];
    size_t positions[OG_FETCH_PAGES], request_count = 0;
    og_row_cache_age(cache);
    for (size_t i = 0; i < count; i++) {
        og_lookup *lookup = &lookups[i];
        if (lookup->stage != OG_STAGE_NEED_VALUE)
            continue;
        const og_row row = {.value = {lookup->extent, OG_EXTENT_BYTES},
                            .kind = OG_ROW_LARGE,
                            .values = lookup->values};
        lookup->stage = og_lookup_end(lookup, loans ? lend_cached(cache, &row, &loans[i])
                                                    : copy_cached(cache, &row, lookup->value));
        if (lookup->status == OG_NOT_FOUND) {
            positions[request_count] = i;
            requests[request_count++] = (og_value_request){.row = row, .storage = lookup->value};
        }
    }
    if (request_count > 0)
        og_values_read(requests, request_count);
    for (size_t i = 0; i < request_count; i++) {
        if ((lookups[positions[i]].status = requests[i].status) == OG_OK) {
            offer(cache, &requests[i].row, requests[i].value, true);
            deliver(&requests[i], loans ? &loans[positions[i]] : NULL);
        }
    }
}
