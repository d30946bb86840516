#include "tests/simulation/aftermath.h"

#include "tests/simulation/allocator.h"

#define SECTOR_BYTES 512

typedef struct aftermath {
    sim_crash crash;
    sim_disk *disk;
    test_random random;
    size_t kept_eighths; /* some cuts lose nearly all that they can, and some nearly nothing */
} aftermath;

static sim_node *twin_of(aftermath *work, sim_node *node, sim_node *parent);

static void add(sim_node *twin, sim_change change) {
    change.time = 0;
    sim_node_add(twin, change);
}

static bool is_kept(aftermath *work) {
    return test_random_below(&work->random, 8) < work->kept_eighths;
}

/* Pieces of it arrive. Where it lengthens the file, the others are zeros or what the blocks held.
 */
static void add_torn(aftermath *work, sim_node *twin, const sim_change *write) {
    const uint64_t old_size = twin->size, end = write->offset + write->size;
    const size_t unit = test_random_below(&work->random, 2) ? SECTOR_BYTES : 1;
    for (uint64_t at = write->offset; at < end;) {
        const size_t length = 1 + test_random_below(&work->random, write->size);
        const uint64_t next = og_min(og_round_up(at + length, unit), end);
        sim_change piece = {.kind = SIM_WROTE, .offset = at, .size = next - at};
        const size_t fate = test_random_below(&work->random, 4);
        piece.data = write->data + (fate < 2 ? at - write->offset : write->size - piece.size);
        if (fate < 2 || (fate == 2 && at >= old_size))
            add(twin, piece);
        at = next;
    }
    if (end > twin->size && is_kept(work))
        add(twin, (sim_change){.kind = SIM_RESIZED, .size = end});
}

static void add_by_chance(aftermath *work, sim_node *twin, const sim_change *change) {
    if (change->kind == SIM_WROTE && test_random_below(&work->random, 4) == 0)
        add_torn(work, twin, change);
    else if (change->kind < SIM_SYNCED && is_kept(work))
        add(twin, *change);
}

static void add_unsynced(aftermath *work, sim_node *twin, const sim_change *changes, size_t count) {
    /* A folder's changes stay in order: dropping any of them already gives every other one. */
    const bool reorders = !twin->is_folder && test_random_below(&work->random, 2) == 0;
    size_t *order = sim_resize(NULL, count * sizeof *order);
    for (size_t i = 0; i < count; i++) {
        const size_t place = reorders ? test_random_below(&work->random, i + 1) : i;
        order[i] = i;
        order[i] = order[place];
        order[place] = i;
    }
    for (size_t i = 0; i < count; i++)
        add_by_chance(work, twin, &changes[order[i]]);
    sim_free(order);
}

static void add_what_outlives_power(aftermath *work, sim_node *twin, const sim_change *changes,
                                    size_t count) {
    size_t settled = 0;
    for (size_t i = 0; i < count; i++) {
        if (changes[i].kind == SIM_FAILED_TO_SYNC) {
            add_unsynced(work, twin, changes + settled, i - settled);
            settled = i;
        } else if (changes[i].kind == SIM_SYNCED &&
                   (changes[i].time == 0 || changes[i].time != work->crash.omitted_sync)) {
            for (; settled < i; settled++)
                if (changes[settled].kind < SIM_SYNCED)
                    add(twin, changes[settled]);
        }
    }
    add_unsynced(work, twin, changes + settled, count - settled);
    add(twin, (sim_change){.kind = SIM_SYNCED});
}

static void derive(aftermath *work, sim_node *node, sim_node *twin) {
    size_t count = 0;
    while (count < node->change_count && node->changes[count].time <= work->crash.time)
        count++;
    sim_change *changes = sim_resize(NULL, count * sizeof *changes);
    for (size_t i = 0; i < count; i++) {
        changes[i] = node->changes[i];
        if (changes[i].target)
            changes[i].target = twin_of(work, changes[i].target, twin);
        if (work->crash.is_kill)
            add(twin, changes[i]);
    }
    if (!work->crash.is_kill)
        add_what_outlives_power(work, twin, changes, count);
    sim_free(changes);
}

static sim_node *twin_of(aftermath *work, sim_node *node, sim_node *parent) {
    if (!node->twin) {
        node->twin = sim_node_new(work->disk, parent, node->name, node->is_folder);
        derive(work, node, node->twin);
    }
    return node->twin;
}

sim_disk *sim_disk_after(sim_disk *disk, sim_crash crash) {
    static const size_t kept_eighths[] = {0, 2, 4, 4, 6, 7};
    aftermath work = {crash, sim_disk_new(disk->capacity_bytes), {crash.seed}, 0};
    work.kept_eighths = kept_eighths[test_random_below(&work.random, 6)];
    for (size_t i = 0; i < disk->node_count; i++)
        disk->nodes[i]->twin = NULL;
    derive(&work, disk->nodes[0], work.disk->nodes[0]);
    return work.disk;
}
