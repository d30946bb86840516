/* What can be told of LMDB's data without opening it. */
#include "formats/lmdb_file.h"

#include "slice.h"

/* The first page's header is a page number and 8 more bytes. Files of another word size are claimed
 * too, so that they are refused as LMDB rather than read as something else. */
bool lmdb_file_claims(og_slice start) {
    const uint32_t magic = 0xBEEFC0DE;
    for (size_t offset = 12; offset <= 24 && offset + sizeof magic <= start.size; offset += 4) {
        if (slice_at(start, 0) == 0 &&
            slice_starts_with(slice_from(start, offset), og_slice_of(&magic, sizeof magic)))
            return true;
    }
    return false;
}

typedef struct tree_record {
    uint32_t fixed_value_bytes;
    uint16_t flags, depth;
    size_t branch_pages, leaf_pages, overflow_pages, rows, root_page;
} tree_record;

bool lmdb_file_could_name_database(og_slice key, og_slice value) {
    return value.size == sizeof(tree_record) && key.size > 0 && !slice_contains(key, '\0');
}

bool lmdb_file_seems_to_name_database(og_slice key, og_slice value) {
    if (!lmdb_file_could_name_database(key, value))
        return false;
    tree_record tree;
    memcpy(&tree, value.data, sizeof tree);
    if (tree.depth == 0)
        return tree.leaf_pages == 0 && tree.rows == 0 && tree.root_page == SIZE_MAX;
    return tree.depth <= 32 && tree.flags < 0x80 && tree.leaf_pages > tree.branch_pages &&
           tree.rows >= tree.leaf_pages && (tree.depth == 1) == (tree.branch_pages == 0);
}

cli_status lmdb_file_refuse_duplicates(const char *database_name) {
    return cli_fail(CLI_USAGE,
                    "%s%s has dupsort, and a space keeps one value for each key, so values would "
                    "be lost; choose other databases with `mdb_dump -s NAME`",
                    *database_name ? "database " : "the main database",
                    *database_name ? escape_quote(slice_of_string(database_name)).text : "");
}
