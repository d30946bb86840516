/* What a reader needs in order to repeat a run. */
#include "bench/fail.h"
#include "bench/report/report.h"

#include <limits.h>
#include <mntent.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The text between `open` and `close` on the file's first line that holds `label`. */
static json_t *field_of_file(const char *path, const char *label, const char *open,
                             const char *close) {
    json_t *field = NULL;
    FILE *file = fopen(path, "re");
    for (char line[256]; file && !field && fgets(line, sizeof line, file);) {
        const char *start = strstr(line, label) ? strstr(line, open) : NULL;
        if (start) {
            start += strlen(open);
            field = json_stringn(start, strcspn(start, close));
        }
    }
    if (file)
        (void)fclose(file);
    return field ? field : json_string("unknown");
}

static json_t *file_system_of(const char *path) {
    struct stat wanted, mounted;
    FILE *mounts = stat(path, &wanted) == 0 ? setmntent("/proc/self/mounts", "re") : NULL;
    char name[PATH_MAX] = "unknown", *real_path = realpath(path, NULL);
    for (const struct mntent *mount; mounts && real_path && (mount = getmntent(mounts));)
        if (strncmp(real_path, mount->mnt_dir, strlen(mount->mnt_dir)) == 0 &&
            stat(mount->mnt_dir, &mounted) == 0 && mounted.st_dev == wanted.st_dev)
            (void)snprintf(name, sizeof name, "%s on %s", mount->mnt_type, mount->mnt_fsname);
    if (mounts)
        (void)endmntent(mounts);
    free(real_path);
    return json_string(name);
}

static json_t *describe_machine(const bench_options *options) {
    struct utsname system = {0};
    (void)uname(&system);
    cpu_set_t cores = {0};
    (void)sched_getaffinity(0, sizeof cores, &cores);
    return json_pack(
        "{so si sI so so so?}", "processor",
        field_of_file("/proc/cpuinfo", "model name", ": ", "\n"), "cores", CPU_COUNT(&cores),
        "memory_bytes", (json_int_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), "kernel",
        json_sprintf("%s %s %s", system.sysname, system.release, system.machine), "huge_pages",
        field_of_file("/sys/kernel/mm/transparent_hugepage/enabled", "", "[", "]"), "file_system",
        file_system_of(options->scratch_parent));
}

static json_t *arguments_of(int argc, char *const *argv) {
    json_t *arguments = json_array();
    for (int i = 1; i < argc; i++)
        json_array_append_new(arguments, bench_json_string(argv[i]));
    return arguments;
}

json_t *bench_report_setup(const bench_options *options, int argc, char *const *argv) {
    json_t *engines = json_array();
    for (size_t i = 0; i < options->engine_count; i++) {
        const bench_adapter *engine = options->engines[i];
        json_array_append_new(engines, json_pack("{ss ss ss*}", "name", engine->name, "version",
                                                 engine->version(), "caveat", engine->caveat));
    }
    json_t *run = json_pack("{so ss si sf si sf}", "arguments", arguments_of(argc, argv), "build",
                            BENCH_BUILD, "read_rounds", (int)options->read_rounds, "read_seconds",
                            options->read_seconds, "write_rounds", (int)options->write_rounds,
                            "write_seconds", options->write_seconds);
    return bench_allocated(json_pack("{si so so s[o] s[]}", "format", BENCH_DOCUMENT_FORMAT,
                                     "machine", describe_machine(options), "engines", engines,
                                     "runs", run, "key_sets"));
}
