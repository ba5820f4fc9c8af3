/* The store's tables. Step N takes format N to N + 1; a released step never changes. */
#pragma once

extern const char *const migrations[];
extern const int migration_count;
