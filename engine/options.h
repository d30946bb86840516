#ifndef OG_ENGINE_OPTIONS_H
#define OG_ENGINE_OPTIONS_H

#include "pager/status.h"

/* Copies a caller's options, which start with their own size and may be NULL, to a struct of this
 * library's size. Fields that the caller does not know are zero; ones that the library does not
 * know must be. */
og_status og_options_copy(void *to, size_t size, const void *from);

#endif
