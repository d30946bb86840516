/* What all of a store's files have in common: their names, and how they begin. */
#ifndef OG_ENGINE_FORMAT_H
#define OG_ENGINE_FORMAT_H

#include "pager/file.h"

#define OG_FORMAT_VERSION 1

/* | magic: 8 bytes | format version: u32 | */
#define OG_SIGNATURE_BYTES 12

#define OG_MANIFEST_NAME "ogive.manifest"
#define OG_NEW_MANIFEST_NAME "ogive.manifest.new"
#define OG_LOCK_NAME "ogive.lock"
#define OG_RESERVE_NAME "ogive.reserve"

typedef enum og_file_kind {
    OG_KIND_LOG,
    OG_KIND_RUN,
    OG_KIND_VALUES,
    OG_KIND_MANIFEST_COPY, /* numbered by its version */
    OG_KIND_MANIFEST,
    OG_KIND_NEW_MANIFEST,
    OG_KIND_LOCK,
    OG_KIND_RESERVE,
    OG_KIND_FOREIGN
} og_file_kind;

typedef struct og_file_name {
    char text[OG_FILE_NAME_BYTES];
} og_file_name;

/* For the kinds that are numbered: logs, run files, value files and the manifest's copy. */
og_file_name og_file_name_of(og_file_kind kind, uint64_t number);

og_file_kind og_file_name_parse(const char *name, uint64_t *number);

void og_signature_write(uint8_t *to, og_file_kind kind);
bool og_signature_has_magic(const uint8_t *from, og_file_kind kind);
uint32_t og_signature_version(const uint8_t *from);

/* OG_INVALID if the signature of an intact file shows a format version that is not ours. */
og_status og_format_version_check(const og_folder *folder, const uint8_t *signature);

/* Passes on the status of opening a file that the store must have: OG_NOT_FOUND is then damage. */
og_status og_blame_if_missing(const og_folder *folder, const char *name, og_status status);

/* Logs and value files begin with | signature | 0: u32 | id: u64 |. */
#define OG_HEADER_BYTES 24

void og_header_write(uint8_t *to, og_file_kind kind, uint64_t id);
bool og_header_is(const uint8_t *from, og_file_kind kind, uint64_t id);
uint64_t og_header_id(const uint8_t *from);

/* A number that no other file is likely to have, here or on any other machine. */
og_status og_random_id(uint64_t *id);

#endif
