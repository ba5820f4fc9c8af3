/* Holds that wait in the store, since their process has no operator. Any other may answer. */
#pragma once

#include <stdint.h>

/* From now on, each hold of this process waits there, for this long at most. */
void holds_publish(int64_t patience_ms);
/* After a poke: acts on the answers that have been given. */
void holds_collect(void);
