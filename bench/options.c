#include "bench/options.h"

#include "bench/fail.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_ROWS 1e10
#define MIN_SECONDS 0.001
#define MAX_SECONDS 86400
#define SEE_HELP "; see --help"

static const bench_adapter *const built_engines[] = {
    &bench_ogive,
    &bench_lmdb,
    &bench_rocksdb,
#ifdef BENCH_WIREDTIGER
    &bench_wiredtiger,
#endif
    NULL,
};

static const char usage[] =
    "Usage: ogive-bench [OPTION]...\n"
    "Runs the same workloads on Ogive and its peers, and prints their rates and sizes beside\n"
    "Ogive's targets. docs/benchmark.md gives the method. Lists are separated by commas.\n"
    "\n"
    "  -n, --rows N           rows to load, as in 500k or 1M (10M)\n"
    "  -k, --keys LIST        random, clustered, text, ascending (random)\n"
    "      --text-file FILE   a key set with a key on each line, up to any tab\n"
    "      --u64-file FILE    the same, of decimal numbers\n"
    "  -e, --engines LIST     from those below, or all (ogive,lmdb,rocksdb)\n"
    "  -w, --workloads LIST   names or groups from below, or all (all)\n"
    "  -r, --rounds N         rounds of each read workload (3)\n"
    "  -s, --seconds S        length of such a round (0.5)\n"
    "      --write-rounds N   rounds of the load and of each write workload (1)\n"
    "      --write-seconds S  length of a write workload's round, before its flush (8)\n"
    "      --scratch DIR      the disk to measure: stores go in a new folder here, which is\n"
    "                         removed however the run ends (/var/tmp)\n"
    "      --json FILE        also write the results as JSON; with -, print only that\n"
    "  -q, --quiet            no progress on standard error\n"
    "  -h, --help\n"
    "\n"
    "Examples:\n"
    "  ogive-bench -n 1M -e ogive -w warm-get\n"
    "  ogive-bench -k random,clustered,text -e all --write-rounds 3 --json results.json\n"
    "\n"
    "Exit status: 0 measured, whether or not targets are met; 2 wrong usage or input; 3 an\n"
    "engine failed or gave a wrong answer.\n";

static _Noreturn void print_help(void) {
    printf("%s\nEngines:", usage);
    for (const bench_adapter *const *engine = built_engines; *engine; engine++)
        printf(" %s", (*engine)->name);
    printf("\n\n  %-13s%s\n", "Workload", "Group");
    for (const bench_workload *w = bench_workloads; w < bench_workloads + BENCH_WORKLOAD_COUNT; w++)
        printf("  %-13s%-7s%s\n", w->name, w->group, w->title);
    exit(EXIT_SUCCESS);
}

static double parse_number(const char *option, const char *text, double least, double most) {
    char *end;
    double number = strtod(text, &end);
    if (*end == 'k' || *end == 'K' || *end == 'm' || *end == 'M') {
        number *= *end == 'k' || *end == 'K' ? 1e3 : 1e6;
        end++;
    }
    if (*end != '\0' || !(number >= least && number <= most))
        bench_refuse("%s takes a number from %.11g to %.11g, not \"%s\"", option, least, most,
                     text);
    return number;
}

static size_t parse_count(const char *option, const char *text, double least, double most) {
    return (size_t)round(parse_number(option, text, least, most));
}

static void add_key_source(bench_options *options, bench_key_source source) {
    if (options->key_source_count == BENCH_MAX_KEY_SETS)
        bench_refuse("one run takes at most %d key sets", BENCH_MAX_KEY_SETS);
    options->key_sources[options->key_source_count++] = source;
}

static void add_key_set(bench_options *options, const char *name) {
    const bench_key_source *source = bench_key_source_find(name);
    if (!source)
        bench_refuse("no key set \"%s\"; for a file, give --text-file or --u64-file", name);
    add_key_source(options, *source);
}

static void add_engine(bench_options *options, const bench_adapter *engine) {
    for (size_t i = 0; i < options->engine_count; i++)
        if (options->engines[i] == engine)
            return;
    options->engines[options->engine_count++] = engine;
}

static bool names(const char *word, const char *name) {
    return strcmp(word, name) == 0 || strcmp(word, "all") == 0;
}

