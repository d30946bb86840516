#include "tests/simulation/allocator.h"

#include "pager/bytes.h"
#include "tests/simulation/wrap.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static sim_fault *obeyed;
static int64_t held;

void allocator_obey(sim_fault *fault) {
    obeyed = fault;
}

bool allocator_refuses(void) {
    const bool refuses = sim_fault_strikes(obeyed, SIM_ALLOCATE);
    errno = refuses ? ENOMEM : errno;
    return refuses;
}

int64_t allocator_held(void) {
    return held;
}

static void *count(void *block) {
    held += block != NULL;
    return block;
}

WRAP(void *, malloc, size_t size) {
    return allocator_refuses() ? NULL : count(real_malloc(size));
}

WRAP(void *, calloc, size_t items, size_t size) {
    return allocator_refuses() ? NULL : count(real_calloc(items, size));
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size) {
    return allocator_refuses() ? NULL : count(real_aligned_alloc(alignment, size));
}

WRAP(char *, strdup, const char *text) {
    return allocator_refuses() ? NULL : count(real_strdup(text));
}

WRAP(void *, realloc, void *block, size_t size) {
    if (allocator_refuses())
        return NULL;
    held += block == NULL;
    return real_realloc(block, size);
}

WRAP(void, free, void *block) {
    held -= block != NULL;
    real_free(block);
}

static int64_t pages_of(size_t size) {
    return (int64_t)og_divide_up(size, (size_t)getpagesize());
}

WRAP(void *, mmap64, void *address, size_t size, int protection, int flags, int fd, off_t offset) {
    if (allocator_refuses())
        return MAP_FAILED;
    held += pages_of(size);
    return real_mmap64(address, size, protection, flags, fd, offset);
}

WRAP(int, munmap, void *address, size_t size) {
    held -= pages_of(size);
    return real_munmap(address, size);
}

void *sim_resize(void *block, size_t size) {
    block = real_realloc(block, og_max(size, 1));
    if (!block)
        abort();
    return block;
}

void sim_free(void *block) {
    real_free(block);
}
