#include "core/base/library.h"

#include <dlfcn.h>

bool library_bind(const char *file, const char *function, void *slot, struct error *err)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    void *found = library ? dlsym(library, function) : NULL;
    memcpy(slot, &found, sizeof found);
    return found || fail(err, "cannot load %s, so install it: %s", file, dlerror());
}
