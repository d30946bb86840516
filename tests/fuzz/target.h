/* What a fuzz target is made of. It runs in a scratch folder, and a failed require() is a finding.
 * See scripts/fuzz. */
#ifndef OG_TESTS_FUZZ_TARGET_H
#define OG_TESTS_FUZZ_TARGET_H

#include "engine/codec.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

/* Each target defines these two. The first runs once, and makes the starting corpus. */
void fuzz_prepare(test_random *random);
void fuzz_try(og_slice bytes);

/* Adds an input, given in two parts, to the folder that OGIVE_FUZZ_CORPUS names, if any. */
void fuzz_seed(og_slice head, og_slice rest);

/* Takes a little-endian number off the input. Missing bytes are zero. */
uint64_t fuzz_take_number(og_decoder *in, size_t bytes);

/* Takes up to `size` bytes off the input. */
og_slice fuzz_take(og_decoder *in, size_t size);

/* `size` bytes to free(): those of `start`, then zeros. ASan sees a read past them, as it cannot
 * for a page in the cache. */
uint8_t *fuzz_copy(og_slice start, size_t size);

/* A page's payload without the zeros at its end. */
og_slice fuzz_trim_page(const uint8_t *page);

void fuzz_write_file(const char *path, og_slice bytes);
void fuzz_read_file(const char *path, og_buffer *bytes);

#endif
