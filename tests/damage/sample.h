/* A small store with every feature, and a plain model of it.
 *
 * Both spaces have three runs with overwrites, tombstones, erasures and large values. The main one
 * is half-way through a merge; the other is compressed, and its long keys make an erasure file of
 * several pages. The log has more of all that, and rows of a space that has been dropped. */
#ifndef OG_TESTS_DAMAGE_SAMPLE_H
#define OG_TESTS_DAMAGE_SAMPLE_H

#include "tests/damage/image.h"

#include <ogive/ogive.h>

#define SPACES 2
#define KEYS 400
#define LOGGED_COMMITS 6

/* Each logged commit, and nothing else, writes this key of the main space. */
#define COUNTER_KEY (KEYS - 1)

extern const char *const space_names[SPACES];

/* The edition of each key's value, or 0 if it is absent. */
typedef struct model {
    uint8_t editions[SPACES][KEYS];
} model;

typedef enum ending {
    CLOSED,
    CRASHED /* during a flush, so both logs have records */
} ending;

typedef struct sample {
    ending how;
    image files;
    image older;   /* before its last commits and the manifest that followed them */
    image foreign; /* another store with the same file names */
    model after[LOGGED_COMMITS + 1]; /* so many of the logged commits */
} sample;

/* Leaves it in STORE. */
void sample_make(sample *made, ending how);
void sample_free(sample *made);

/* Each is valid until the next call. */
og_slice sample_key(size_t space_index, size_t number);
og_slice sample_value(size_t space_index, size_t number, uint8_t edition);

size_t sample_number_of(size_t space_index, og_slice key);
og_space *sample_space(og_db *handle, size_t space_index);

/* How many of the logged commits a store has. */
size_t sample_commits_in(og_db *handle);

/* Where the last record of an intact log begins, and where it ends. */
typedef struct log_tail {
    size_t start, end;
} log_tail;

log_tail log_tail_of(const image_file *log);

#endif
