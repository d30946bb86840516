/* The files that tests give to the command and take from it. A failure fails the test. */
#ifndef OG_TESTS_TOOLS_FILES_H
#define OG_TESTS_TOOLS_FILES_H

#include <ogive/types.h>

/* A string literal with any NULs in it. */
#define BYTES(literal) og_slice_of((literal), sizeof(literal) - 1)

void file_write(const char *path, og_slice bytes);
void file_write_text(const char *path, const char *text);

/* Writes rows 0 to count - 1 out of order, as "key0000042\tvalue42". */
void file_write_rows(const char *path, size_t count);

/* Fills `bytes`, and puts a NUL after them. */
void file_read(const char *path, og_buffer *bytes);

bool file_exists(const char *path);

/* `count` times the same byte. The caller frees it. */
char *repeated(char byte, size_t count);

#endif