static void add_engines(bench_options *options, const char *word) {
    bool known = false;
    for (const bench_adapter *const *engine = built_engines; *engine; engine++) {
        if (names(word, (*engine)->name)) {
            add_engine(options, *engine);
            known = true;
        }
    }
    if (!known)
        bench_refuse("no engine \"%s\" in this build" SEE_HELP, word);
}

static void add_workloads(bench_options *options, const char *word) {
    bool known = false;
    for (size_t i = 0; i < BENCH_WORKLOAD_COUNT; i++)
        if (names(word, bench_workloads[i].name) || names(word, bench_workloads[i].group))
            known = options->selected[i] = true;
    if (!known)
        bench_refuse("no workload or group \"%s\"" SEE_HELP, word);
}

static void add_each(bench_options *options, const char *list,
                     void (*add)(bench_options *, const char *)) {
    char *copy = bench_allocated(strdup(list));
    for (char *rest = copy; rest;)
        add(options, strsep(&rest, ","));
    free(copy);
}

enum {
    TEXT_FILE = 256,
    U64_FILE,
    WRITE_ROUNDS,
    WRITE_SECONDS,
    SCRATCH,
    JSON
};

static void apply(bench_options *options, int option, const char *argument) {
    switch (option) {
    case 'n':
        options->rows = parse_count("--rows", argument, BENCH_MIN_ROWS, MAX_ROWS);
        break;
    case 'k':
        add_each(options, argument, add_key_set);
        break;
    case TEXT_FILE:
    case U64_FILE:
        add_key_source(options, bench_key_source_file(argument, option == U64_FILE));
        break;
    case 'e':
        add_each(options, argument, add_engines);
        break;
    case 'w':
        add_each(options, argument, add_workloads);
        break;
    case 'r':
        options->read_rounds = parse_count("--rounds", argument, 1, BENCH_MAX_ROUNDS);
        break;
    case 's':
        options->read_seconds = parse_number("--seconds", argument, MIN_SECONDS, MAX_SECONDS);
        break;
    case WRITE_ROUNDS:
        options->write_rounds = parse_count("--write-rounds", argument, 1, BENCH_MAX_ROUNDS);
        break;
    case WRITE_SECONDS:
        options->write_seconds =
            parse_number("--write-seconds", argument, MIN_SECONDS, MAX_SECONDS);
        break;
    case SCRATCH:
        options->scratch_parent = argument;
        break;
    case JSON:
        options->json_path = argument;
        break;
    case 'q':
        options->quiet = true;
        break;
    case 'h':
        print_help();
    default:
        bench_refuse("wrong usage" SEE_HELP);
    }
}

bench_options bench_options_parse(int argc, char **argv) {
    static const struct option known[] = {
        {"rows", required_argument, NULL, 'n'},
        {"keys", required_argument, NULL, 'k'},
        {"text-file", required_argument, NULL, TEXT_FILE},
        {"u64-file", required_argument, NULL, U64_FILE},
        {"engines", required_argument, NULL, 'e'},
        {"workloads", required_argument, NULL, 'w'},
        {"rounds", required_argument, NULL, 'r'},
        {"seconds", required_argument, NULL, 's'},
        {"write-rounds", required_argument, NULL, WRITE_ROUNDS},
        {"write-seconds", required_argument, NULL, WRITE_SECONDS},
        {"scratch", required_argument, NULL, SCRATCH},
        {"json", required_argument, NULL, JSON},
        {"quiet", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    bench_options options = {
        .rows = 10000000,
        .read_rounds = 3,
        .read_seconds = 0.5,
        .write_rounds = 1,
        .write_seconds = 8,
        .scratch_parent = "/var/tmp", /* /tmp is often in memory */
    };
    for (int option; (option = getopt_long(argc, argv, "n:k:e:w:r:s:qh", known, NULL)) != -1;)
        apply(&options, option, optarg);
    if (optind < argc)
        bench_refuse("unexpected argument \"%s\"" SEE_HELP, argv[optind]);
    if (options.key_source_count == 0)
        add_key_set(&options, "random");
    if (options.engine_count == 0)
        add_each(&options, "ogive,lmdb,rocksdb", add_engines);
    if (!memchr(options.selected, true, sizeof options.selected))
        add_workloads(&options, "all");
    return options;
}

bool bench_options_select_cold(const bench_options *options) {
    for (size_t i = 0; i < BENCH_WORKLOAD_COUNT; i++)
        if (options->selected[i] && bench_setting_is_cold(bench_workloads[i].setting))
            return true;
    return false;
}
