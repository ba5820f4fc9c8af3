/* Writing a stored conversation to a file, off the loop. */
#pragma once

#include <stdint.h>

/* Asks for a name, and never overwrites. A toast says how it went. */
void export_conversation(int64_t id);
