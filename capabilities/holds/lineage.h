/* Telling the operator's own commands from those that an agent's tool runs. */
#pragma once

#include <stdbool.h>

/* Whether another levi started this process, however indirectly. */
bool lineage_has_levi(void);
