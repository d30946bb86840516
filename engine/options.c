#include "engine/options.h"

#include "pager/bytes.h"

#define MAX_OPTIONS_BYTES 4096

og_status og_options_copy(void *to, size_t size, const void *from) {
    memset(to, 0, size);
    if (!from)
        return OG_OK;
    size_t given = 0;
    memcpy(&given, from, sizeof given);
    if (given < sizeof given || given > MAX_OPTIONS_BYTES)
        return og_fail(OG_INVALID, "the options do not carry their size; start them from "
                                   "OG_OPTIONS_INIT or OG_SPACE_OPTIONS_INIT");
    for (size_t i = size; i < given; i++)
        if (((const uint8_t *)from)[i] != 0)
            return og_fail(OG_INVALID, "an option is set that this version of Ogive does not have");
    memcpy(to, from, og_min(size, given));
    return OG_OK;
}
