#include "core/base/mem.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/base/buf.h"

static void (*before_dying)(void);

void die_hook(void (*hook)(void))
{
    before_dying = hook;
}

void die(const char *format, ...)
{
    if (before_dying)
        before_dying();
    va_list args;
    va_start(args, format);
    fputs("levi: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    abort();
}

static void *checked(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

void *xmalloc(size_t size)
{
    return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *old, size_t size)
{
    return checked(realloc(old, size ? size : 1));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
    return checked(strndup(text, length));
}

char *xformat(const char *format, ...)
{
    struct buf out = {0};
    BUF_ARGUMENTS(&out, format);
    return buf_take(&out);
}

void xreplace(char **slot, const char *text)
{
    char *copy = text ? xstrdup(text) : NULL;
    free(*slot);
    *slot = copy;
}

void *vec_grow(void *items, size_t count, size_t *room, size_t size)
{
    if (items && count < *room)
        return items;
    if (*room > SIZE_MAX / 2 / size)
        die("out of memory");
    *room = *room ? *room * 2 : 8;
    return xrealloc(items, *room * size);
}

void mem_trim(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
