#include "pager/pager.h"

#include <errno.h>
#include <sys/resource.h>

/* The descriptors are the program's: take a modest share of them. */
static size_t descriptor_share(void) {
    struct rlimit limit = {0};
    (void)getrlimit(RLIMIT_NOFILE, &limit);
    return og_clamp(limit.rlim_cur / 4, 4, 16384);
}

og_status og_pager_open(og_pager *pager, const og_file_ops *ops, const char *path, bool create,
                        size_t memory_bytes) {
    *pager = (og_pager){
        .budget = {.limit_bytes = memory_bytes, .mapping_mutex = PTHREAD_MUTEX_INITIALIZER},
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .descriptor_released = PTHREAD_COND_INITIALIZER};
    pager->open_file_limit = descriptor_share();
    pager->queue_limit = og_min(pager->open_file_limit / 4, OG_MAX_READ_QUEUES);
    OG_TRY(og_page_cache_init(&pager->cache, &pager->budget));
    const og_status status = og_folder_open(&pager->folder, ops, path, create);
    if (status != OG_OK)
        og_page_cache_destroy(&pager->cache);
    return status;
}

static void close_idle_queues(og_pager *pager) {
    const og_file_ops *ops = pager->folder.ops;
    for (; pager->idle_queue_count > 0; pager->queue_count--)
        ops->queue_close(ops, pager->idle_queues[--pager->idle_queue_count]);
}

void og_pager_close(og_pager *pager) {
    close_idle_queues(pager);
    og_page_cache_destroy(&pager->cache);
    og_folder_close(&pager->folder);
}

static bool is_denial(int result) {
    return result == -EPERM || result == -EACCES || result == -ENOSYS || result == -EINVAL;
}

static void *take_queue(og_pager *pager) {
    void *queue = NULL;
    pthread_mutex_lock(&pager->mutex);
    if (pager->idle_queue_count > 0) {
        queue = pager->idle_queues[--pager->idle_queue_count];
    } else if (!pager->queues_denied && pager->queue_count < pager->queue_limit) {
        const int result = pager->folder.ops->queue_open(pager->folder.ops, &queue);
        pager->queue_count += result == 0;
        pager->queues_denied = is_denial(result);
    }
    pthread_mutex_unlock(&pager->mutex);
    return queue;
}

static void return_queue(og_pager *pager, void *queue, int result) {
    pthread_mutex_lock(&pager->mutex);
    pager->idle_queues[pager->idle_queue_count++] = queue;
    pager->queues_denied |= is_denial(result);
    if (result != 0 || pager->queues_denied) /* what broke one would break the others */
        close_idle_queues(pager);
    pthread_mutex_unlock(&pager->mutex);
}

void og_pager_read_together(og_pager *pager, og_read *reads, size_t count) {
    const og_file_ops *ops = pager->folder.ops;
    void *queue = count > 1 ? take_queue(pager) : NULL;
    if (queue)
        return_queue(pager, queue, ops->queue_read(ops, queue, reads, count));
}

bool og_pager_has_queues(og_pager *pager) {
    void *queue = take_queue(pager);
    if (queue)
        return_queue(pager, queue, 0);
    pthread_mutex_lock(&pager->mutex);
    const bool has_queues = pager->queue_count > 0;
    pthread_mutex_unlock(&pager->mutex);
    return has_queues;
}
