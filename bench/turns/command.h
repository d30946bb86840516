/* `ogive load` and `ogive dump` beside `mdb_load` and `mdb_dump`, on the text of `mdb_dump`. */
#ifndef OG_BENCH_TURNS_COMMAND_H
#define OG_BENCH_TURNS_COMMAND_H

#include "bench/turns/turn.h"

bool bench_command_exists(const bench_adapter *adapter);

/* Refuses the run unless the chosen engines' programs start. */
void bench_command_require(const bench_options *options);

/* Writes the text that the turns load, and removes it. */
void bench_command_begin(const bench_key_set *set);
void bench_command_end(void);

/* A dump needs the load before it, and checks both by giving back the same rows. */
void bench_turn_command_load(bench_contestant *c, const bench_turn *turn);
void bench_turn_command_dump(bench_contestant *c, const bench_turn *turn);

#endif
