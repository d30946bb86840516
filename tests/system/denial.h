/* Makes the kernel refuse this process some system calls, by a seccomp filter that needs no
 * privilege. A filter cannot be taken off, so call these in a child. */
#ifndef OG_TESTS_SYSTEM_DENIAL_H
#define OG_TESTS_SYSTEM_DENIAL_H

#include <stdbool.h>

/* Every such call, in any thread, fails with `error`. */
void deny_call(int number, int error);

/* Opening with O_DIRECT fails with EINVAL, as on a file system that lacks it. */
void deny_direct_io(void);

/* Whether the machine allows it, found out without Ogive. Containers often do not. */
bool machine_has_io_uring(void);

#endif
