#include "index/filter/ribbon.h"

#include "index/filter/narrow.h"
#include "index/pgm/bit_field.h"

#define SEEDS 256
#define WORKLIST_EQUATIONS 256
#define HURRIED_STEPS 3

/* Enough to hide each other's latency, and a divisor of the usual fingerprints, 9 and 12 bits. */
#define COLUMNS_AT_ONCE 3

/* Spare slots: a fixed few, and one in so many. A full page then solves with about nine seeds in
 * ten; fewer spare slots save little, and cost retries and longer eliminations. */
#define SPARE_SLOTS 8
#define SLOTS_PER_SPARE 24

size_t og_ribbon_capacity(size_t bytes, unsigned bits) {
    const size_t slots = bytes / bits * 8;
    if (slots < OG_RIBBON_WIDTH)
        return 0;
    return (slots - SPARE_SLOTS) * (SLOTS_PER_SPARE - 1) / SLOTS_PER_SPARE;
}

size_t og_ribbon_bytes_for(size_t count, unsigned bits) {
    if (count == 0)
        return 0;
    const size_t slots = og_divide_up(count * SLOTS_PER_SPARE, SLOTS_PER_SPARE - 1) + SPARE_SLOTS;
    return og_divide_up(og_max(slots, OG_RIBBON_WIDTH), 8) * bits;
}

og_ribbon og_ribbon_plan(size_t count, size_t bytes, unsigned bits) {
    /* Room that would stay empty makes solving quicker, up to a point. */
    const size_t roomy_slots = og_round_up(count + count / 4 + OG_RIBBON_WIDTH, 8);
    return (og_ribbon){.slots = (unsigned)og_min(roomy_slots, bytes / bits * 8), .bits = bits};
}

/* The equations in echelon form: each is stored at its first slot. */
typedef struct band {
    uint64_t *subsets;
    uint16_t *fingerprints;
} band;

size_t og_ribbon_scratch_bytes(og_ribbon ribbon) {
    return ribbon.slots * (sizeof(uint64_t) + sizeof(uint16_t));
}

/* Equations on their way to an empty slot. */
typedef struct worklist {
    uint64_t subsets[WORKLIST_EQUATIONS];
    uint32_t states[WORKLIST_EQUATIONS]; /* the start, above 16 bits of fingerprint */
} worklist;

/* Stores each equation if its first slot is empty, and otherwise subtracts the one that is there.
 * Returns how many remain, or SIZE_MAX on a contradiction. Equal hashes cancel, and make none.
 *
 * Following one equation to its end would wait for a load at each step and mispredict the last. */
OG_KERNEL_PART size_t step_each(worklist *work, size_t count, band rows, unsigned bits) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t subset = work->subsets[i];
        const uint32_t state = work->states[i], start = state >> 16;
        const uint64_t stored = rows.subsets[start], if_empty = (stored & 1) - 1;
        const uint32_t rest_state = state ^ rows.fingerprints[start];
        const uint64_t rest = subset ^ stored;
        if (OG_UNLIKELY(rest == 0)) {
            if (rest_state & og_low_mask(bits))
                return SIZE_MAX;
            continue;
        }
        rows.subsets[start] = stored | (subset & if_empty);
        rows.fingerprints[start] |= (uint16_t)(state & if_empty);
        const unsigned step = (unsigned)__builtin_ctzll(rest);
        work->subsets[kept] = rest >> step;
        work->states[kept] = rest_state + (step << 16);
        kept += stored & 1;
    }
    return kept;
}

/* Moves each equation on by one stored equation, if there is one in its way and they do not cancel.
 * It stores no row and drops nothing, so it costs a fraction of step_each(). */
OG_KERNEL_PART void hurry_each(worklist *work, size_t count, band rows) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t state = work->states[i], start = state >> 16;
        const uint64_t rest = work->subsets[i] ^ rows.subsets[start];
        if (OG_UNLIKELY(rest == 0))
            continue;
        const unsigned step = (unsigned)__builtin_ctzll(rest);
        work->subsets[i] = rest >> step;
        work->states[i] = (state ^ rows.fingerprints[start]) + (step << 16);
    }
}

