/* Arms the saved automations of one runtime, and keeps them armed as they are saved again. */
#pragma once

#include "core/docs/doc.h"

enum runtime { RUNTIME_SERVER = 1, RUNTIME_CLIENT = 2 };

void automations_start(enum runtime runtime);
/* After a poke, once the documents are fresh: takes up what other processes have left in the store.
 */
void automations_poked(void);
/* Disarms them all, and cancels their firings. */
void automations_stop(void);

/*
 * Tells every automation whose trigger is of this type, such as "watch", and matches the data.
 * Takes `data`. Two events with the same `key` fire once, whichever process tells of them.
 */
void automations_tell(const char *trigger, const char *key, cJSON *data);
