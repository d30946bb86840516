#include "engine/version/manifest.h"

#include "pager/checksum.h"

#include <stdlib.h>

/* | signature | version number: u64 | the rest, as varints and strings | checksum: u64 | */
#define HEADER_BYTES (OG_SIGNATURE_BYTES + 8)
#define CHECKSUM_BYTES 8
#define MAX_NUMBERS_BYTES 96 /* of a space, or of a file and its run */
#define MAX_MANIFEST_BYTES (1024 * OG_MIB)

/* ---- Writing ---- */

static void encode_file(og_encoder *out, const og_run_file *file) {
    og_encode_number(out, file->info.number);
    og_run_file_info_encode(&file->info, out);
    og_encode_string(out, file->info.first_key);
    og_encode_string(out, file->info.last_key);
}

static void encode_run(og_encoder *out, const og_run *run) {
    og_encode_number(out, run->hiding_bytes);
    og_encode_string(out, og_run_parts_of(run).floor);
    og_encode_number(out, run->file_count);
    og_encode_number(out, run->erasures != NULL);
    for (uint32_t i = 0; i < run->file_count; i++)
        encode_file(out, run->files[i]);
    if (run->erasures)
        encode_file(out, run->erasures);
    og_encode_number(out, run->values.count);
    for (size_t i = 0; i < run->values.count; i++) {
        const og_value_use *use = &run->values.uses[i];
        og_encode_number(out, use->file->info.number);
        og_encode_number(out, use->file->info.id);
        og_encode_number(out, use->file->info.value_bytes);
        og_encode_number(out, use->live_bytes);
    }
}

static void encode_version(og_encoder *out, const og_version *version) {
    uint8_t header[HEADER_BYTES], checksum[CHECKSUM_BYTES];
    og_signature_write(header, OG_KIND_MANIFEST);
    og_store_u64(header + OG_SIGNATURE_BYTES, version->number);
    og_encode_raw(out, og_slice_of(header, sizeof header));
    og_encode_number(out, version->next_file_number);
    og_encode_number(out, version->next_space_id);
    og_encode_number(out, version->log.number);
    og_encode_number(out, version->log.salts[0]);
    og_encode_number(out, version->log.salts[1]);
    og_encode_number(out, version->log.link);
    og_encode_number(out, version->log.synced);
    og_encode_number(out, version->tree_count);
    for (uint32_t i = 0; i < version->tree_count; i++) {
        const og_tree *tree = version->trees[i];
        og_encode_number(out, tree->space.id);
        og_encode_string(out, og_slice_of(tree->space.name, strlen(tree->space.name)));
        og_encode_number(out, tree->space.key_format);
        og_encode_number(out, tree->space.compression);
        og_encode_number(out, tree->run_count);
        for (uint32_t run = 0; run < tree->run_count; run++)
            encode_run(out, tree->runs[run]);
    }
    og_store_u64(checksum, og_checksum(out->bytes.data, out->bytes.size, 0));
    og_encode_raw(out, og_slice_of(checksum, sizeof checksum));
}

uint64_t og_manifest_bytes_bound(const og_version *version) {
    uint64_t bytes = OG_PAGE_BYTES;
    for (uint32_t i = 0; i < version->tree_count; i++)
        bytes += MAX_NUMBERS_BYTES + strlen(version->trees[i]->space.name);
    og_file_walk walk = {0};
    for (const og_run_file *file; (file = og_version_next_file(version, &walk));)
        bytes += MAX_NUMBERS_BYTES +
                 file->info.large.listed_count * (size_t)(2 * OG_MAX_VARINT_BYTES) +
                 file->info.first_key.size + file->info.last_key.size +
                 (walk.file == 1 && !og_run_file_has_values(file)
                      ? version->trees[walk.tree]->runs[walk.run]->first_key.size
                      : 0);
    return bytes;
}

/* Both are written before either is synced, so that the disk takes them together. */
static og_status write_files(og_folder *folder, const char *const *names, og_file *files,
                             size_t count, const og_encoder *encoded) {
    OG_TRY(encoded->status);
    for (size_t i = 0; i < count; i++) {
        OG_TRY(og_file_open(&files[i], folder, names[i], OG_FILE_CREATE));
        OG_TRY(og_file_write_through(&files[i], encoded->bytes.data, encoded->bytes.size, 0));
    }
    for (size_t i = 0; i < count; i++)
        OG_TRY(og_file_sync(&files[i]));
    return OG_OK;
}

