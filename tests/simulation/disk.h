/* A disk in memory that remembers every change, so that afterwards it can tell what a kill or a
 * power cut at any moment might have left. Its clock counts changes.
 *
 * It promises only what POSIX does. A file's sync covers its bytes and size but not its name; a
 * folder's covers its entries. Until then each change may be kept, dropped, reordered or torn; a
 * rename is whole or absent; and a write harms no byte outside its range. */
#ifndef OG_TESTS_SIMULATION_DISK_H
#define OG_TESTS_SIMULATION_DISK_H

#include "pager/file.h"
#include "tests/simulation/fault.h"
#include "tests/support/random.h"

#define SIM_MAX_DESCRIPTORS 2048

typedef struct sim_node sim_node;

typedef enum sim_change_kind {
    SIM_WROTE,
    SIM_RESIZED,
    SIM_NAMED, /* `name` is now `target`, and `old_name` nothing; either may be empty */
    SIM_SYNCED,
    SIM_FAILED_TO_SYNC /* as on Linux, what it covered stays readable but may never be written */
} sim_change_kind;

typedef struct sim_change {
    sim_change_kind kind;
    uint64_t time;
    uint64_t offset, size;
    const uint8_t *data;
    char name[OG_FILE_NAME_BYTES], old_name[OG_FILE_NAME_BYTES];
    sim_node *target;
} sim_change;

typedef struct sim_entry {
    char name[OG_FILE_NAME_BYTES];
    sim_node *node;
} sim_entry;

/* A file or a folder: its history, and what that comes to. */
struct sim_node {
    bool is_folder;
    char name[OG_FILE_NAME_BYTES]; /* its first */
    sim_node *parent;
    sim_change *changes;
    size_t change_count;
    uint64_t size;
    int users; /* names and descriptors */
    sim_entry *entries;
    size_t entry_count;
    uint8_t *bytes; /* worked out when read */
    size_t applied_count, applied_bytes;
    sim_node *twin; /* on the disk that is being derived from this one */
};

typedef struct sim_disk {
    og_file_ops ops;
    sim_node **nodes; /* the root first */
    size_t node_count;
    uint8_t **blocks; /* of written bytes, which derived disks borrow */
    size_t block_count;
    uint64_t clock;
    uint64_t capacity_bytes;
    size_t max_write_bytes; /* a longer write finds no room; 0 for any */
    sim_node *descriptors[SIM_MAX_DESCRIPTORS];
    size_t open_count; /* of descriptors and queues */
    sim_fault fault;
    bool is_in_doubt; /* a sync or a rename has failed */
} sim_disk;

extern const og_file_ops sim_disk_ops;

sim_disk *sim_disk_new(uint64_t capacity_bytes);
void sim_disk_free(sim_disk *disk);
uint64_t sim_disk_used_bytes(const sim_disk *disk);

sim_node *sim_node_new(sim_disk *disk, sim_node *parent, const char *name, bool is_folder);
sim_node *sim_node_find(const sim_node *folder, const char *name);
const uint8_t *sim_node_bytes(sim_node *file);

/* Adds a change that happens now, and one that keeps its time and borrows its data. */
void sim_disk_change(sim_disk *disk, sim_node *node, sim_change change);
void sim_node_add(sim_node *node, sim_change change);

sim_change sim_naming(const char *old_name, const char *name, sim_node *target);

/* Copies a folder at the root of another disk as `cp -r` would, with no sync. */
void sim_disk_copy_folder(sim_disk *to, const sim_disk *from, const char *name);

#endif
