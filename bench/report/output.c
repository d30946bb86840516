#include "bench/report/output.h"

#include "bench/fail.h"
#include "bench/report/chart.h"
#include "bench/report/print.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static FILE *open_output(const char *path, const char *mode) {
    FILE *file = is_standard_output(path) ? stdout : fopen(path, mode);
    if (!file)
        bench_refuse("cannot write %s: %s", path, strerror(errno));
    return file;
}

static void close_output(FILE *file, const char *path) {
    if (ferror(file) || (file == stdout ? fflush(file) : fclose(file)) != 0)
        bench_fail("cannot write %s: %s", path, strerror(errno));
}

void bench_output_check(const bench_options *options) {
    const char *paths[] = {options->json_path, options->markdown_path},
               *charts = options->charts_folder;
    if (paths[0] && paths[1] && strcmp(paths[0], paths[1]) == 0)
        bench_refuse("--json and --markdown cannot both go to %s", paths[0]);
    struct stat info;
    if (charts && ((mkdir(charts, 0777) != 0 && errno != EEXIST) || stat(charts, &info) != 0 ||
                   !S_ISDIR(info.st_mode) || access(charts, W_OK) != 0))
        bench_refuse("cannot write charts in %s: %s", charts, strerror(errno));
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        if (paths[i])
            close_output(open_output(paths[i], "ae"), paths[i]);
}

bool bench_output_prints_tables(const bench_options *options) {
    return !is_standard_output(options->json_path) && !is_standard_output(options->markdown_path);
}

static void write_json(const json_t *document, const char *path) {
    FILE *file = open_output(path, "we");
    if (json_dumpf(document, file, JSON_INDENT(2) | JSON_REAL_PRECISION(7)) != 0)
        bench_fail("cannot write %s: %s", path, strerror(errno));
    (void)fputc('\n', file);
    close_output(file, path);
}

static void write_markdown(const json_t *document, const char *path) {
    bench_page page = {open_output(path, "we"), .markdown = true};
    bench_print_setup(page, document);
    const json_t *key_sets = json_object_get(document, "key_sets");
    for (size_t i = 0; i < json_array_size(key_sets); i++)
        bench_print_key_set(page, document, json_array_get(key_sets, i));
    close_output(page.file, path);
}

void bench_output_write(const bench_options *options, const json_t *document, bool is_whole) {
    if (options->json_path && (is_whole || !is_standard_output(options->json_path)))
        write_json(document, options->json_path);
    if (!is_whole)
        return;
    if (options->markdown_path)
        write_markdown(document, options->markdown_path);
    if (options->charts_folder) {
        bench_chart_ratios(document, options->charts_folder);
        bench_chart_growth(document, options->charts_folder);
    }
}
