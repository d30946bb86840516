#include "bench/report/document.h"

#include "bench/fail.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *bench_json_text(const json_t *object, const char *name) {
    const char *value = json_string_value(json_object_get(object, name));
    return value ? value : "";
}

double bench_json_number(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

json_t *bench_json_named(const json_t *array, const char *name) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (strcmp(bench_json_text(json_array_get(array, i), "name"), name) == 0)
            return json_array_get(array, i);
    return NULL;
}

json_t *bench_json_string(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    char *ascii = bench_allocated(strdup(text));
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at >= 0x80)
            *at = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

static bool agree_on(const json_t *a, const json_t *b, const char *name) {
    return json_equal(json_object_get(a, name), json_object_get(b, name));
}

static void merge_key_set(json_t *kept, const json_t *added) {
    json_t *workloads = json_object_get(kept, "workloads"), *workload;
    size_t i;
    json_array_foreach(json_object_get(added, "workloads"), i, workload) {
        const char *name = bench_json_text(workload, "name");
        json_t *old = bench_json_named(workloads, name);
        if (old && json_is_true(json_object_get(workload, "incidental")))
            continue;
        if (old) {
            json_object_clear(old);
            json_object_update(old, workload);
        } else {
            json_array_append(workloads, workload);
        }
        /* These stay with the figures that they were measured beside. */
        if (strcmp(name, "load") == 0)
            json_object_set(kept, "sizes", json_object_get(added, "sizes"));
        if (json_object_get(workload, "device_share"))
            json_object_set(kept, "device", json_object_get(added, "device"));
    }
}

static void add_key_set(json_t *key_sets, json_t *added) {
    size_t i;
    json_t *kept;
    json_array_foreach(key_sets, i, kept) {
        if (agree_on(kept, added, "keys") && agree_on(kept, added, "rows") &&
            agree_on(kept, added, "value_bytes")) {
            merge_key_set(kept, added);
            return;
        }
    }
    json_array_append(key_sets, added);
}

static void merge(json_t *document, const json_t *added, const char *path) {
    const json_t *machine = json_object_get(document, "machine"),
                 *other = json_object_get(added, "machine");
    if (!agree_on(machine, other, "processor") || !agree_on(machine, other, "cores"))
        bench_refuse("%s is from another machine than the files before it; report it apart", path);
    json_t *engines = json_object_get(document, "engines"), *element;
    size_t i;
    json_array_foreach(json_object_get(added, "engines"), i, element) {
        const json_t *known = bench_json_named(engines, bench_json_text(element, "name"));
        if (!known)
            json_array_append(engines, element);
        else if (!agree_on(known, element, "version"))
            bench_refuse("%s has another version of %s than the files before it; report it apart",
                         path, bench_json_text(element, "name"));
    }
    json_array_extend(json_object_get(document, "runs"), json_object_get(added, "runs"));
    json_array_foreach(json_object_get(added, "key_sets"), i, element) {
        add_key_set(json_object_get(document, "key_sets"), element);
    }
}

static json_t *load(const char *path) {
    json_error_t error;
    json_t *document = json_load_file(path, 0, &error);
    if (!document)
        bench_refuse("cannot read %s: %s", path, error.text);
    if (bench_json_number(document, "format") != BENCH_DOCUMENT_FORMAT ||
        json_unpack(document, "{s{} s[] s[] s[]}", "machine", "engines", "runs", "key_sets") != 0)
        bench_refuse("%s is not what this version's --json writes", path);
    return document;
}

json_t *bench_document_load(const char *const *paths, size_t count) {
    json_t *document = load(paths[0]);
    for (size_t i = 1; i < count; i++) {
        json_t *added = load(paths[i]);
        merge(document, added, paths[i]);
        json_decref(added);
    }
    return document;
}
