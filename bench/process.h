/* Other programs, run without a shell. */
#ifndef OG_BENCH_PROCESS_H
#define OG_BENCH_PROCESS_H

/* Runs `arguments`, which end in NULL, with standard output into the file `output`. If it cannot
 * start or does not succeed, the benchmark ends with `failure_status` and the program's message. */
void bench_process_run(const char *const *arguments, const char *output, int failure_status);

#endif
