/* Reading and merging the JSON document. A saved one may lack anything, so no getter fails. */
#ifndef OG_BENCH_REPORT_DOCUMENT_H
#define OG_BENCH_REPORT_DOCUMENT_H

#include <jansson.h>
#include <stdbool.h>

#define BENCH_DOCUMENT_FORMAT 1

/* A member's text, or "". */
const char *bench_json_text(const json_t *object, const char *name);

/* A member's number, or NAN. */
double bench_json_number(const json_t *object, const char *name);

/* The element of an array whose "name" is `name`, or NULL. */
json_t *bench_json_named(const json_t *array, const char *name);

/* A JSON string of any bytes. Unless they are UTF-8, those beyond ASCII become "?". */
json_t *bench_json_string(const char *text);

/* Merges the saved documents. Where two hold the same workload on the same rows, the later wins.
 * Refuses those of different machines or engine versions. */
json_t *bench_document_load(const char *const *paths, size_t count);

#endif
