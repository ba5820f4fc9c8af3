#include "core/net/media.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>

#include "core/base/text.h"

enum { SNIFFED = 4096, LONGEST_CHARACTER = 4 };

static char *lowered(const char *bytes, size_t length)
{
    char *text = xstrndup(bytes, length);
    for (char *at = text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text;
}

bool media_is(const char *type, const char *word)
{
    AUTO_FREE char *name = type ? lowered(type, strcspn(type, ";")) : NULL;
    return name && strstr(name, word);
}

/* The word after `label`, as in charset="utf-8", or NULL. */
static char *labelled(const char *bytes, size_t length, const char *label)
{
    AUTO_FREE char *text = lowered(bytes, length);
    const char *at = strstr(text, label);
    if (!at)
        return NULL;
    at += strlen(label);
    at += strspn(at, " \"'");
    size_t size = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    return size ? xstrndup(at, size) : NULL;
}

static char *declared(const char *type, const char *bytes, size_t length)
{
    if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
        return xstrdup("utf-16");
    char *name = type ? labelled(type, strlen(type), "charset=") : NULL;
    if (name || (type && !media_is(type, "html") && !media_is(type, "xml")))
        return name;
    name = labelled(bytes, MIN(length, SNIFFED),
                    text_starts(bytes, "<?xml") ? "encoding=" : "charset=");
    /* A declaration that could be read as ASCII is not in UTF-16, whatever it says. */
    if (name && text_starts(name, "utf-16"))
        xreplace(&name, NULL);
    return name;
}

/* Pages that name these use the larger set, as browsers know. */
static const char *superset(const char *name)
{
    static const char *const sets[][2] = {
        {"iso-8859-1", "windows-1252"},
        {"latin1", "windows-1252"},
        {"us-ascii", "windows-1252"},
        {"gb2312", "gb18030"},
        {"gbk", "gb18030"},
        {"shift_jis", "cp932"},
        {"x-sjis", "cp932"},
        {"euc-kr", "cp949"},
        {"ks_c_5601-1987", "cp949"},
    };
    for (size_t i = 0; i < COUNT(sets); i++)
        if (text_same(name, sets[i][0]))
            return sets[i][1];
    return name;
}

static bool convert(struct buf *out, const char *charset, const char *bytes, size_t length)
{
    iconv_t converter = iconv_open("UTF-8", superset(charset));
    if ((intptr_t)converter == -1)
        return false;
    for (char *in = (char *)bytes; length;) {
        char chunk[1 << 14], *end = chunk;
        size_t room = sizeof chunk;
        bool bad = iconv(converter, &in, &length, &end, &room) == (size_t)-1 && errno != E2BIG;
        text_adopt(out, chunk, (size_t)(end - chunk));
        if (bad && length) {
            buf_put(out, TEXT_UNKNOWN);
            in++;
            length--;
        }
    }
    iconv_close(converter);
    return true;
}

static bool is_binary(const char *type, const char *bytes, size_t length)
{
    return memchr(bytes, 0, MIN(length, SNIFFED)) || media_is(type, "pdf") ||
           media_is(type, "audio/") || media_is(type, "video/") ||
           (media_is(type, "image/") && !media_is(type, "xml"));
}

bool media_text(struct buf *out, const char *type, const char *bytes, size_t length)
{
    size_t mark = text_mark_length(bytes);
    AUTO_FREE char *charset = mark ? xstrdup("utf-8") : declared(type, bytes, length);
    if (!(charset && text_starts(charset, "utf-16")) && is_binary(type, bytes, length))
        return false;
    /* A body that was cut short may end inside a character. */
    size_t valid = text_valid(bytes, length);
    bool fits = valid == length || (length - valid < LONGEST_CHARACTER && length > SNIFFED);
    const char *from = charset ? charset : fits ? "utf-8" : "windows-1252";
    if (text_same(from, "utf-8") || !convert(out, from, bytes, length))
        text_adopt(out, bytes + mark, length - mark);
    return true;
}
