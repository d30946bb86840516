#include "tests/simulation/disk.h"

#include "pager/page.h"
#include "tests/simulation/allocator.h"

#include <stdio.h>

static void set_name(char to[OG_FILE_NAME_BYTES], const char *name) {
    (void)snprintf(to, OG_FILE_NAME_BYTES, "%s", name);
}

sim_node *sim_node_new(sim_disk *disk, sim_node *parent, const char *name, bool is_folder) {
    sim_node *node = sim_resize(NULL, sizeof *node);
    *node = (sim_node){.is_folder = is_folder, .parent = parent};
    set_name(node->name, name);
    SIM_APPEND(disk->nodes, disk->node_count, node); /* NOLINT(bugprone-sizeof-expression) */
    return node;
}

sim_disk *sim_disk_new(uint64_t capacity_bytes) {
    sim_disk *disk = sim_resize(NULL, sizeof *disk);
    *disk = (sim_disk){.ops = sim_disk_ops, .capacity_bytes = capacity_bytes};
    sim_node_new(disk, NULL, "/", true);
    return disk;
}

void sim_disk_free(sim_disk *disk) {
    for (size_t i = 0; i < disk->node_count; i++) {
        sim_free(disk->nodes[i]->changes);
        sim_free(disk->nodes[i]->entries);
        sim_free(disk->nodes[i]->bytes);
        sim_free(disk->nodes[i]);
    }
    for (size_t i = 0; i < disk->block_count; i++)
        sim_free(disk->blocks[i]);
    sim_free(disk->nodes);
    sim_free(disk->blocks);
    sim_free(disk);
}

uint64_t sim_disk_used_bytes(const sim_disk *disk) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < disk->node_count; i++)
        bytes += disk->nodes[i]->users > 0 ? og_round_up(disk->nodes[i]->size, OG_PAGE_BYTES) : 0;
    return bytes;
}

static sim_entry *entry_named(const sim_node *folder, const char *name) {
    for (size_t i = 0; i < folder->entry_count; i++)
        if (strcmp(folder->entries[i].name, name) == 0)
            return &folder->entries[i];
    return NULL;
}

sim_node *sim_node_find(const sim_node *folder, const char *name) {
    const sim_entry *entry = entry_named(folder, name);
    return entry ? entry->node : NULL;
}

static void remove_entry(sim_node *folder, const char *name) {
    sim_entry *entry = entry_named(folder, name);
    if (entry) {
        entry->node->users--;
        *entry = folder->entries[--folder->entry_count];
    }
}

static uint64_t size_after(uint64_t size, const sim_change *change) {
    return change->kind == SIM_WROTE     ? og_max(size, change->offset + change->size)
           : change->kind == SIM_RESIZED ? change->size
                                         : size;
}

void sim_node_add(sim_node *node, sim_change change) {
    SIM_APPEND(node->changes, node->change_count, change);
    node->size = size_after(node->size, &change);
    if (change.kind != SIM_NAMED)
        return;
    remove_entry(node, change.old_name);
    remove_entry(node, change.name);
    if (change.target) {
        sim_entry entry = {.node = change.target};
        set_name(entry.name, change.name);
        SIM_APPEND(node->entries, node->entry_count, entry);
        change.target->users++;
    }
}

void sim_disk_change(sim_disk *disk, sim_node *node, sim_change change) {
    if (change.kind == SIM_WROTE) {
        uint8_t *block = memcpy(sim_resize(NULL, change.size), change.data, change.size);
        SIM_APPEND(disk->blocks, disk->block_count, block);
        change.data = block;
    }
    change.time = ++disk->clock;
    sim_node_add(node, change);
}

sim_change sim_naming(const char *old_name, const char *name, sim_node *target) {
    sim_change change = {.kind = SIM_NAMED, .target = target};
    set_name(change.old_name, old_name);
    set_name(change.name, name);
    return change;
}

const uint8_t *sim_node_bytes(sim_node *file) {
    uint64_t size = file->applied_bytes, largest = size;
    for (size_t i = file->applied_count; i < file->change_count; i++)
        largest = og_max(largest, size = size_after(size, &file->changes[i]));
    if (!file->bytes || largest > file->applied_bytes)
        file->bytes = sim_resize(file->bytes, largest);
    for (; file->applied_count < file->change_count; file->applied_count++) {
        const sim_change *change = &file->changes[file->applied_count];
        size = size_after(file->applied_bytes, change);
        if (size > file->applied_bytes)
            memset(file->bytes + file->applied_bytes, 0, size - file->applied_bytes);
        if (change->kind == SIM_WROTE)
            memcpy(file->bytes + change->offset, change->data, change->size);
        file->applied_bytes = size;
    }
    return file->bytes;
}

void sim_disk_copy_folder(sim_disk *to, const sim_disk *from, const char *name) {
    const sim_node *original = sim_node_find(from->nodes[0], name);
    sim_node *folder = sim_node_new(to, to->nodes[0], name, true);
    sim_disk_change(to, to->nodes[0], sim_naming("", name, folder));
    for (size_t i = 0; i < original->entry_count; i++) {
        const sim_entry *entry = &original->entries[i];
        sim_node *file = sim_node_new(to, folder, entry->name, false);
        sim_disk_change(to, folder, sim_naming("", entry->name, file));
        sim_disk_change(to, file,
                        (sim_change){.kind = SIM_WROTE,
                                     .size = entry->node->size,
                                     .data = sim_node_bytes(entry->node)});
    }
}
