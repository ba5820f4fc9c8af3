/*
 * Keeps out of every start what SQLite's archive would bring to it: half a megabyte of extensions
 * that no query of ours uses, and libm. With shared libraries this changes nothing.
 */
#include <dlfcn.h>

#include "core/base/mem.h"

#define WITHOUT(extension)                                                                         \
    int extension(void *db);                                                                       \
    __attribute__((weak)) int extension(void *db)                                                  \
    {                                                                                              \
        return 0;                                                                                  \
    }

WITHOUT(sqlite3Fts3Init)
WITHOUT(sqlite3Fts5Init)
WITHOUT(sqlite3RtreeInit)

#ifdef __GLIBC__
#include <gnu/lib-names.h>
#include <math.h>

static void find(const char *name, void *slot)
{
    void *library = dlopen(LIBM_SO, RTLD_LAZY), *function = library ? dlsym(library, name) : NULL;
    if (!function)
        die("cannot load %s from %s", name, LIBM_SO);
    memcpy(slot, &function, sizeof function);
}

/* A function that is not listed here still works, and brings libm back to every start. */
/* NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
#define ON_FIRST_USE(name, parameters, arguments)                                                  \
    double name parameters                                                                         \
    {                                                                                              \
        static double(*real) parameters;                                                           \
        if (!real)                                                                                 \
            find(#name, &real);                                                                    \
        return real arguments;                                                                     \
    }
#define ONE(name) ON_FIRST_USE(name, (double x), (x))
#define TWO(name) ON_FIRST_USE(name, (double x, double y), (x, y))

/* clang-format off */
ONE(acos) ONE(acosh) ONE(asin) ONE(asinh) ONE(atan) ONE(atanh) ONE(cos) ONE(cosh) ONE(exp)
ONE(lgamma) ONE(log) ONE(round) ONE(sin) ONE(sinh) ONE(sqrt) ONE(tan) ONE(tanh) ONE(trunc)
TWO(atan2) TWO(fmod) TWO(pow)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
#endif
