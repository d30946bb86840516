#include "index/filter/model_builder.h"

/* Some code always suits a short piece by chance, which says little about the next. */
#define TELLING_GAPS 64

static og_filter_model shape_of(size_t segments, uint64_t lowest_first, uint64_t highest_first) {
    return (og_filter_model){segments, og_narrow_bytes(highest_first - lowest_first)};
}

static og_filter_model shape(const og_filter_model_builder *builder) {
    return shape_of(builder->segments, builder->firsts[0], builder->firsts[builder->segments - 1]);
}

/* What a segment costs before its first symbol. */
static size_t opening_bits(og_filter_model model, og_filter_segment segment) {
    return 8 * (model.start_bytes + OG_FILTER_MODEL_ENTRY_BYTES +
                og_filter_segment_samples_at(segment));
}

/* Completes an offer whose piece, in `offer->open`'s code, ends with the coordinate `last`. */
static void add_piece(const og_filter_model_builder *builder, og_filter_model_offer *offer,
                      uint64_t last, size_t next_position) {
    og_open_segment *open = &offer->open;
    open->segment.symbols += offer->piece.symbols[open->segment.code];
    open->extent.gaps += offer->piece.extent.gaps;
    open->extent.span += offer->piece.extent.span;
    offer->last = last;
    offer->bytes += og_filter_segment_bytes(open->segment);
    offer->cost_bits += offer->piece.bits[open->segment.code];
    offer->is_possible &=
        open->segment.symbols <= OG_FILTER_SEGMENT_MAX_SYMBOLS &&
        (next_position == builder->segments || last < builder->firsts[next_position]);
}

/* A segment keeps its code until better ones would have paid for a new segment. */
static bool offer_to_extend(const og_filter_model_builder *builder, const uint64_t *coordinates,
                            size_t count, og_filter_model_offer *offer) {
    const og_open_segment *open = &builder->open;
    og_piece *piece = &offer->piece;
    og_piece_measure(piece, builder->lasts[open->position], open->segment.unit, open->extent,
                     coordinates, count);
    const size_t regret_bits =
        open->regret_bits + (piece->bits[open->segment.code] - piece->bits[piece->best_code]);
    if (piece->extent.gaps == 0 || regret_bits > opening_bits(shape(builder), open->segment))
        return false;

    offer->count = piece->extent.gaps;
    offer->is_possible = offer->extends = true;
    offer->bytes = builder->bytes - og_filter_segment_bytes(open->segment);
    offer->cost_bits = 0;
    offer->open = *open;
    if (piece->extent.gaps >= TELLING_GAPS)
        offer->open.regret_bits = regret_bits;
    add_piece(builder, offer, coordinates[offer->count - 1], open->position + 1);
    return offer->is_possible;
}

static void offer_to_start(const og_filter_model_builder *builder, const uint64_t *coordinates,
                           size_t count, og_filter_model_offer *offer) {
    const uint64_t first = coordinates[0], unit = og_piece_unit(coordinates, count);
    og_piece_measure(&offer->piece, first, unit, (og_extent){0}, coordinates + 1, count - 1);
    og_filter_segment segment = og_filter_segment_start(unit, offer->piece.best_code);
    /* With nothing to look ahead at, expect more of the same. */
    if (count == 1 && builder->segments > 0)
        segment = og_filter_segment_start(builder->open.segment.unit, builder->open.segment.code);

    size_t position = builder->segments;
    while (position > 0 && builder->firsts[position - 1] > first)
        position--;
    const og_filter_model model =
        shape_of(builder->segments + 1, position == 0 ? first : builder->firsts[0],
                 position == builder->segments ? first : builder->firsts[builder->segments - 1]);

    offer->count = offer->piece.extent.gaps + 1;
    offer->is_possible = builder->segments < OG_FILTER_MODEL_MAX_SEGMENTS &&
                         (position == 0 || builder->lasts[position - 1] < first);
    offer->extends = false;
    offer->bytes =
        og_filter_model_bodies_at(model) - OG_FILTER_HEADER_BYTES + builder->closed_bytes;
    if (builder->segments > 0)
        offer->bytes += og_filter_segment_bytes(builder->open.segment);
    offer->cost_bits = opening_bits(model, segment);
    offer->first = first;
    offer->open = (og_open_segment){.segment = segment, .position = position};
    add_piece(builder, offer, coordinates[offer->count - 1], position);
}

void og_filter_model_builder_offer(const og_filter_model_builder *builder,
                                   const uint64_t *coordinates, size_t count,
                                   og_filter_model_offer *offer) {
    if (builder->segments == 0 || !offer_to_extend(builder, coordinates, count, offer))
        offer_to_start(builder, coordinates, count, offer);
}

static void close_segment(og_filter_model_builder *builder) {
    const og_filter_segment segment = builder->open.segment;
    memset(builder->open_symbols + segment.symbols, 0, 8);
    og_filter_segment_write(segment, builder->open_symbols,
                            builder->closed_bodies + builder->closed_bytes);
    builder->entries[builder->open.position] =
        (uint16_t)(segment.code * OG_PAGE_BYTES + builder->closed_bytes);
    builder->closed_bytes += og_filter_segment_bytes(segment);
}

static void insert_segment(og_filter_model_builder *builder, size_t position, uint64_t first) {
    for (size_t i = builder->segments++; i > position; i--) {
        builder->firsts[i] = builder->firsts[i - 1];
        builder->lasts[i] = builder->lasts[i - 1];
        builder->entries[i] = builder->entries[i - 1];
    }
    builder->firsts[position] = first;
}

void og_filter_model_builder_accept(og_filter_model_builder *builder,
                                    const og_filter_model_offer *offer) {
    if (!offer->extends) {
        if (builder->segments > 0)
            close_segment(builder);
        insert_segment(builder, offer->open.position, offer->first);
    }
    const og_filter_segment segment = offer->open.segment;
    const size_t added = offer->piece.symbols[segment.code];
    og_filter_segment_spell(segment.code, offer->piece.gaps, offer->piece.extent.gaps,
                            builder->open_symbols + segment.symbols - added, added);
    builder->open = offer->open;
    builder->lasts[offer->open.position] = offer->last;
    builder->bytes = offer->bytes;
}

void og_filter_model_builder_write(og_filter_model_builder *builder, uint8_t *page) {
    if (builder->segments == 0)
        return;
    close_segment(builder);
    const og_filter_model model = shape(builder);
    const size_t bodies_at = og_filter_model_bodies_at(model);
    og_store_u16(page + OG_FILTER_SEGMENTS_AT, (uint16_t)model.segments);
    page[OG_FILTER_START_BYTES_AT] = (uint8_t)model.start_bytes;
    og_store_u64(page + OG_FILTER_MODEL_BASE_AT, builder->firsts[0]);
    for (size_t i = 0; i < model.segments; i++) {
        og_store_narrow(page + og_filter_model_start_at(model, i),
                        builder->firsts[i] - builder->firsts[0], model.start_bytes);
        og_store_u16(page + og_filter_model_entry_at(model, i),
                     (uint16_t)(builder->entries[i] + bodies_at));
    }
    memcpy(page + bodies_at, builder->closed_bodies, builder->closed_bytes);
    builder->segments = builder->bytes = builder->closed_bytes = 0;
}