static og_status write_version(og_folder *folder, const og_version *version, bool only_copy) {
    og_encoder encoder = {0};
    encode_version(&encoder, version);
    const og_file_name copy = og_manifest_copy_name(version->number);
    const char *const names[] = {OG_NEW_MANIFEST_NAME, copy.text};
    og_file files[2] = {0};
    const og_status status =
        write_files(folder, names + only_copy, files, only_copy ? 1 : 2, &encoder);
    og_file_close(&files[0]);
    og_file_close(&files[1]);
    og_buffer_free(&encoder.bytes);
    if (status != OG_OK)
        og_manifest_abandon(folder, version);
    return status;
}

og_status og_manifest_prepare(og_folder *folder, const og_version *version) {
    if (version->number > OG_MAX_VERSION || version->next_file_number > INT64_MAX ||
        version->log.number > OG_MAX_LOG_NUMBER)
        return og_fail(OG_TOO_BIG,
                       "%s: the store has used up its numbers for files; dump it into a new one",
                       folder->path);
    return write_version(folder, version, false);
}

og_status og_manifest_restore_copy(og_folder *folder, const og_version *version) {
    return write_version(folder, version, true);
}

void og_manifest_abandon(og_folder *folder, const og_version *version) {
    og_folder_discard_file(folder, OG_NEW_MANIFEST_NAME);
    og_folder_discard_file(folder, og_manifest_copy_name(version->number).text);
}

og_status og_manifest_switch(og_folder *folder, const og_version *version) {
    OG_TRY(og_folder_sync(folder));
    OG_TRY(og_folder_rename(folder, OG_NEW_MANIFEST_NAME, OG_MANIFEST_NAME));
    OG_TRY(og_folder_sync(folder));
    og_folder_discard_file(folder, og_manifest_copy_name(version->number - 1).text);
    return OG_OK;
}

/* ---- Reading ---- */

typedef struct manifest_reader {
    og_pager *pager;
    const char *name;
    og_decoder in;
    og_version *version;
    og_file_list known_files, run_files;
    og_value_set run_values, all_values;
    og_region bytes;
} manifest_reader;

static og_status fail_malformed(const manifest_reader *reader) {
    return og_fail_damage(&reader->pager->folder, reader->name, "the file is malformed");
}

/* Gives a reference. The runs of an unfinished merge share value files. */
static og_status find_or_make(manifest_reader *reader, const og_run_file_info *info,
                              og_run_file **file) {
    if (reader->in.failed || info->number >= reader->version->next_file_number)
        return fail_malformed(reader);
    const og_value_use *shared = og_value_set_find(&reader->all_values, info);
    og_run_file *known =
        shared ? shared->file : og_sorted_files_find(&reader->known_files, info->number);
    if (known && known->info.id == info->id && known->info.value_bytes == info->value_bytes) {
        *file = og_run_file_ref(known);
        return OG_OK;
    }
    OG_TRY(og_run_file_new(reader->pager, info, file));
    (*file)->keep = true;
    return OG_OK;
}

static og_status decode_file(manifest_reader *reader) {
    og_decoder *in = &reader->in;
    og_run_file_info info = {.number = og_decode_number(in, UINT64_MAX)};
    og_run_file_info_decode(&info, in);
    info.first_key = og_decode_string(in, OG_MAX_KEY_BYTES);
    info.last_key = og_decode_string(in, OG_MAX_KEY_BYTES);
    if (og_key_compare(info.first_key, info.last_key) > 0)
        return fail_malformed(reader);
    og_run_file *file = NULL;
    OG_TRY(find_or_make(reader, &info, &file));
    const og_status status = og_file_list_add(&reader->run_files, file);
    og_run_file_unref(file);
    return status;
}

