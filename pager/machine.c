#include "pager/machine.h"

#include "pager/bytes.h"

#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static size_t read_limit(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    char text[32];
    const size_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    (void)fclose(file);
    return limit > 0 ? limit : SIZE_MAX; /* "max" reads as 0 */
}

/* A group is bound by its ancestors' limits too, and a container sees its own group at the root. */
static size_t group_limit(const char *mount, char *group, const char *name) {
    size_t limit = SIZE_MAX;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s%s/%s", mount, group, name);
        limit = og_min(limit, read_limit(path));
    }
    return limit;
}

static size_t read_groups_limit(void) {
    size_t limit = SIZE_MAX;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return limit;
    for (char line[PATH_MAX / 2]; fgets(line, sizeof line, groups);) {
        char *version_1 = strstr(line, ":memory:");
        if (version_1)
            limit =
                og_min(limit, group_limit("/sys/fs/cgroup/memory", strchr(version_1 + 1, ':') + 1,
                                          "memory.limit_in_bytes"));
        else if (strncmp(line, "0::", 3) == 0)
            limit = og_min(limit, group_limit("/sys/fs/cgroup", line + 3, "memory.max"));
    }
    (void)fclose(groups);
    return limit;
}

/* Reading it takes as long as all the rest of opening a store, so it is good until the clock's next
 * second. Threads that race here both read it. */
static size_t groups_limit(void) {
    static _Atomic size_t limit;
    static _Atomic time_t read_at;
    const time_t now = time(NULL);
    if (atomic_load(&read_at) != now || atomic_load(&limit) == 0) {
        atomic_store(&limit, read_groups_limit());
        atomic_store(&read_at, now);
    }
    return atomic_load(&limit);
}

size_t og_machine_memory_bytes(void) {
    struct rlimit addresses = {.rlim_cur = RLIM_INFINITY};
    (void)getrlimit(RLIMIT_AS, &addresses);
    const size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    return og_min(og_min(physical, addresses.rlim_cur), groups_limit());
}

size_t og_machine_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}
