#include "engine/salvage/losses.h"

#include <stdarg.h>
#include <stdio.h>

void og_cause_keep(og_failure *cause, og_status status) {
    if (cause->status != OG_OK)
        return;
    og_failure_keep(cause, status);
    char *advice = status == OG_CORRUPT ? strrchr(cause->message, ';') : NULL;
    if (advice)
        *advice = '\0';
}

static void add(og_losses *losses, const og_loss *loss) {
    losses->count++;
    if (losses->observer.loss)
        losses->observer.loss(losses->observer.context, loss);
}

void og_losses_add_range(og_losses *losses, og_bound from, og_bound to, const char *message) {
    add(losses, &(og_loss){losses->space->name, losses->space->key_format, from.key, to.key,
                           from.is_included, to.is_included, message});
}

void og_losses_add_unbounded(og_losses *losses, const char *format, ...) {
    char message[2 * OG_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    add(losses, &(og_loss){.to = OG_END, .includes_from = true, .message = message});
}

void og_losses_advance(og_losses *losses, uint64_t bytes) {
    losses->done_bytes = og_min(losses->done_bytes + bytes, losses->total_bytes);
    if (losses->observer.progress)
        losses->observer.progress(losses->observer.context, losses->done_bytes,
                                  losses->total_bytes);
}
