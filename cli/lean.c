/*
 * Keeps out of every start what SQLite's archive would bring to it: half a megabyte of extensions
 * that no query of ours uses, and libm. With shared libraries this changes nothing.
 */
#include "core/base/library.h"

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
    struct error err;
    if (!library_bind(LIBM_SO, name, slot, &err))
        die("%s", err.text);
}

/* A function that is not listed here still works, and brings libm back to every start. */
/* NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
#define ON_FIRST_USE(result, name, parameters, arguments)                                          \
    result name parameters                                                                         \
    {                                                                                              \
        static result(*real) parameters;                                                           \
        if (!real)                                                                                 \
            find(#name, &real);                                                                    \
        return real arguments;                                                                     \
    }
#define ONE(name) ON_FIRST_USE(double, name, (double x), (x))
#define TWO(name) ON_FIRST_USE(double, name, (double x, double y), (x, y))
#define LONG_ONE(name) ON_FIRST_USE(long double, name##l, (long double x), (x))
#define LONG_TWO(name) ON_FIRST_USE(long double, name##l, (long double x, long double y), (x, y))

/* clang-format off */
ONE(acos) ONE(acosh) ONE(asin) ONE(asinh) ONE(atan) ONE(atanh) ONE(cos) ONE(cosh) ONE(exp)
ONE(lgamma) ONE(log) ONE(sin) ONE(sinh) ONE(sqrt) ONE(tan) ONE(tanh) ONE(trunc)
TWO(atan2) TWO(fmod) TWO(pow)
LONG_ONE(acos) LONG_ONE(asin) LONG_ONE(atan) LONG_ONE(cbrt) LONG_ONE(ceil) LONG_ONE(cos)
LONG_ONE(exp) LONG_ONE(fabs) LONG_ONE(floor) LONG_ONE(log) LONG_ONE(log10) LONG_ONE(log2)
LONG_ONE(round) LONG_ONE(sin) LONG_ONE(sqrt) LONG_ONE(tan) LONG_ONE(trunc)
LONG_TWO(fmax) LONG_TWO(fmin) LONG_TWO(fmod) LONG_TWO(pow)
    /* clang-format on */

    /* Every reply's cost is rounded, which is not worth loading a library for. */
    double round(double x)
{
    if (!(fabs(x) < 0x1p52))
        return x;
    double whole = (double)(long long)x;
    return copysign(fabs(x - whole) < 0.5 ? whole : fabs(whole) + 1, x);
}

double ceil(double x)
{
    double nearest = round(x);
    return copysign(nearest < x ? nearest + 1 : nearest, x);
}

long long llround(double x)
{
    return (long long)round(x);
}
/* NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
#endif
