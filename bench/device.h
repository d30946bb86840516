/* The device's own rate of random 4 KiB direct reads: the ceiling for every cold figure. */
#ifndef OG_BENCH_DEVICE_H
#define OG_BENCH_DEVICE_H

#include "bench/results.h"

/* Reads a scratch file about as large as the data. Where io_uring or direct I/O is refused, it
 * records that and no rates. */
void bench_device_measure(const bench_options *options, uint64_t data_bytes,
                          bench_device_results *results);

#endif
