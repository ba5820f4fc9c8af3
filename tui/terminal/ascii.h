/* How the screen looks where UTF-8 cannot be had. */
#pragma once

#include <stdint.h>

/* The nearest ASCII character, or a question mark. */
char ascii_for(int32_t code);
