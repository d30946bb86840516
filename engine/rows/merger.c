#include "engine/rows/merger.h"

#include <stdlib.h>

struct og_merger_layer {
    og_source *source;
    /* The erasure at or ahead of the current key, remembered until the walk passes it. */
    enum {
        ERASURE_UNKNOWN,
        ERASURE_AHEAD,
        ERASURE_NONE
    } erasure_state;
    og_span erasure;
};

/* The sources play a knock-out tournament, laid out as a heap: match 1 is the final, and source i
 * enters at `count + i`. When a source moves, only its own matches are replayed. */
struct og_merger_match {
    uint64_t word; /* the winner's first eight bytes, inverted going backward: mostly it decides */
    uint32_t winner;
    uint32_t tied; /* another source below has the winner's key */
};

static og_status make_room(og_merger *merger) {
    if (merger->count < merger->capacity)
        return OG_OK;
    const uint32_t capacity = merger->capacity ? 2 * merger->capacity : 4;
    og_merger_layer *layers =
        realloc(merger->layers, capacity * (sizeof *layers + 2 * sizeof *merger->matches));
    if (!layers)
        return og_fail_memory();
    merger->layers = layers;
    merger->matches = (og_merger_match *)(layers + capacity);
    merger->capacity = capacity;
    return OG_OK;
}

og_status og_merger_add(og_merger *merger, og_source *source) {
    const og_status status = make_room(merger);
    if (status != OG_OK) {
        source->ops->close(source);
        return status;
    }
    merger->layers[merger->count++] = (og_merger_layer){.source = source};
    merger->has_erasures |= source->has_erasures;
    merger->is_plain = merger->count == 1;
    return OG_OK;
}

void og_merger_close(og_merger *merger) {
    for (uint32_t i = 0; i < merger->count; i++)
        merger->layers[i].source->ops->close(merger->layers[i].source);
    free(merger->layers);
    *merger = (og_merger){0};
}

static inline og_merger_match entrant(const og_merger *merger, uint32_t layer) {
    const og_source *source = merger->layers[layer].source;
    const uint64_t flip = merger->direction == OG_FORWARD ? 0 : UINT64_MAX;
    return (og_merger_match){.word = source->has_row ? og_key_word(source->row.key, 0) ^ flip
                                                     : UINT64_MAX,
                             .winner = layer};
}

static og_merger_match play_by_whole_keys(const og_merger *merger, og_merger_match a,
                                          og_merger_match b) {
    const og_source *left = merger->layers[a.winner].source;
    const og_source *right = merger->layers[b.winner].source;
    if (!left->has_row || !right->has_row)
        return left->has_row ? a : b;
    const int order = og_key_compare(left->row.key, right->row.key) * merger->direction;
    if (order != 0)
        return order < 0 ? a : b;
    return (og_merger_match){a.word, a.winner < b.winner ? a.winner : b.winner, true};
}

static inline void play(og_merger *merger, uint32_t match) {
    const og_merger_match *pair = &merger->matches[2 * (size_t)match];
    merger->matches[match] = OG_UNLIKELY(pair[0].word == pair[1].word)
                                 ? play_by_whole_keys(merger, pair[0], pair[1])
                                 : pair[pair[1].word < pair[0].word];
}

static inline void replay(og_merger *merger, uint32_t layer) {
    const uint32_t entry = merger->count + layer;
    merger->matches[entry] = entrant(merger, layer);
    for (uint32_t match = entry / 2; match >= 1; match /= 2)
        play(merger, match);
}

/* Updates the layer's remembered erasure for a walk that has reached `key`. */
static og_status reach(og_merger_layer *layer, og_slice key, og_direction direction) {
    if (!layer->source->has_erasures)
        layer->erasure_state = ERASURE_NONE;
    if (layer->erasure_state == ERASURE_NONE)
        return OG_OK;
    if (layer->erasure_state == ERASURE_AHEAD &&
        (direction == OG_FORWARD ? og_bound_compare(key, layer->erasure.to) < 0
                                 : og_key_compare(key, layer->erasure.from) >= 0))
        return OG_OK;
    const og_status status =
        layer->source->ops->find_erasure(layer->source, key, direction, &layer->erasure);
    layer->erasure_state = status == OG_OK ? ERASURE_AHEAD : ERASURE_NONE;
    return status == OG_NOT_FOUND ? OG_OK : status;
}

/* Finds an erasure above the winner that touches the keys from its row's through `last`. */
static og_status find_cover(og_merger *merger, og_slice last, const og_span **cover) {
    const uint32_t winner = merger->matches[1].winner;
    const og_slice key = merger->layers[winner].source->row.key;
    *cover = NULL;
    for (og_merger_layer *layer = merger->layers; layer < merger->layers + winner; layer++) {
        OG_TRY(reach(layer, key, merger->direction));
        if (layer->erasure_state == ERASURE_AHEAD &&
            og_key_compare(layer->erasure.from, last) <= 0 &&
            og_bound_compare(key, layer->erasure.to) < 0) {
            *cover = &layer->erasure;
            break;
        }
    }
    return OG_OK;
}

