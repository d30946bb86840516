#include "index/filter/ribbon.h"

#include "index/filter/narrow.h"

#define SEEDS 256

/* Spare slots: a fixed few, and one in so many. A full page then solves with about five seeds in
 * six; fewer spare slots save little, and cost retries and longer eliminations. */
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

/* False if the equations contradict each other. Equal hashes give equal ones, which do not. */
OG_KERNEL_PART bool eliminate(og_ribbon ribbon, const uint64_t *hashes, size_t count, band rows) {
    for (size_t i = 0; i < count; i++) {
        og_ribbon_equation equation = og_ribbon_equation_of(ribbon, hashes[i]);
        for (;;) {
            const uint64_t stored = rows.subsets[equation.start];
            if (stored == 0) {
                rows.subsets[equation.start] = equation.subset;
                rows.fingerprints[equation.start] = (uint16_t)equation.fingerprint;
                break;
            }
            equation.subset ^= stored;
            equation.fingerprint ^= rows.fingerprints[equation.start];
            if (OG_UNLIKELY(equation.subset == 0)) {
                if (equation.fingerprint % (1U << ribbon.bits) != 0)
                    return false;
                break;
            }
            const unsigned step = (unsigned)__builtin_ctzll(equation.subset);
            equation.subset >>= step;
            equation.start += step;
        }
    }
    return true;
}

/* Solves from the last slot back. `window` is a column's 64 bits from the current slot on. */
OG_KERNEL_PART void substitute(og_ribbon ribbon, band rows, uint8_t *columns) {
    uint64_t windows[OG_FILTER_MAX_FINGERPRINT_BITS] = {0};
    for (size_t block = og_divide_up(ribbon.slots, 64); block-- > 0;) {
        const size_t first = block * 64, slots = og_min(64, ribbon.slots - first);
        /* Four columns at a time stay in registers, and hide each other's latency. */
        for (size_t j = 0; j < ribbon.bits; j += 4) {
            uint64_t window[4];
            memcpy(window, windows + j, sizeof window);
            for (size_t slot = first + slots; slot-- > first;) {
                const uint64_t later_slots = rows.subsets[slot] >> 1;
                const unsigned fingerprint = (unsigned)rows.fingerprints[slot] >> j;
#pragma GCC unroll 4
                for (size_t k = 0; k < 4; k++) {
                    const unsigned parity = (unsigned)__builtin_parityll(window[k] & later_slots);
                    window[k] = window[k] * 2 + ((parity ^ fingerprint >> k) & 1);
                }
            }
            memcpy(windows + j, window, sizeof window);
        }
        for (size_t j = 0; j < ribbon.bits; j++)
            og_store_narrow(columns + block * 8 * ribbon.bits + j * (slots / 8), windows[j],
                            slots / 8);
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