static og_status decode_value_file(manifest_reader *reader) {
    og_decoder *in = &reader->in;
    og_run_file_info info = {.number = og_decode_number(in, UINT64_MAX)};
    info.id = og_decode_number(in, UINT64_MAX);
    info.value_bytes = og_decode_number(in, UINT32_MAX);
    const uint64_t live_bytes = og_decode_number(in, info.value_bytes);
    in->failed |= !og_run_file_info_lay_out(&info);
    og_run_file *file = NULL;
    OG_TRY(find_or_make(reader, &info, &file));
    og_status status = og_value_set_add(&reader->all_values, file, 0);
    if (status == OG_OK)
        status = og_value_set_add(&reader->run_values, file, live_bytes);
    og_run_file_unref(file);
    return status;
}

static og_status decode_run(manifest_reader *reader, og_run **run) {
    og_decoder *in = &reader->in;
    og_run_parts parts = {.hiding_bytes = og_decode_number(in, UINT64_MAX)};
    parts.floor = og_decode_string(in, OG_MAX_KEY_BYTES);
    parts.file_count = og_decode_number(in, in->left);
    const size_t count = parts.file_count + og_decode_number(in, 1);
    if (in->failed || count == 0)
        return fail_malformed(reader);
    og_file_list_free(&reader->run_files);
    for (size_t i = 0; i < count; i++)
        OG_TRY(decode_file(reader));
    og_value_set_free(&reader->run_values);
    for (size_t i = og_decode_number(in, in->left); i > 0; i--)
        OG_TRY(decode_value_file(reader));
    parts.values = &reader->run_values;

    og_run_file *const *files = parts.files = reader->run_files.files;
    parts.erasures = count > parts.file_count ? files[count - 1] : NULL;
    for (size_t i = 0; i < parts.file_count; i++)
        if (i == 0 ? og_key_compare(parts.floor, files[0]->info.last_key) > 0
                   : og_key_compare(files[i - 1]->info.last_key, files[i]->info.first_key) >= 0)
            return fail_malformed(reader);
    return og_run_new(&parts, run);
}

static og_status decode_tree(manifest_reader *reader) {
    og_decoder *in = &reader->in;
    og_version *version = reader->version;
    char name[OG_MAX_SPACE_NAME_BYTES + 1] = {0};
    og_space_info space = {.id = (uint32_t)og_decode_number(in, UINT32_MAX), .name = name};
    const og_slice stored_name = og_decode_string(in, OG_MAX_SPACE_NAME_BYTES);
    og_copy(name, stored_name.data, stored_name.size);
    space.key_format = (og_key_format)og_decode_number(in, OG_KEYS_HEX);
    space.compression = (og_compression)og_decode_number(in, OG_COMPRESSION_LZ4);
    const size_t run_count = og_decode_number(in, in->left);
    const bool in_order = version->tree_count == 0
                              ? space.id == OG_MAIN_SPACE
                              : space.id > version->trees[version->tree_count - 1]->space.id;
    if (in->failed || !in_order || space.id >= version->next_space_id)
        return fail_malformed(reader);

    og_run **runs = calloc(run_count + 1, sizeof(og_run *));
    og_status status = runs ? OG_OK : og_fail_memory();
    for (size_t i = 0; status == OG_OK && i < run_count; i++)
        status = decode_run(reader, &runs[i]);
    if (status == OG_OK)
        status = og_version_edit(version, space, (og_splice){.runs = runs, .added = run_count});
    for (size_t i = 0; runs && i < run_count; i++)
        og_run_unref(runs[i]);
    free(runs);
    return status;
}

static og_status decode_version(manifest_reader *reader) {
    og_decoder *in = &reader->in;
    *in = og_decoder_of(og_slice_of(reader->bytes.data, reader->bytes.size - CHECKSUM_BYTES));
    (void)og_decode_raw(in, HEADER_BYTES);
    OG_TRY(og_version_new(NULL, &reader->version));
    og_version *version = reader->version;
    version->number = og_load_u64((const uint8_t *)reader->bytes.data + OG_SIGNATURE_BYTES);
    version->next_file_number = og_decode_number(in, INT64_MAX);
    version->next_space_id = (uint32_t)og_decode_number(in, UINT32_MAX);
    version->log.number = og_decode_number(in, OG_MAX_LOG_NUMBER);
    version->log.salts[0] = og_decode_number(in, UINT64_MAX);
    version->log.salts[1] = og_decode_number(in, UINT64_MAX);
    version->log.link = (uint32_t)og_decode_number(in, UINT32_MAX);
    version->log.synced = (uint32_t)og_decode_number(in, UINT32_MAX);
    const size_t tree_count = og_decode_number(in, in->left);
    for (size_t i = 0; i < tree_count; i++)
        OG_TRY(decode_tree(reader));
    if (in->failed || in->left > 0 || tree_count == 0 || version->number == 0 ||
        version->number > OG_MAX_VERSION)
        return fail_malformed(reader);
    return OG_OK;
}

