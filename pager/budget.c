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
