#include "engine/db.h"
