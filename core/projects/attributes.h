/* What a file has besides its bytes, for one that is to take another's place. */
#pragma once

#include <stdbool.h>

/*
 * Gives `to` the owner, mode, ACL and extended attributes of `from`. Where the owner or the group
 * cannot be kept, the new one gains nothing by it. Leaves errno set on failure.
 */
bool attributes_copy(int from, int to);
