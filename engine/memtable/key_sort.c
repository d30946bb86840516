#include "engine/memtable/key_sort.h"

#include "index/pgm/bit_field.h"

#define INSERTION_ITEMS 24
#define PREFETCH_DISTANCE 16

/* Items are sorted by one word at a time, which they carry so that the arena is seldom read. Word 0
 * is the space and word n the key's n-th eight bytes. Where the keys have no bytes left and still
 * tie, they differ in trailing zeros, and their sizes are the last word. */
typedef struct item {
    uint64_t word;
    uint32_t record, key_bytes;
} item;
_Static_assert(sizeof(item) == OG_SORT_ITEM_BYTES, "memtables reserve this much");

typedef struct range {
    item *items;
    size_t count;
} range;

static bool is_less(const og_arena *arena, const item *a, const item *b) {
    if (a->word != b->word)
        return a->word < b->word;
    return og_key_compare(og_record_key(og_arena_at(arena, a->record)),
                          og_record_key(og_arena_at(arena, b->record))) < 0;
}

static void insertion_sort(const og_arena *arena, range part) {
    for (size_t i = 1; i < part.count; i++) {
        const item moving = part.items[i];
        size_t hole = i;
        for (; hole > 0 && is_less(arena, &moving, &part.items[hole - 1]); hole--)
            part.items[hole] = part.items[hole - 1];
        part.items[hole] = moving;
    }
}

static void load_words(const og_arena *arena, range part, size_t key_offset) {
    bool has_bytes = false;
    for (size_t i = 0; i < part.count; i++) {
        if (i + PREFETCH_DISTANCE < part.count)
            __builtin_prefetch(
                (uint8_t *)(og_arena_at(arena, part.items[i + PREFETCH_DISTANCE].record) + 1) +
                key_offset);
        item *entry = &part.items[i];
        const og_slice key = {og_arena_at(arena, entry->record) + 1, entry->key_bytes};
        entry->word = og_key_word(key, key_offset);
        has_bytes |= key.size > key_offset;
    }
    for (size_t i = 0; !has_bytes && i < part.count; i++)
        part.items[i].word = part.items[i].key_bytes;
}

/* A digit is two fields of a word. Text differs in few bits of each byte, so one would be sparse.
 */
typedef struct digit_place {
    unsigned high_shift, low_shift;
    uint64_t high_mask, low_mask;
} digit_place;

static inline size_t digit_of(uint64_t word, digit_place place) {
    return ((word >> place.high_shift) & place.high_mask) |
           ((word >> place.low_shift) & place.low_mask);
}

/* The highest `bits` that differ, or as near as two fields come. */
static digit_place place_digit(uint64_t differences, unsigned bits) {
    const unsigned low_bits = bits / 2, high_bits = bits - low_bits;
    const unsigned high_at = (unsigned)og_max(og_bit_width(differences), bits) - high_bits;
    const uint64_t rest = differences & (((uint64_t)1 << high_at) - 1);
    return (digit_place){.high_shift = high_at - low_bits,
                         .low_shift = (unsigned)og_max(og_bit_width(rest), low_bits) - low_bits,
                         .high_mask = ((1U << high_bits) - 1) << low_bits,
                         .low_mask = (1U << low_bits) - 1};
}

/* Groups the items by a digit of their words, and gives the end of each group. Swapping every
 * unplaced item once a sweep, rather than following each cycle, keeps many cache misses in flight.
 */
static void distribute(range part, digit_place place, size_t digits, uint32_t *ends) {
    uint32_t next[256];
    memset(ends, 0, digits * sizeof *ends);
    for (size_t i = 0; i < part.count; i++)
        ends[digit_of(part.items[i].word, place)]++;
    for (uint32_t digit = 0, start = 0; digit < digits; digit++) {
        next[digit] = start;
        start = ends[digit] += start;
    }
    for (size_t unplaced = part.count; unplaced > 0;) {
        for (size_t digit = 0; digit < digits; digit++) {
            const uint32_t start = next[digit], end = ends[digit];
            unplaced -= end - start;
            for (uint32_t i = start; i < end; i++) {
                const item moving = part.items[i];
                item *home = &part.items[next[digit_of(moving.word, place)]++];
                part.items[i] = *home;
                *home = moving;
            }
        }
    }
}

/* Loops on the largest group and recurses on the others, which bounds the stack. */
static void sort(const og_arena *arena, range part, size_t words_loaded) {
    while (part.count > INSERTION_ITEMS) {
        uint64_t differences = 0;
        for (size_t i = 1; i < part.count; i++)
            differences |= part.items[i].word ^ part.items[0].word;
        if (differences == 0) {
            load_words(arena, part, 8 * words_loaded++);
            continue;
        }
        /* No more bits than the items can fill. */
        const unsigned bits = (unsigned)og_min(8, og_bit_width(part.count) - 1);
        uint32_t ends[256];
        distribute(part, place_digit(differences, bits), (size_t)1 << bits, ends);

        range largest = {part.items, 0};
        for (uint32_t digit = 0, start = 0; digit < 1U << bits; start = ends[digit++]) {
            range group = {part.items + start, ends[digit] - start};
            if (group.count > largest.count) {
                const range smaller = largest;
                largest = group;
                group = smaller;
            }
            if (group.count > 1)
                sort(arena, group, words_loaded);
        }
        part = largest;
    }
    insertion_sort(arena, part);
}

og_status og_keys_sort(const og_arena *arena, uint32_t *records, size_t count) {
    og_region memory;
    OG_TRY(og_region_new(&memory, arena->memory.budget, count * sizeof(item)));
    item *items = memory.data;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(og_arena_at(arena, records[i + PREFETCH_DISTANCE]));
        const og_record *record = og_arena_at(arena, records[i]);
        items[i] = (item){record->space, records[i], record->key_bytes};
    }
    sort(arena, (range){items, count}, 0);
    for (size_t i = 0; i < count; i++)
        records[i] = items[i].record;
    og_region_free(&memory);
    return OG_OK;
}
