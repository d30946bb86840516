/* Writes a value file. */
#ifndef OG_ENGINE_RUN_VALUE_WRITER_H
#define OG_ENGINE_RUN_VALUE_WRITER_H

#include "engine/run/value_file.h"
#include "engine/run/workshop.h"

/* Set `workshop` and zero the rest. The file is made with the first value. */
typedef struct og_value_writer {
    og_workshop *workshop;
    og_run_file_info info;
    og_file file;
    og_region buffer;
    uint64_t end; /* in the file; what lies past the last whole buffer is not yet written */
    og_value_stream stream;
} og_value_writer;

/* Appends a row's value, streaming it if it lies in another value file. */
og_status og_value_writer_add(og_value_writer *writer, const og_row *row, og_extent *extent);

/* Adds the file, if there is one, to `set`. Its contents are then durable, though not its name. */
og_status og_value_writer_finish(og_value_writer *writer, og_value_set *set);

/* Deletes a file that was not finished. */
void og_value_writer_close(og_value_writer *writer);

#endif
