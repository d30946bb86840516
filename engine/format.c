#include "engine/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAGIC_BYTES 8
#define ID_AT 16
_Static_assert(ID_AT + 8 == OG_HEADER_BYTES, "the id ends a header");

static const char *const extensions[] = {[OG_KIND_LOG] = "wal",
                                         [OG_KIND_RUN] = "run",
                                         [OG_KIND_VALUES] = "values",
                                         [OG_KIND_MANIFEST_COPY] = "manifest"};

static const char *const magics[] = {[OG_KIND_LOG] = "OgiveLog",
                                     [OG_KIND_RUN] = "OgiveRun",
                                     [OG_KIND_VALUES] = "OgiveVal",
                                     [OG_KIND_MANIFEST] = "OgiveMan"};

og_file_name og_file_name_of(og_file_kind kind, uint64_t number) {
    og_file_name name;
    (void)snprintf(name.text, sizeof name.text, "%06" PRIu64 ".%s", number, extensions[kind]);
    return name;
}

og_file_kind og_file_name_parse(const char *name, uint64_t *number) {
    char *dot = NULL;
    *number = strtoull(name, &dot, 10);
    for (og_file_kind kind = OG_KIND_LOG; *dot == '.' && kind <= OG_KIND_MANIFEST_COPY; kind++)
        if (strcmp(dot + 1, extensions[kind]) == 0 &&
            strcmp(name, og_file_name_of(kind, *number).text) == 0)
            return kind;
    if (strcmp(name, OG_MANIFEST_NAME) == 0)
        return OG_KIND_MANIFEST;
    if (strcmp(name, OG_NEW_MANIFEST_NAME) == 0)
        return OG_KIND_NEW_MANIFEST;
    if (strcmp(name, OG_RESERVE_NAME) == 0)
        return OG_KIND_RESERVE;
    return strcmp(name, OG_LOCK_NAME) == 0 ? OG_KIND_LOCK : OG_KIND_FOREIGN;
}

void og_signature_write(uint8_t *to, og_file_kind kind) {
    memcpy(to, magics[kind], MAGIC_BYTES);
    og_store_u32(to + MAGIC_BYTES, OG_FORMAT_VERSION);
}

bool og_signature_has_magic(const uint8_t *from, og_file_kind kind) {
    return memcmp(from, magics[kind], MAGIC_BYTES) == 0;
}

uint32_t og_signature_version(const uint8_t *from) {
    return og_load_u32(from + MAGIC_BYTES);
}

og_status og_format_version_check(const og_folder *folder, const uint8_t *signature) {
    if (og_signature_version(signature) == OG_FORMAT_VERSION)
        return OG_OK;
    return og_fail(OG_INVALID,
                   "%s: the store has format version %" PRIu32
                   " and this Ogive reads version %d; use a newer Ogive",
                   folder->path, og_signature_version(signature), OG_FORMAT_VERSION);
}

og_status og_blame_if_missing(const og_folder *folder, const char *name, og_status status) {
    return status == OG_NOT_FOUND ? og_fail_damage(folder, name, "the file is missing") : status;
}

void og_header_write(uint8_t *to, og_file_kind kind, uint64_t id) {
    memset(to, 0, OG_HEADER_BYTES);
    og_signature_write(to, kind);
    og_store_u64(to + ID_AT, id);
}

bool og_header_is(const uint8_t *from, og_file_kind kind, uint64_t id) {
    uint8_t expected[OG_HEADER_BYTES];
    og_header_write(expected, kind, id);
    return memcmp(from, expected, sizeof expected) == 0;
}

uint64_t og_header_id(const uint8_t *from) {
    return og_load_u64(from + ID_AT);
}

og_status og_random_id(uint64_t *id) {
    return getentropy(id, sizeof *id) == 0 ? OG_OK : og_fail(OG_IO, "cannot get random bytes: %m");
}
