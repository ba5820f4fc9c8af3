#include "core/base/id.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

#include "core/base/mem.h"

void id_new(char id[ID_SIZE])
{
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0)
        die("the system has no random numbers");
    snprintf(id, ID_SIZE, "%016" PRIx64, bits);
}
