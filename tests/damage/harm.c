#include "tests/damage/harm.h"

#include "pager/buffer.h"
#include "pager/page.h"
#include "tests/support/test.h"

/* Files that are not made of pages are harmed in smaller blocks. */
#define SMALL_BLOCK_BYTES 64

const char *const harm_names[HARM_COUNT] = {[FLIP_A_BIT] = "a flipped bit",
                                            [FLIP_A_HEADER_BIT] = "a flipped header bit",
                                            [ZERO_A_BLOCK] = "a zeroed block",
                                            [ZERO_ALL] = "all zeros",
                                            [TRUNCATE] = "truncated",
                                            [TRUNCATE_AT_A_BLOCK] = "truncated at a block",
                                            [EXTEND] = "extended",
                                            [SWAP_BLOCKS] = "two blocks swapped",
                                            [SWAP_FILES] = "swapped with another file",
                                            [PUT_BACK_OLDER] = "an older version",
                                            [PUT_IN_FOREIGN] = "another store's",
                                            [PUT_IN_A_FOREIGN_BLOCK] = "another store's block",
                                            [DELETE] = "deleted"};

/* The copy of a manifest changes its name with each version. */
static const og_buffer *counterpart(const image *other, const image_file *file) {
    const image_file *found =
        image_find(other, file->kind == OG_KIND_MANIFEST_COPY ? OG_MANIFEST_NAME : file->name.text);
    return found ? &found->bytes : NULL;
}

static void harm_bytes(image_file *file, const og_buffer *foreign, harm kind, test_random *random) {
    const bool is_paged = file->kind == OG_KIND_RUN || file->kind == OG_KIND_VALUES;
    const size_t size = file->kind == OG_KIND_LOG ? log_tail_of(file).end : file->bytes.size;
    const size_t block_bytes = og_min(is_paged ? OG_PAGE_BYTES : SMALL_BLOCK_BYTES, size);
    const size_t block = test_random_below(random, size / block_bytes) * block_bytes;
    const size_t other = test_random_below(random, size / block_bytes) * block_bytes;
    uint8_t *bytes = file->bytes.data, kept[OG_PAGE_BYTES];
    if (kind == FLIP_A_BIT || kind == FLIP_A_HEADER_BIT)
        bytes[test_random_below(random, kind == FLIP_A_BIT ? size : og_min(size, 24))] ^=
            (uint8_t)(1U << test_random_below(random, 8));
    if (kind == ZERO_A_BLOCK)
        memset(bytes + block, 0, block_bytes);
    if (kind == ZERO_ALL)
        memset(bytes, 0, size);
    if (kind == TRUNCATE || kind == TRUNCATE_AT_A_BLOCK)
        file->bytes.size = kind == TRUNCATE ? test_random_below(random, size) : block;
    if (kind == SWAP_BLOCKS) {
        memcpy(kept, bytes + block, block_bytes);
        memmove(bytes + block, bytes + other, block_bytes);
        memcpy(bytes + other, kept, block_bytes);
    }
    if (kind == PUT_IN_A_FOREIGN_BLOCK && foreign && block + block_bytes <= foreign->size)
        memcpy(bytes + block, (const uint8_t *)foreign->data + block, block_bytes);
}

image harm_apply(const sample *store, size_t position, harm kind, test_random *random) {
    image harmed = image_copy(&store->files);
    image_file *file = &harmed.files[position];
    const og_buffer *other =
        counterpart(kind == PUT_BACK_OLDER ? &store->older : &store->foreign, file);
    if (kind == DELETE) {
        file->is_deleted = true;
    } else if (kind == EXTEND) {
        uint8_t more[OG_PAGE_BYTES];
        test_random_fill(random, more, sizeof more);
        const size_t size = test_random_below(random, 2) ? sizeof more : 1U + more[0];
        assert_ok(og_buffer_append(&file->bytes, og_slice_of(more, size)));
    } else if (kind == SWAP_FILES) {
        image_file *partner = &harmed.files[test_random_below(random, harmed.count)];
        const og_buffer bytes = file->bytes;
        file->bytes = partner->bytes;
        partner->bytes = bytes;
    } else if ((kind == PUT_BACK_OLDER || kind == PUT_IN_FOREIGN) && other) {
        assert_ok(og_buffer_assign(&file->bytes, og_buffer_slice(other)));
    } else if (file->bytes.size > 0) {
        harm_bytes(file, other, kind, random);
    }
    return harmed;
}
