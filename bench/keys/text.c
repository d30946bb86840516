/* The `text` key set: a multi-tenant application's keys, made in byte order.
 *
 *   tenant/0042/customers/00048122/billing
 *   tenant/0042/events/1710633600123/checkout
 *   tenant/0042/invoices/INV-0004812/line-03
 *   tenant/0042/orders/2024-03-17/0000481223
 *   tenant/0042/sessions/9f3a61c07be2d4185c7e
 *
 * Tenants differ a thousandfold in size, and each has its own mix of the five collections.
 */
#include "bench/keys/source.h"
#include "bench/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MAX_KEY_BYTES 96
#define SIZE_SPREAD 1000.0
#define LARGEST_TENANT_SHARE 0.01
#define FIRST_SECOND UINT64_C(1640995200) /* the start of 2022 */
#define SPAN_SECONDS (UINT64_C(3) * 365 * 86400)

typedef struct writer {
    bench_key_list *keys;
    size_t end_count; /* the current collection stops when the list is this long */
    uint64_t tenant;
    bench_random random;
} writer;

static bool has_room(const writer *w) {
    return w->keys->count < w->end_count;
}

static uint64_t below(writer *w, uint64_t limit) {
    return bench_random_below(&w->random, limit);
}

__attribute__((format(printf, 2, 3))) static void add(writer *w, const char *format, ...) {
    char key[MAX_KEY_BYTES];
    size_t size = (size_t)snprintf(key, sizeof key, "tenant/%04" PRIu64 "/", w->tenant);
    va_list arguments;
    va_start(arguments, format);
    size += (size_t)vsnprintf(key + size, sizeof key - size, format, arguments);
    va_end(arguments);
    bench_key_list_add(w->keys, og_slice_of(key, size));
}

static void add_customers(writer *w, size_t count) {
    static const char *const parts[] = {"address", "billing", "consent", "preferences", "profile"};
    for (uint64_t id = below(w, 10 * count); has_room(w); id += 1 + below(w, 8))
        for (size_t i = 0; i < COUNT_OF(parts) && has_room(w); i++)
            if (below(w, 3) != 0)
                add(w, "customers/%08" PRIu64 "/%s", id, parts[i]);
}

static void add_events(writer *w, size_t count) {
    static const char *const kinds[] = {"checkout", "click", "login", "page_view", "search"};
    for (uint64_t millisecond = FIRST_SECOND * 1000; has_room(w);) {
        /* They come in bursts of about eight. */
        millisecond += 1 + below(w, below(w, 8) == 0 ? 16000 * SPAN_SECONDS / count : 5000);
        add(w, "events/%013" PRIu64 "/%s", millisecond, kinds[below(w, COUNT_OF(kinds))]);
    }
}

static void add_invoices(writer *w, size_t count) {
    for (uint64_t id = below(w, count); has_room(w); id++)
        for (uint64_t line = 1, lines = 1 + below(w, 12); line <= lines && has_room(w); line++)
            add(w, "invoices/INV-%07" PRIu64 "/line-%02" PRIu64, id, line);
}

static void add_orders(writer *w, size_t count) {
    uint64_t id = below(w, 1000000000);
    for (time_t second = (time_t)FIRST_SECOND; has_room(w); id += 1 + below(w, 500)) {
        second += (time_t)below(w, 2 * SPAN_SECONDS / count);
        struct tm day;
        (void)gmtime_r(&second, &day);
        add(w, "orders/%04d-%02d-%02d/%010" PRIu64, 1900 + day.tm_year, 1 + day.tm_mon, day.tm_mday,
            id);
    }
}

static void add_sessions(writer *w, size_t count) {
    uint64_t stride = UINT64_MAX / count;
    for (uint64_t base = 0; has_room(w); base += stride) {
        uint64_t high = base + below(w, stride);
        add(w, "sessions/%016" PRIx64 "%04" PRIx64, high, below(w, 0x10000));
    }
}

void bench_text_keys_produce(const bench_key_source *source, size_t count, bench_key_list *keys) {
    (void)source;
    static void (*const collections[])(writer *, size_t) = {add_customers, add_events, add_invoices,
                                                            add_orders, add_sessions};
    writer w = {.keys = keys, .random = {3}};
    while (keys->count < count) {
        w.tenant += 1 + below(&w, 8);
        double share = LARGEST_TENANT_SHARE / pow(SIZE_SPREAD, bench_random_fraction(&w.random));
        uint64_t most = 1 + (uint64_t)(share * (double)count) * 2 / COUNT_OF(collections);
        for (size_t i = 0; i < COUNT_OF(collections); i++) {
            size_t wanted = 1 + below(&w, most);
            w.end_count = keys->count + wanted < count ? keys->count + wanted : count;
            collections[i](&w, wanted);
        }
    }
}
