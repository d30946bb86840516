/* A store whose run and erasure files have forged pages, with valid checksums, stands its
 * trial. The input is a list of edits:
 *
 *     | page: u8 | kind: u8 | spot: u16 | operand: u16 |
 *
 * A page's spots are its bytes, but for the inside of long stretches of equal ones. */
#include "tests/fuzz/store_trial.h"

#define MAX_PAGES 128
#define MAX_EDITS 12
#define EDIT_BYTES 6
#define SPOT_MARGIN 6

typedef enum edit_kind {
    SET_BYTE,
    FLIP_BIT,
    SET_U16,
    ADD_TO_U16,
    COPY_PAGE,
    EDIT_KINDS
} edit_kind;

typedef struct sample_page {
    const sample_file *file;
    const uint8_t *original;
    uint32_t number, spot_count;
    uint16_t spots[OG_PAGE_PAYLOAD_BYTES];
} sample_page;

static sample_page pages[MAX_PAGES];
static size_t page_count;

static void find_spots(sample_page *page) {
    for (size_t at = 0; at < OG_PAGE_PAYLOAD_BYTES; at++) {
        const uint8_t *around = page->original + at;
        if (at < SPOT_MARGIN ||
            memcmp(around - SPOT_MARGIN, around - SPOT_MARGIN + 1, 2 * (size_t)SPOT_MARGIN) != 0)
            page->spots[page->spot_count++] = (uint16_t)at;
    }
}

void fuzz_prepare(test_random *random) {
    sample_store_build(false, random);
    require(store_trial_run(false));
    for (const sample_file *file = sample.files; file < sample.files + sample.file_count; file++) {
        const size_t count = file->kind == OG_KIND_RUN ? file->bytes.size / OG_PAGE_BYTES : 0;
        for (uint32_t number = 0; number < count; number++) {
            require(page_count < MAX_PAGES);
            const uint8_t edit[EDIT_BYTES] = {(uint8_t)page_count, FLIP_BIT,
                                              (uint8_t)test_random_below(random, 64)};
            fuzz_seed(og_slice_of(NULL, 0), og_slice_of(edit, sizeof edit));
            sample_page *page = &pages[page_count++];
            *page = (sample_page){.file = file, .number = number};
            page->original = (const uint8_t *)file->bytes.data + number * OG_PAGE_BYTES;
            find_spots(page);
        }
    }
    /* The fuzzer is slow to make inputs longer than the longest seed. */
    uint8_t edits[4 * EDIT_BYTES];
    test_random_fill(random, edits, sizeof edits);
    fuzz_seed(og_slice_of(NULL, 0), og_slice_of(edits, sizeof edits));
}

static void apply_edit(const sample_page *page, og_decoder *in, uint8_t *bytes) {
    const edit_kind kind = (edit_kind)(fuzz_take_number(in, 1) % EDIT_KINDS);
    uint8_t *spot = bytes + page->spots[fuzz_take_number(in, 2) % page->spot_count];
    const uint16_t operand = (uint16_t)fuzz_take_number(in, 2);
    if (kind == SET_BYTE)
        *spot = (uint8_t)operand;
    else if (kind == FLIP_BIT)
        *spot ^= (uint8_t)(1U << operand % 8);
    else if (kind == SET_U16)
        og_store_u16(spot, operand);
    else if (kind == ADD_TO_U16)
        og_store_u16(spot, (uint16_t)(og_load_u16(spot) + operand % 32 - 16));
    else
        memcpy(bytes, pages[operand % page_count].original, OG_PAGE_BYTES);
}

void fuzz_try(og_slice bytes) {
    uint8_t *forged[MAX_PAGES] = {0};
    og_decoder in = og_decoder_of(bytes);
    bool has_forged_index = false;
    sample_store_restore();
    for (size_t edits = 0; edits < MAX_EDITS && in.left > 0; edits++) {
        const size_t chosen = fuzz_take_number(&in, 1) % page_count;
        const sample_page *page = &pages[chosen];
        if (!forged[chosen])
            forged[chosen] = fuzz_copy(og_slice_of(page->original, OG_PAGE_BYTES), OG_PAGE_BYTES);
        apply_edit(page, &in, forged[chosen]);
        sample_store_forge(page->file, page->number, forged[chosen]);
        has_forged_index |= page->number - page->file->index.first < page->file->index.count;
    }
    for (size_t i = 0; i < page_count; i++)
        free(forged[i]);
    (void)store_trial_run(has_forged_index);
}
