/* Fills pages from a stream of keys, and shares them out between the model and the backup.
 *
 * Keys wait in a short queue, as coordinates and hashes, so that the model can look ahead. Their
 * bytes are gone by then, and the directory needs those on both sides of a page's end. Hence:
 *
 * F3: the page's backup always has room for every waiting key, so a page never ends among them.
 *
 * When no key may wait any more, each is copied and offered to the model alone, until one does not
 * fit. */
#include "index/filter/coordinate.h"
#include "index/filter/model_builder.h"
#include "index/pgm/pgm.h"

#define MAX_WAITING_KEYS (2 * (size_t)OG_PIECE_MAX_GAPS)

/* A page with no backup is exact and quicker to probe. To stay so, the model may spend a share of
 * what it saved on stray keys, and F3 is made to leave it some room. */
#define SAVED_BITS_PER_CREDIT 16
#define MAX_CREDIT_BITS 1024
#define STRAY_ROOM_BYTES 48

/* Every probe pays for searching a model, so a page with a backup does not get one for less. */
#define FIRST_SAVING_BITS 128

struct og_filter_builder {
    og_region self, hashes, scratch;
    og_budget *budget;
    og_pgm_builder *directory;
    og_page_list pages;
    unsigned bits;
    size_t backup_count; /* of `hashes` */
    size_t credit_bits;
    size_t waiting_count, waiting_limit;
    uint64_t waiting_coordinates[MAX_WAITING_KEYS], waiting_hashes[MAX_WAITING_KEYS];
    og_filter_model_builder model;
    size_t last_key_size; /* kept only while the limit is 0 */
    uint8_t last_key[OG_MAX_KEY_BYTES];
};
_Static_assert(sizeof(og_filter_builder) < OG_MAPPED_REGION_BYTES, "a new builder is no mapping");

static size_t waiting_limit(const og_filter_builder *builder) {
    size_t room_bytes = OG_FILTER_ROOM_BYTES - builder->model.bytes;
    if (builder->backup_count == 0)
        room_bytes -= og_min(room_bytes, STRAY_ROOM_BYTES);
    return og_min(MAX_WAITING_KEYS,
                  og_ribbon_capacity(room_bytes, builder->bits) - builder->backup_count);
}

og_status og_filter_builder_new(og_budget *budget, unsigned fingerprint_bits,
                                og_filter_builder **builder) {
    *builder = NULL;
    if (fingerprint_bits < OG_FILTER_MIN_FINGERPRINT_BITS ||
        fingerprint_bits > OG_FILTER_MAX_FINGERPRINT_BITS)
        return og_fail(OG_INVALID, "a filter takes %d to %d fingerprint bits, not %u",
                       OG_FILTER_MIN_FINGERPRINT_BITS, OG_FILTER_MAX_FINGERPRINT_BITS,
                       fingerprint_bits);
    og_region self;
    OG_TRY(og_region_new(&self, budget, sizeof **builder));
    og_filter_builder *made = self.data;
    made->self = self;
    made->budget = budget;
    made->bits = fingerprint_bits;
    made->waiting_limit = waiting_limit(made);
    const og_status status = og_pgm_builder_new(budget, &made->directory);
    if (status == OG_OK)
        *builder = made;
    else
        og_filter_builder_free(made);
    return status;
}

void og_filter_builder_free(og_filter_builder *builder) {
    if (!builder)
        return;
    og_pgm_builder_free(builder->directory);
    og_page_list_free(&builder->pages);
    og_region_free(&builder->hashes);
    og_region_free(&builder->scratch);
    og_region self = builder->self;
    og_region_free(&self);
}

size_t og_filter_builder_bytes(const og_filter_builder *builder) {
    return builder->self.size + builder->hashes.size + builder->scratch.size +
           builder->pages.region.size + og_pgm_builder_bytes(builder->directory);
}

/* Whether the page would hold the offer, and `others` more keys in its backup. */
static bool fits(const og_filter_builder *builder, const og_filter_model_offer *offer,
                 size_t others) {
    const size_t backup_bytes = og_ribbon_bytes_for(builder->backup_count + others, builder->bits);
    return offer->is_possible && offer->bytes + backup_bytes <= OG_FILTER_ROOM_BYTES;
}

/* Whether the offer beats the backup. If so, its saving or loss goes to the credit. */
static bool strike_bargain(og_filter_builder *builder, const og_filter_model_offer *offer) {
    const size_t backup_bits = offer->count * builder->bits;
    const bool has_backup = builder->backup_count > 0;
    const size_t wanted_bits = has_backup && builder->model.segments == 0 ? FIRST_SAVING_BITS : 0;
    if (offer->cost_bits + wanted_bits <= backup_bits) {
        builder->credit_bits += (backup_bits - offer->cost_bits) / SAVED_BITS_PER_CREDIT;
        builder->credit_bits = og_min(builder->credit_bits, MAX_CREDIT_BITS);
        return true;
    }
    if (has_backup || offer->cost_bits > backup_bits + builder->credit_bits)
        return false;
    builder->credit_bits -= offer->cost_bits - backup_bits;
    return true;
}

