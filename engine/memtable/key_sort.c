#include "engine/memtable/key_sort.h"

#include "index/pgm/bit_field.h"
#include "pager/worker.h"

#define INSERTION_ITEMS 24
#define PREFETCH_DISTANCE 16
#define MIN_SHARED_KEYS 32768
#define SAMPLED_KEYS 255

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

static void insert_by_words(range part) {
    for (size_t i = 1; i < part.count; i++) {
        const item moving = part.items[i];
        size_t hole = i;
        for (; hole > 0 && moving.word < part.items[hole - 1].word; hole--)
            part.items[hole] = part.items[hole - 1];
        part.items[hole] = moving;
    }
}

static void prefetch_word(const og_arena *arena, const item *entry, size_t key_offset) {
    __builtin_prefetch((uint8_t *)(og_arena_at(arena, entry->record) + 1) + key_offset);
}

static void load_words(const og_arena *arena, range part, size_t key_offset) {
    bool has_bytes = false;
    for (size_t i = 0; i < og_min(part.count, PREFETCH_DISTANCE); i++)
        prefetch_word(arena, &part.items[i], key_offset);
    for (size_t i = 0; i < part.count; i++) {
        if (i + PREFETCH_DISTANCE < part.count)
            prefetch_word(arena, &part.items[i + PREFETCH_DISTANCE], key_offset);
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

static void sort(const og_arena *arena, range part, size_t words_loaded);

/* Sorts the smaller of two groups, and leaves the larger. */
static void sort_smaller(const og_arena *arena, range group, range *largest, size_t words_loaded) {
    const range smaller = group.count > largest->count ? *largest : group;
    if (group.count > largest->count)
        *largest = group;
    if (smaller.count > 1)
        sort(arena, smaller, words_loaded);
}

/* These two put the items in groups, sort all but the largest, and give that. */
static range split_by_digit(const og_arena *arena, range part, uint64_t differences,
                            size_t words_loaded) {
    /* No more bits than the items can fill. */
    const unsigned bits = (unsigned)og_min(8, og_bit_width(part.count) - 1);
    uint32_t ends[256];
    distribute(part, place_digit(differences, bits), (size_t)1 << bits, ends);
    range largest = {part.items, 0};
    for (uint32_t digit = 0, start = 0; digit < 1U << bits; start = ends[digit++])
        sort_smaller(arena, (range){part.items + start, ends[digit] - start}, &largest,
                     words_loaded);
    return largest;
}

static range split_by_word(const og_arena *arena, range part, size_t words_loaded) {
    insert_by_words(part);
    range largest = {part.items, 0};
    for (size_t start = 0, end = 1; start < part.count; start = end++) {
        while (end < part.count && part.items[end].word == part.items[start].word)
            end++;
        if (end - start > 1)
            sort_smaller(arena, (range){part.items + start, end - start}, &largest, words_loaded);
    }
    return largest;
}

/* Loops on the largest group and recurses on the others, which bounds the stack. */
static void sort(const og_arena *arena, range part, size_t words_loaded) {
    while (part.count > 1) {
        uint64_t differences = 0;
        for (size_t i = 1; i < part.count; i++)
            differences |= part.items[i].word ^ part.items[0].word;
        if (differences == 0)
            load_words(arena, part, 8 * words_loaded++);
        else if (part.count > INSERTION_ITEMS)
            part = split_by_digit(arena, part, differences, words_loaded);
        else
            part = split_by_word(arena, part, words_loaded);
    }
}

/* Some records, room for as many items, and the threads that are to sort them. */
typedef struct task {
    const og_arena *arena;
    uint32_t *records;
    range room;
    size_t thread_count;
} task;

static void sort_alone(const task *work) {
    item *items = work->room.items;
    const size_t count = work->room.count;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(og_arena_at(work->arena, work->records[i + PREFETCH_DISTANCE]));
        const og_record *record = og_arena_at(work->arena, work->records[i]);
        items[i] = (item){record->space, work->records[i], record->key_bytes};
    }
    sort(work->arena, work->room, 0);
    for (size_t i = 0; i < count; i++)
        work->records[i] = items[i].record;
}

/* Moves about the lowest `share` of the keys to the front, and gives their number. */
static size_t partition(const task *work, double share) {
    uint32_t *records = work->records, sample[SAMPLED_KEYS];
    const size_t count = work->room.count;
    for (size_t i = 0; i < SAMPLED_KEYS; i++)
        sample[i] = records[i * count / SAMPLED_KEYS];
    sort_alone(&(task){work->arena, sample, {work->room.items, SAMPLED_KEYS}, 1});
    const og_record *pivot = og_arena_at(work->arena, sample[(size_t)(share * SAMPLED_KEYS)]);
    size_t low_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(og_arena_at(work->arena, records[i + PREFETCH_DISTANCE]) + 1);
        const uint32_t offset = records[i];
        const og_record *record = og_arena_at(work->arena, offset);
        records[i] = records[low_count];
        records[low_count] = offset;
        low_count += og_place_compare(record->space, og_record_key(record), pivot->space,
                                      og_record_key(pivot)) < 0;
    }
    return low_count;
}

static bool carry_out(void *context) {
    const task *work = context;
    if (work->thread_count == 1 || work->room.count < MIN_SHARED_KEYS) {
        sort_alone(work);
        return false;
    }
    task low = *work, high = *work;
    low.thread_count /= 2;
    high.thread_count -= low.thread_count;
    low.room.count = partition(work, (double)low.thread_count / (double)work->thread_count);
    high.records += low.room.count;
    high.room = (range){work->room.items + low.room.count, work->room.count - low.room.count};
    og_worker helper;
    og_worker_run_once(&helper, "ogive-sort", carry_out, &high);
    carry_out(&low);
    og_worker_stop(&helper);
    return false;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the task writes to the records */
og_status og_keys_sort(const og_arena *arena, uint32_t *records, size_t count,
                       size_t helper_count) {
    og_region memory;
    OG_TRY(og_region_new(&memory, arena->memory.budget, count * sizeof(item)));
    carry_out(&(task){arena, records, {memory.data, count}, 1 + helper_count});
    og_region_free(&memory);
    return OG_OK;
}
