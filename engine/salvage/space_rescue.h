/* Merges what can be read of a space's runs into one run of the new store. */
#ifndef OG_ENGINE_SALVAGE_SPACE_RESCUE_H
#define OG_ENGINE_SALVAGE_SPACE_RESCUE_H

#include "engine/run/workshop.h"
#include "engine/salvage/losses.h"

/* The run is NULL if no row is left. */
og_status og_space_rescue(const og_tree *tree, og_workshop *workshop, og_losses *losses,
                          og_run **run);

#endif
