#include "pager/budget.h"

void og_budget_charge(og_budget *budget, size_t bytes) {
    while (!og_budget_try_charge(budget, bytes)) {
        if (!budget->reclaim || !budget->reclaim(budget->reclaim_context)) {
            atomic_fetch_add(&budget->used_bytes, bytes);
            return;
        }
    }
}

bool og_budget_try_charge(og_budget *budget, size_t bytes) {
    size_t used = atomic_load(&budget->used_bytes);
    while (used + bytes <= budget->limit_bytes)
        if (atomic_compare_exchange_weak(&budget->used_bytes, &used, used + bytes))
            return true;
    return false;
}

void og_budget_release(og_budget *budget, size_t bytes) {
    atomic_fetch_sub(&budget->used_bytes, bytes);
}

static void discharge(og_budget *budget, og_mapping *mapping) {
    og_lru_remove(&budget->mappings, &mapping->link);
    og_budget_release(budget, atomic_exchange(&mapping->charged_bytes, 0));
}

bool og_budget_drop_mapping(og_budget *budget, size_t kept) {
    pthread_mutex_lock(&budget->mapping_mutex);
    const bool drops = budget->mappings.count > kept;
    if (drops) {
        og_mapping *oldest = OG_CONTAINER_OF(budget->mappings.oldest, og_mapping, link);
        oldest->drop_pages(oldest);
        discharge(budget, oldest);
    }
    pthread_mutex_unlock(&budget->mapping_mutex);
    return drops;
}

void og_budget_admit_mapping(og_budget *budget, og_mapping *mapping, size_t bytes) {
    if (atomic_load(&mapping->charged_bytes) > 0)
        return;
    while (og_budget_drop_mapping(budget, OG_RESIDENT_MAPPINGS - 1)) {
    }
    og_budget_charge(budget, bytes);
    pthread_mutex_lock(&budget->mapping_mutex);
    const size_t earlier_bytes = atomic_exchange(&mapping->charged_bytes, bytes);
    if (earlier_bytes == 0)
        og_lru_add(&budget->mappings, &mapping->link);
    pthread_mutex_unlock(&budget->mapping_mutex);
    og_budget_release(budget, earlier_bytes); /* another thread came first */
}

void og_budget_forget_mapping(og_budget *budget, og_mapping *mapping) {
    pthread_mutex_lock(&budget->mapping_mutex);
    if (atomic_load(&mapping->charged_bytes) > 0)
        discharge(budget, mapping);
    pthread_mutex_unlock(&budget->mapping_mutex);
}
