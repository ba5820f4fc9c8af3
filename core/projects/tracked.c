#include "core/projects/tracked.h"

#include <limits.h>

#include "core/base/text.h"

/* See gitformat-index(5). */
enum { HEADER = 12, STAT_BYTES = 40, SHA1_BYTES = 20, SHA256_BYTES = 32 };
enum { EXTENDED = 0x4000, NAME_MASK = 0xfff, MOST_NAME_BYTES = 256 << 20 };

static size_t big_endian(const char *at, size_t bytes)
{
    size_t number = 0;
    while (bytes--)
        number = number << 8 | (unsigned char)*at++;
    return number;
}

/* Version 4 starts a name with how many bytes to drop from the one before. */
static size_t take_dropped(const char **at, const char *end)
{
    size_t dropped = 0;
    for (; *at < end && dropped < PATH_MAX; dropped++) {
        dropped = dropped << 7 | (**at & 0x7f);
        if (!(*(*at)++ & 0x80))
            return dropped;
    }
    return SIZE_MAX;
}

static bool parse(struct tracked *tracked, const char *at, const char *end, size_t hash)
{
    size_t version = big_endian(at + 4, 4), count = big_endian(at + 8, 4);
    AUTO_BUF struct buf name = {0};
    for (at += HEADER; count--;) {
        const char *entry = at;
        if (end - at < (ptrdiff_t)(STAT_BYTES + hash + 4))
            return false;
        size_t flags = big_endian(at + STAT_BYTES + hash, 2);
        at += STAT_BYTES + hash + (flags & EXTENDED ? 4 : 2);
        size_t dropped = version == 4 ? take_dropped(&at, end) : name.length;
        const char *nul = memchr(at, 0, (size_t)(end - at));
        if (!nul || dropped > name.length)
            return false;
        buf_cut(&name, name.length - dropped);
        buf_add(&name, at, (size_t)(nul - at));
        if (MIN(name.length, NAME_MASK) != (flags & NAME_MASK) ||
            tracked->names.length > MOST_NAME_BYTES)
            return false;
        VEC_PUSH(tracked->starts, tracked->names.length);
        buf_add(&tracked->names, buf_text(&name), name.length + 1);
        at = version == 4 ? nul + 1 : entry + MIN((nul - entry + 8) / 8 * 8, end - entry);
    }
    return version >= 2 && version <= 4;
}

/* The file does not name its hash, but with the wrong one its lengths do not add up. */
void tracked_parse(struct tracked *tracked, const char *bytes, size_t length)
{
    if (length < HEADER || memcmp(bytes, "DIRC", 4) != 0 ||
        parse(tracked, bytes, bytes + length, SHA1_BYTES))
        return;
    tracked_free(tracked);
    if (!parse(tracked, bytes, bytes + length, SHA256_BYTES))
        tracked_free(tracked);
}

static const char *first_from(const struct tracked *tracked, const char *path)
{
    size_t low = 0, high = tracked->starts.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(tracked->names.data + tracked->starts.at[middle], path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < tracked->starts.count ? tracked->names.data + tracked->starts.at[low] : "";
}

bool tracked_has(const struct tracked *tracked, const char *path)
{
    const char *first = first_from(tracked, path);
    if (!text_starts(first, path))
        return false;
    AUTO_FREE char *folder = xformat("%s/", path);
    return text_same(first, path) || text_starts(first_from(tracked, folder), folder);
}

void tracked_free(struct tracked *tracked)
{
    buf_free(&tracked->names);
    VEC_FREE(tracked->starts);
}