static og_status seek_winner(og_merger *merger, og_target target) {
    const uint32_t winner = merger->matches[1].winner;
    og_source *source = merger->layers[winner].source;
    OG_TRY(source->ops->seek(source, target));
    replay(merger, winner);
    return OG_OK;
}

/* Makes the winner the current row. An erased one jumps past the erasure, whatever it covers. */
static inline og_status settle(og_merger *merger) {
    for (;;) {
        og_source *source = merger->layers[merger->matches[1].winner].source;
        const og_span *cover = NULL;
        if (OG_UNLIKELY(merger->has_erasures) && source->has_row)
            OG_TRY(find_cover(merger, source->row.key, &cover));
        if (!cover) {
            merger->top = source->has_row ? source : NULL;
            return OG_OK;
        }
        OG_TRY(seek_winner(merger, merger->direction == OG_FORWARD
                                       ? (og_target){cover->to, OG_FORWARD, true}
                                       : (og_target){cover->from, OG_BACKWARD, false}));
    }
}

og_status og_merger_seek(og_merger *merger, og_target target) {
    merger->top = NULL;
    merger->direction = target.direction;
    if (merger->count == 0)
        return OG_OK;
    for (uint32_t i = 0; i < merger->count; i++) {
        og_merger_layer *layer = &merger->layers[i];
        layer->erasure_state = ERASURE_UNKNOWN;
        OG_TRY(layer->source->ops->seek(layer->source, target));
        merger->matches[merger->count + i] = entrant(merger, i);
    }
    for (uint32_t match = merger->count - 1; match >= 1; match--)
        play(merger, match);
    return settle(merger);
}

static og_status step_older_twins(og_merger *merger, uint32_t winner) {
    const og_slice key = merger->layers[winner].source->row.key;
    for (uint32_t i = winner + 1; i < merger->count && merger->matches[1].tied; i++) {
        og_source *source = merger->layers[i].source;
        if (source->has_row && og_key_equal(source->row.key, key)) {
            OG_TRY(og_source_step(source, merger->direction));
            replay(merger, i);
            merger->hidden_rows++;
        }
    }
    return OG_OK;
}

og_status og_merger_step_among_many(og_merger *merger) {
    og_source *source = merger->top;
    const uint32_t winner = merger->matches[1].winner;
    merger->top = NULL;
    if (merger->matches[1].tied)
        OG_TRY(step_older_twins(merger, winner));
    OG_TRY(og_source_step(source, merger->direction));
    replay(merger, winner);
    return settle(merger);
}

og_status og_merger_skip_if_alone(og_merger *merger, og_slice last, bool *skipped) {
    *skipped = false;
    for (uint32_t i = 0; i < merger->count; i++) {
        const og_source *other = merger->layers[i].source;
        if (other != merger->top && other->has_row && og_key_compare(other->row.key, last) <= 0)
            return OG_OK;
    }
    const og_span *cover = NULL;
    OG_TRY(find_cover(merger, last, &cover));
    if (cover)
        return OG_OK;
    *skipped = true;
    merger->top = NULL;
    OG_TRY(seek_winner(merger, (og_target){last, OG_FORWARD, false}));
    return settle(merger);
}

/* Of the layers' erasures that end after `key`, the one that starts first. */
static og_status first_erasure(og_merger *merger, og_slice key, og_span *first) {
    og_status found = OG_NOT_FOUND;
    for (og_merger_layer *layer = merger->layers; layer < merger->layers + merger->count; layer++) {
        layer->erasure_state = ERASURE_UNKNOWN;
        OG_TRY(reach(layer, key, OG_FORWARD));
        if (layer->erasure_state == ERASURE_AHEAD &&
            (found != OG_OK || og_key_compare(layer->erasure.from, first->from) < 0)) {
            *first = layer->erasure;
            found = OG_OK;
        }
    }
    return found;
}

og_status og_merger_next_erasure(og_merger *merger, og_slice key, og_key_copy *from,
                                 og_key_copy *to) {
    merger->top = NULL;
    if (og_key_is_end(key))
        return OG_NOT_FOUND;
    og_span span = {0};
    OG_TRY(first_erasure(merger, key, &span));
    og_key_copy_set(from, og_key_compare(span.from, key) > 0 ? span.from : key);
    for (;;) {
        const og_slice end = og_key_copy_set(to, span.to);
        if (og_key_is_end(end))
            return OG_OK;
        const og_status status = first_erasure(merger, end, &span);
        if (status != OG_OK || og_key_compare(span.from, end) > 0)
            return status == OG_NOT_FOUND ? OG_OK : status;
    }
}
