/* Shared libraries that are loaded on first use, so that a start does not pay for them. */
#pragma once

#include "core/base/error.h"

/* The file of a library at a major version: LIBRARY_FILE("oath", 0). */
#ifdef __APPLE__
#define LIBRARY_FILE(name, major) "lib" name "." #major ".dylib"
#else
#define LIBRARY_FILE(name, major) "lib" name ".so." #major
#endif

/* Sets the function pointer at `slot`. The library stays loaded. */
bool library_bind(const char *file, const char *function, void *slot, struct error *err);
