#include "bench/options.h"

#include "bench/fail.h"
#include "bench/help.h"

#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#define DEFAULT_ROWS 10000000
#define DEFAULT_VALUES_BYTES 1000000000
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

/* `kilo` is what a k stands for. */
static double parse_scaled(const char *option, const char *text, double kilo, double least,
                           double most) {
    char *end;
    double number = strtod(text, &end);
    if (*end == 'k' || *end == 'K' || *end == 'm' || *end == 'M') {
        number *= *end == 'k' || *end == 'K' ? kilo : kilo * kilo;
        end++;
    }
    if (*end != '\0' || !(number >= least && number <= most))
        bench_refuse("%s takes a number from %.11g to %.11g, not \"%s\"", option, least, most,
                     text);
    return number;
}

static double parse_number(const char *option, const char *text, double least, double most) {
    return parse_scaled(option, text, 1000, least, most);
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

static bool selects(const char *word, const bench_workload *workload) {
    if (strcmp(word, "all") == 0)
        return workload->setting != BENCH_GROWING;
    if (strcmp(word, "core") == 0)
        return bench_workload_is_core(workload);
    return strcmp(word, workload->name) == 0 || strcmp(word, workload->group) == 0;
}

static void add_workloads(bench_options *options, const char *word) {
    bool known = false;
    for (size_t i = 0; i < BENCH_WORKLOAD_COUNT; i++)
        if (selects(word, &bench_workloads[i]))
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
    JSON,
    MARKDOWN,
    CHARTS,
    FROM,
    VALUE_BYTES,
    READ_THREADS,
    WRITE_THREADS,
    GROW_SECONDS,
    OGIVE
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
    case MARKDOWN:
        options->markdown_path = argument;
        break;
    case CHARTS:
        options->charts_folder = argument;
        break;
    case FROM:
        if (options->saved_count == BENCH_MAX_SAVED_FILES)
            bench_refuse("--from takes at most %d files", BENCH_MAX_SAVED_FILES);
        options->saved_paths[options->saved_count++] = argument;
        break;
    case VALUE_BYTES:
        options->value_bytes =
            (size_t)round(parse_scaled("--value-bytes", argument, 1024, 1, BENCH_COMMIT_BYTES));
        break;
    case READ_THREADS:
        options->read_threads = parse_count("--read-threads", argument, 1, BENCH_MAX_THREADS);
        break;
    case WRITE_THREADS:
        options->write_threads = parse_count("--write-threads", argument, 1, BENCH_MAX_THREADS);
        break;
    case GROW_SECONDS:
        options->grow_seconds = parse_number("--grow-seconds", argument, MIN_SECONDS, MAX_SECONDS);
        break;
    case OGIVE:
        options->ogive_path = argument;
        break;
    case 'q':
        options->quiet = true;
        break;
    case 'h':
        bench_help_print(built_engines);
    default:
        bench_refuse("wrong usage" SEE_HELP);
    }
}

/* The build puts it one folder above this program. */
static const char *built_command(void) {
    static char path[PATH_MAX + sizeof "/../ogive"];
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return "ogive";
    (void)snprintf(path, sizeof path, "%s/../ogive", dirname(self));
    return path;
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
        {"markdown", required_argument, NULL, MARKDOWN},
        {"charts", required_argument, NULL, CHARTS},
        {"from", required_argument, NULL, FROM},
        {"value-bytes", required_argument, NULL, VALUE_BYTES},
        {"read-threads", required_argument, NULL, READ_THREADS},
        {"write-threads", required_argument, NULL, WRITE_THREADS},
        {"grow-seconds", required_argument, NULL, GROW_SECONDS},
        {"ogive", required_argument, NULL, OGIVE},
        {"quiet", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    bench_options options = {
        .value_bytes = BENCH_USUAL_VALUE_BYTES,
        .read_threads = BENCH_READ_THREADS,
        .write_threads = BENCH_WRITE_THREADS,
        .grow_seconds = 900,
        .ogive_path = built_command(),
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
    if (options.rows == 0)
        options.rows =
            MAX(MIN(DEFAULT_VALUES_BYTES / options.value_bytes, DEFAULT_ROWS), BENCH_MIN_ROWS);
    if (options.key_source_count == 0)
        add_key_set(&options, "random");
    if (options.engine_count == 0)
        add_each(&options, "ogive,lmdb,rocksdb", add_engines);
    if (!memchr(options.selected, true, sizeof options.selected))
        add_workloads(&options, "all");
    return options;
}

size_t bench_options_threads(const bench_options *options, const bench_workload *workload) {
    return bench_setting_writes(workload->setting) ? options->write_threads : options->read_threads;
}