/* Gives the model or the backup some of the waiting keys after `placed`, and returns how many. */
static size_t place_some(og_filter_builder *builder, size_t placed) {
    const uint64_t *coordinates = builder->waiting_coordinates + placed;
    const size_t left = builder->waiting_count - placed;
    og_filter_model_offer offer;
    og_filter_model_builder_offer(&builder->model, coordinates, left, &offer);
    size_t count = offer.count;
    if (fits(builder, &offer, left - count) && strike_bargain(builder, &offer)) {
        og_filter_model_builder_accept(&builder->model, &offer);
        return count;
    }
    count += og_piece_hopeless(coordinates + count, left - count);
    memcpy((uint64_t *)builder->hashes.data + builder->backup_count,
           builder->waiting_hashes + placed, count * sizeof(uint64_t));
    builder->backup_count += count;
    return count;
}

/* A few keys get just their room, and more get a full page's, since growing by steps overshoots. */
static og_status reserve_hashes(og_filter_builder *builder) {
    size_t count = builder->backup_count + builder->waiting_count;
    if (count > MAX_WAITING_KEYS)
        count = og_ribbon_capacity(OG_FILTER_ROOM_BYTES, builder->bits);
    return og_region_grow(&builder->hashes, builder->budget, count * sizeof(uint64_t));
}

static og_status reserve_scratch(og_filter_builder *builder, size_t bytes) {
    if (bytes <= builder->scratch.size)
        return OG_OK;
    og_region_free(&builder->scratch);
    return og_region_new(&builder->scratch, builder->budget, bytes);
}

/* Places all waiting keys, or just enough that another may wait and no piece is cut short. */
static og_status place_waiting(og_filter_builder *builder, bool all) {
    OG_TRY(reserve_hashes(builder));
    size_t placed = 0, left = builder->waiting_count;
    while (left > 0 && (all || left > OG_PIECE_MAX_GAPS || left >= builder->waiting_limit)) {
        placed += place_some(builder, placed);
        left = builder->waiting_count - placed;
        builder->waiting_limit = waiting_limit(builder);
    }
    memmove(builder->waiting_coordinates, builder->waiting_coordinates + placed,
            left * sizeof(uint64_t));
    memmove(builder->waiting_hashes, builder->waiting_hashes + placed, left * sizeof(uint64_t));
    builder->waiting_count = left;
    return OG_OK;
}

static og_status write_page(og_filter_builder *builder) {
    uint8_t *page;
    OG_TRY(og_page_list_add(&builder->pages, builder->budget, &page));
    if (builder->backup_count > 0) {
        og_ribbon ribbon = og_ribbon_plan(
            builder->backup_count, OG_FILTER_ROOM_BYTES - builder->model.bytes, builder->bits);
        OG_TRY(reserve_scratch(builder, og_ribbon_scratch_bytes(ribbon)));
        og_ribbon_build(&ribbon, builder->hashes.data, builder->backup_count, builder->scratch.data,
                        page + og_filter_columns_at(ribbon));
        og_filter_page_set_ribbon(page, ribbon);
    }
    og_filter_model_builder_write(&builder->model, page);
    builder->backup_count = 0;
    builder->waiting_limit = waiting_limit(builder);
    return OG_OK;
}

/* Tries a key in the last few bytes of a page, which only a model can use. */
static bool top_up(og_filter_builder *builder, uint64_t coordinate) {
    if (builder->model.segments == 0)
        return false;
    og_filter_model_offer offer;
    og_filter_model_builder_offer(&builder->model, &coordinate, 1, &offer);
    if (!fits(builder, &offer, 0))
        return false;
    og_filter_model_builder_accept(&builder->model, &offer);
    return true;
}

static void keep_as_last(og_filter_builder *builder, og_slice key) {
    og_copy(builder->last_key, key.data, key.size);
    builder->last_key_size = key.size;
}

og_status og_filter_builder_add(og_filter_builder *builder, og_slice key, uint64_t hash) {
    if (OG_UNLIKELY(key.size > OG_MAX_KEY_BYTES))
        return og_fail(OG_TOO_BIG, "a key has %zu bytes; the limit is %d", key.size,
                       OG_MAX_KEY_BYTES);
    const uint64_t coordinate = og_key_coordinate(key);
    if (OG_UNLIKELY(builder->waiting_limit == 0)) {
        if (top_up(builder, coordinate)) {
            keep_as_last(builder, key);
            return OG_OK;
        }
        OG_TRY(write_page(builder));
        OG_TRY(og_pgm_builder_add(builder->directory,
                                  og_slice_of(builder->last_key, builder->last_key_size), key));
    }
    builder->waiting_coordinates[builder->waiting_count] = coordinate;
    builder->waiting_hashes[builder->waiting_count++] = hash;
    if (OG_LIKELY(builder->waiting_count < builder->waiting_limit))
        return OG_OK;
    OG_TRY(place_waiting(builder, false));
    if (builder->waiting_limit == 0)
        keep_as_last(builder, key);
    return OG_OK;
}

og_status og_filter_builder_finish(og_filter_builder *builder, og_page_list *pages,
                                   og_page_list *directory) {
    *pages = *directory = (og_page_list){0};
    OG_TRY(place_waiting(builder, true));
    OG_TRY(write_page(builder));
    OG_TRY(og_pgm_builder_finish(builder->directory, directory));
    *pages = builder->pages;
    builder->pages = (og_page_list){0};
    return OG_OK;
}
