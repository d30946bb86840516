#include "engine/version/version_check.h"

#include "engine/log/log_replay.h"
#include "engine/version/manifest.h"

#define MAX_ATTEMPTS 1000

enum {
    MANIFEST,
    COPY,
    FIRST_LOG
};

static og_status read_current(og_pager *pager, const og_version *known, og_version **version) {
    OG_TRY(og_blame_if_missing(&pager->folder, OG_MANIFEST_NAME,
                               og_manifest_read(pager, OG_MANIFEST_NAME, known, version)));
    const og_version *found = *version;
    if (found->number < known->number ||
        (found->log.number == known->log.number && found->log.salts[0] != known->log.salts[0]))
        return og_fail_damage(&pager->folder, OG_MANIFEST_NAME,
                              "the file has been replaced by an older one or another store's");
    return OG_OK;
}

static og_status open_log(og_folder *folder, const og_log_start *start, size_t position,
                          const og_log seen[2], og_log *log, uint64_t *size) {
    OG_TRY(og_log_open_named(log, folder, start, position, OG_FILE_READ));
    for (size_t i = 0; i < 2; i++)
        if (seen[i].salt == log->salt)
            log->synced = (uint32_t)og_max(log->synced, seen[i].end);
    return og_file_size(&log->file, size);
}

static void check_logs(og_pager *pager, const og_log_start *start, const og_log seen[2],
                       og_failure results[2]) {
    og_log logs[2] = {0};
    uint64_t sizes[2] = {0};
    for (size_t i = 2; i-- > 0;) /* if a writer has begun on the second, the first is complete */
        og_failure_keep(&results[i], open_log(&pager->folder, start, i, seen, &logs[i], &sizes[i]));
    const og_replay replay = {.budget = &pager->budget};
    /* The second log's records can be verified only by way of the first's. */
    for (size_t i = 0; i < 2 && results[0].status == OG_OK && results[i].status == OG_OK; i++)
        og_failure_keep(&results[i],
                        og_log_replay(&logs[i], i == 0 ? NULL : logs, sizes[i], &replay));
    og_log_close(&logs[0]);
    og_log_close(&logs[1]);
}

static void look(og_pager *pager, const og_version *known, const og_log seen[2],
                 og_version_findings *findings) {
    og_version *version = NULL;
    *findings = (og_version_findings){0};
    if (og_failure_keep(&findings->files[MANIFEST], read_current(pager, known, &version)) ==
        OG_OK) {
        og_failure_keep(&findings->files[COPY], og_manifest_check_copy(pager, version->number));
        check_logs(pager, &version->log, seen, &findings->files[FIRST_LOG]);
    }
    og_version_unref(version);
}

static bool agree(const og_version_findings *a, const og_version_findings *b) {
    for (size_t i = 0; i < OG_VERSION_FILES; i++)
        if (strcmp(a->files[i].message, b->files[i].message) != 0)
            return false;
    return true;
}

/* A writer that moves on deletes the copy and a log, which looks like damage. But it never comes
 * back to the same file number or offset, so only damage looks the same twice. */
og_status og_version_check(og_pager *pager, const og_version *known, const og_log seen[2],
                           og_version_findings *findings) {
    static const og_version_findings sound = {0};
    og_version_findings earlier = sound;
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        look(pager, known, seen, findings);
        if (agree(findings, &sound) || agree(findings, &earlier))
            return OG_OK;
        earlier = *findings;
    }
    return og_fail(OG_BUSY, "%s: the store changes too fast to be checked; try again",
                   pager->folder.path);
}
