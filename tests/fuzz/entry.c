/* What libFuzzer calls. */
#include "tests/fuzz/target.h"
#include "tests/support/scratch.h"

#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

/* libFuzzer limits memory, but not files, which may lie in memory too. */
#define MAX_FILE_BYTES (256 * OG_MIB)

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static _Atomic uint64_t ids_drawn;

/* Replaces the C library's. An input may hold the ids of files, so they must be the same in the
 * process that repeats it. */
int getentropy(void *buffer, size_t length) {
    test_random_fill(&(test_random){atomic_fetch_add(&ids_drawn, 1) << 32}, buffer, length);
    return 0;
}

static void leave_scratch(void) {
    (void)scratch_leave(NULL);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    require(scratch_enter(NULL) == 0 && atexit(leave_scratch) == 0);
    const struct rlimit limit = {MAX_FILE_BYTES, MAX_FILE_BYTES};
    require(setrlimit(RLIMIT_FSIZE, &limit) == 0);
    test_random random = test_random_new(1);
    fuzz_prepare(&random);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    atomic_store(&ids_drawn, 1U << 30);
    fuzz_try(og_slice_of(data, size));
    return 0;
}
