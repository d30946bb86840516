/* Outside formats of rows. Each is a reader and a writer in this folder, and a line in the table of
 * format.c. Neither knows of the store. */
#ifndef OG_TOOLS_FORMATS_FORMAT_H
#define OG_TOOLS_FORMATS_FORMAT_H

#include "input.h"
#include "spelling.h"

/* One of the several maps that a file may hold. */
typedef struct database {
    const char *name;  /* "" for the main one */
    bool integer_keys; /* each key is an unsigned number in this machine's byte order */
} database;

/* Where a reader sends its rows. What it passes is valid only during the call. */
typedef struct row_sink {
    void *context;
    cli_status (*put)(void *context, og_slice key, og_slice value);
    /* A format that has databases calls this before the rows of each. */
    cli_status (*begin_database)(void *context, database source);
} row_sink;

/* Reads all the input, or stops at the first fault with a message that says where it is. */
typedef cli_status (*row_reader)(input *in, spelling style, row_sink sink);

/* Writes one row to standard output. */
typedef cli_status (*row_writer)(spelling style, og_slice key, og_slice value);

typedef struct row_format {
    const char *name;
    row_reader read;
    row_writer write;                       /* NULL if the format is only read */
    cli_status (*write_end)(uint64_t rows); /* NULL if nothing follows the last row */
    og_key_format implied_keys;             /* what the format says of its keys, if anything */
    bool spells_keys;                       /* otherwise it holds their bytes */
    bool has_databases;
} row_format;

/* Finds the format that --format names; NULL gives tsv. */
cli_status format_find(const char *name, row_format *format);

/* Tells the format by how the input starts, and takes none of it. Whatever is no other is tsv. With
 * `raw`, NUL bytes may be tsv, so binary formats need firmer evidence. */
cli_status format_detect(input *in, bool raw, row_format *format);

/* True if text whose first line is this key alone might not be taken for tsv. */
bool format_could_claim_key(og_slice key);

#endif