/* The signature and the checksum are where every format version has them, so that a newer store can
 * be told from a damaged one. */
static og_status verify_bytes(const og_file *file, og_budget *budget, og_region *region) {
    uint64_t size = 0;
    OG_TRY(og_file_size(file, &size));
    if (size < HEADER_BYTES + CHECKSUM_BYTES || size > MAX_MANIFEST_BYTES)
        return og_fail_damage(file->folder, file->name, "the file is malformed");
    OG_TRY(og_region_new(region, budget, size));
    const uint8_t *bytes = region->data;
    OG_TRY(og_file_read(file, region->data, size, 0));
    size -= CHECKSUM_BYTES;
    if (!og_signature_has_magic(bytes, OG_KIND_MANIFEST) ||
        og_checksum(bytes, size, 0) != og_load_u64(bytes + size))
        return og_fail_damage(file->folder, file->name, "the file fails its checksum");
    return og_format_version_check(file->folder, bytes);
}

/* The caller frees `contents` even if this fails. */
static og_status load(og_folder *folder, const char *name, og_budget *budget, og_region *contents) {
    og_file file;
    OG_TRY(og_file_open(&file, folder, name, OG_FILE_READ));
    const og_status status = verify_bytes(&file, budget, contents);
    og_file_close(&file);
    return status;
}

og_status og_manifest_read(og_pager *pager, const char *name, const og_version *known,
                           og_version **version) {
    *version = NULL;
    manifest_reader reader = {.pager = pager, .name = name};
    og_status status = load(&pager->folder, name, &pager->budget, &reader.bytes);
    if (status == OG_OK && known)
        status = og_version_list_files(known, &reader.known_files);
    if (status == OG_OK)
        status = decode_version(&reader);
    og_file_list_free(&reader.known_files);
    og_file_list_free(&reader.run_files);
    og_value_set_free(&reader.run_values);
    og_value_set_free(&reader.all_values);
    og_region_free(&reader.bytes);
    if (status == OG_OK)
        *version = reader.version;
    else
        og_version_unref(reader.version);
    return status;
}

og_status og_manifest_peek(og_folder *folder, uint64_t *number) {
    og_file file;
    uint8_t header[HEADER_BYTES] = {0};
    OG_TRY(og_file_open(&file, folder, OG_MANIFEST_NAME, OG_FILE_READ));
    og_status status = og_file_read(&file, header, sizeof header, 0);
    if (status == OG_OK && og_signature_version(header) != OG_FORMAT_VERSION) {
        og_budget budget = {.limit_bytes = MAX_MANIFEST_BYTES};
        og_region contents = {0};
        status = verify_bytes(&file, &budget, &contents);
        og_region_free(&contents);
    }
    og_file_close(&file);
    *number = og_load_u64(header + OG_SIGNATURE_BYTES);
    return status;
}

og_status og_manifest_check_copy(og_pager *pager, uint64_t number) {
    og_folder *folder = &pager->folder;
    const og_file_name name = og_manifest_copy_name(number);
    og_region original = {0}, copy = {0};
    og_status status = load(folder, OG_MANIFEST_NAME, &pager->budget, &original);
    if (status == OG_OK) {
        status = load(folder, name.text, &pager->budget, &copy);
        if (status == OG_OK && !og_key_equal(og_slice_of(copy.data, copy.size),
                                             og_slice_of(original.data, original.size)))
            status = OG_CORRUPT;
        if (status == OG_NOT_FOUND || status == OG_CORRUPT || status == OG_INVALID)
            status = og_fail(OG_CORRUPT,
                             "%s/%s: the copy of the manifest %s; if nothing else is damaged, "
                             "copy " OG_MANIFEST_NAME " to this name",
                             folder->path, name.text,
                             status == OG_NOT_FOUND ? "is missing" : "differs from it");
    }
    og_region_free(&original);
    og_region_free(&copy);
    return status;
}
