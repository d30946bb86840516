/* Writes a whole store at once, as a backup or a salvage does. Its manifest comes last, so one that
 * was cut short never opens. */
#ifndef OG_ENGINE_NEW_STORE_H
#define OG_ENGINE_NEW_STORE_H

#include "engine/run/workshop.h"
#include "engine/version/version.h"

/* Makes run files in the workshop, and lists them in a draft that starts with no spaces. */
typedef og_status (*og_store_filler)(void *context, og_workshop *workshop, og_version *draft);

/* `dir` must be absent or empty. The store is then durable; a failure leaves nothing behind. */
og_status og_new_store_write(const og_file_ops *ops, const char *dir, size_t memory_bytes,
                             og_store_filler fill, void *context);

#endif
