/* Turns the whole records of a store's logs, even those beyond a bad one, into runs. */
#ifndef OG_ENGINE_SALVAGE_LOG_RESCUE_H
#define OG_ENGINE_SALVAGE_LOG_RESCUE_H

#include "engine/run/workshop.h"
#include "engine/salvage/inventory.h"

/* Puts the runs on top of the inventory's spaces. They are made in `workshop`, and go with the
 * inventory. A torn tail that no mark confirms is cut off as recovery does, and is no loss. */
og_status og_logs_rescue(og_inventory *inventory, og_pager *pager, og_workshop *workshop,
                         og_losses *losses);

#endif
