#include "bench/help.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: ogive-bench [OPTION]...\n"
    "Runs the same workloads on Ogive and its peers, and prints their rates and sizes beside\n"
    "Ogive's targets. docs/benchmark.md gives the method. Lists are separated by commas.\n"
    "\n"
    "  -n, --rows N           rows to load, as in 500k or 1M (10M, or 1 GB of values if less)\n"
    "      --value-bytes N    size of each value, as in 8, 1K or 100K, up to 1M (100)\n"
    "  -k, --keys LIST        random, clustered, text, ascending (random)\n"
    "      --text-file FILE   a key set with a key on each line, up to any tab\n"
    "      --u64-file FILE    the same, of decimal numbers\n"
    "  -e, --engines LIST     from those below, or all (ogive,lmdb,rocksdb)\n"
    "  -w, --workloads LIST   names or groups from below; core for load, warm, cold and write;\n"
    "                         or all, which leaves out grow (all)\n"
    "  -r, --rounds N         rounds of each read workload (3)\n"
    "  -s, --seconds S        length of such a round (0.5)\n"
    "      --write-rounds N   rounds of the load and of each write workload (1)\n"
    "      --write-seconds S  length of a write workload's round, before its flush (8)\n"
    "      --read-threads N   client threads of threads-get (2)\n"
    "      --write-threads N  client threads of threads-put (8)\n"
    "      --grow-seconds S   stop an engine's growing store after this long (900)\n"
    "      --ogive FILE       the ogive command (the one built with this program); the command\n"
    "                         workloads also need mdb_load and mdb_dump on the PATH\n"
    "      --scratch DIR      the disk to measure: stores go in a new folder here, which is\n"
    "                         removed however the run ends (/var/tmp)\n"
    "      --json FILE        also write the results as JSON; with -, print only that\n"
    "      --markdown FILE    the same, as Markdown tables\n"
    "      --charts DIR       also draw them as SVG files in this folder\n"
    "      --from FILE        measure nothing, and report this saved JSON; repeat it to merge\n"
    "  -q, --quiet            no progress on standard error\n"
    "  -h, --help\n"
    "\n"
    "Examples:\n"
    "  ogive-bench -n 1M -e ogive -w warm-get\n"
    "  ogive-bench -k random,clustered,text -e all --write-rounds 3 --json results.json\n"
    "  ogive-bench --from results.json --from more.json --markdown - --charts charts\n"
    "\n"
    "Exit status: 0 measured, whether or not targets are met; 2 wrong usage or input; 3 an\n"
    "engine failed or gave a wrong answer.\n";

void bench_help_print(const bench_adapter *const *engines) {
    printf("%s\nEngines:", usage);
    for (const bench_adapter *const *engine = engines; *engine; engine++)
        printf(" %s", (*engine)->name);
    printf("\n\n  %-14s%s\n", "Workload", "Group");
    for (const bench_workload *w = bench_workloads; w < bench_workloads + BENCH_WORKLOAD_COUNT; w++)
        printf("  %-14s%-9s%s\n", w->name, w->group, w->title);
    exit(EXIT_SUCCESS);
}