OG_KERNEL_PART bool eliminate(og_ribbon ribbon, const uint64_t *hashes, size_t count, band rows) {
    worklist work;
    size_t active = 0;
    for (size_t next = 0; next < count || active > 0;) {
        for (const size_t end = og_min(count, next + WORKLIST_EQUATIONS - active); next < end;) {
            const og_ribbon_equation equation = og_ribbon_equation_of(ribbon, hashes[next++]);
            work.subsets[active] = equation.subset;
            work.states[active++] = (uint32_t)equation.start << 16 | equation.fingerprint;
        }
        active = step_each(&work, active, rows, ribbon.bits);
        if (active == SIZE_MAX)
            return false;
        for (size_t pass = 0; pass < HURRIED_STEPS; pass++)
            hurry_each(&work, active, rows);
    }
    return true;
}

/* Solves the slots from `end` down to `first` in a few columns from column `j` on. A window is a
 * column's 64 bits from the current slot on. */
OG_KERNEL_PART void solve_columns(band rows, size_t first, size_t end, uint64_t *windows,
                                  size_t j) {
    uint64_t window[COLUMNS_AT_ONCE];
    memcpy(window, windows + j, sizeof window);
    for (size_t slot = end; slot-- > first;) {
        const uint64_t later_slots = rows.subsets[slot] >> 1;
        const unsigned fingerprint = (unsigned)rows.fingerprints[slot] >> j;
#pragma GCC unroll 4
        for (size_t k = 0; k < COLUMNS_AT_ONCE; k++) {
            const unsigned parity = (unsigned)__builtin_parityll(window[k] & later_slots);
            window[k] = window[k] * 2 + ((parity ^ fingerprint >> k) & 1);
        }
    }
    memcpy(windows + j, window, sizeof window);
}

OG_KERNEL_PART void substitute(og_ribbon ribbon, band rows, uint8_t *columns) {
    uint64_t windows[OG_FILTER_MAX_FINGERPRINT_BITS + COLUMNS_AT_ONCE] = {0};
    for (size_t block = og_divide_up(ribbon.slots, 64); block-- > 0;) {
        const size_t first = block * 64, end = og_min(first + 64, ribbon.slots);
        for (size_t j = 0; j < ribbon.bits; j += COLUMNS_AT_ONCE)
            solve_columns(rows, first, end, windows, j);
        const size_t column_bytes = (end - first) / 8;
        for (size_t j = 0; j < ribbon.bits; j++)
            og_store_narrow(columns + block * 8 * ribbon.bits + j * column_bytes, windows[j],
                            column_bytes);
    }
}

OG_KERNEL_PART void build(og_ribbon *ribbon, const uint64_t *hashes, size_t count, void *scratch,
                          uint8_t *columns) {
    const band rows = {scratch, (uint16_t *)((uint64_t *)scratch + ribbon->slots)};
    for (ribbon->seed = 0; ribbon->seed < SEEDS; ribbon->seed++) {
        memset(scratch, 0, og_ribbon_scratch_bytes(*ribbon));
        if (eliminate(*ribbon, hashes, count, rows)) {
            substitute(*ribbon, rows, columns);
            return;
        }
    }
    /* Only hashes chosen to defeat every seed get here. */
    ribbon->seed = ribbon->bits = 0;
}

void og_ribbon_build_portably(og_ribbon *ribbon, const uint64_t *hashes, size_t count,
                              void *scratch, uint8_t *columns) {
    build(ribbon, hashes, count, scratch, columns);
}

OG_FAST_KERNEL void build_fast(og_ribbon *ribbon, const uint64_t *hashes, size_t count,
                               void *scratch, uint8_t *columns) {
    build(ribbon, hashes, count, scratch, columns);
}

void og_ribbon_build(og_ribbon *ribbon, const uint64_t *hashes, size_t count, void *scratch,
                     uint8_t *columns) {
    if (og_fast_kernels_run())
        build_fast(ribbon, hashes, count, scratch, columns);
    else
        og_ribbon_build_portably(ribbon, hashes, count, scratch, columns);
}
