#include "capabilities/adapters/html.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/entity.h"
#include "core/base/text.h"
#include "core/net/url.h"

#define SPACE " \t\r\n\f"

enum { LONGEST_NAME = 16, LONGEST_ENTITY = 32, DEEPEST_LIST = 6, LONGEST_LINK = 2048 };
/* Links repeat the page's address, so their cost can far outgrow their markup. */
enum { MOST_LINKS = 10000 };

struct stretch {
    const char *start;
    size_t length;
};

struct tag {
    char name[LONGEST_NAME + 3]; /* in lower case between spaces, for looking up in lists */
    bool closing, self_closing, hidden;
    struct stretch href, alt;
};

struct reader {
    struct readable out;
    const char *base;
    /* Owed before the next word, so that an empty element leaves nothing. */
    int breaks;
    const char *gap;
    struct buf marker;
    char *link;
    bool link_begun;
    bool verbatim;
    int links, lists;
    long numbers[DEEPEST_LIST]; /* the next in each list; 0 for bullets */
    char hiding[LONGEST_NAME + 3];
    size_t hiding_depth;
};

static void decode(struct buf *out, const char *at, size_t length)
{
    for (const char *end = at + length, *mark; at < end; at = mark) {
        mark = memchr(at, '&', (size_t)(end - at));
        buf_add(out, at, (size_t)((mark ? mark : end) - at));
        if (!mark)
            return;
        size_t size = 1;
        while (size < LONGEST_ENTITY && (isalnum((unsigned char)mark[size]) || mark[size] == '#'))
            size++;
        bool whole = size > 1 && mark + size < end && mark[size] == ';';
        if (whole)
            entity_decode(out, mark, size + 1);
        else
            buf_char(out, '&');
        mark += whole ? size + 1 : 1;
    }
}

static void owe_breaks(struct reader *reader, int breaks)
{
    reader->breaks = MAX(reader->breaks, breaks);
}

static void add_word(struct reader *reader, const char *word, size_t length)
{
    struct buf *text = &reader->out.text;
    if (text->length && reader->breaks)
        buf_add(text, "\n\n", (size_t)reader->breaks);
    else if (text->length && reader->gap)
        buf_put(text, reader->gap);
    buf_put(text, buf_text(&reader->marker));
    buf_cut(&reader->marker, 0);
    if (reader->link && !reader->link_begun)
        buf_char(text, '[');
    reader->link_begun = reader->link;
    buf_add(text, word, length);
    reader->breaks = 0;
    reader->gap = NULL;
}

static void add_text(struct reader *reader, struct stretch span)
{
    if (reader->hiding_depth || !span.length)
        return;
    AUTO_BUF struct buf plain = {0};
    decode(&plain, span.start, span.length);
    if (reader->verbatim) {
        add_word(reader, buf_text(&plain), plain.length);
        return;
    }
    for (const char *at = buf_text(&plain); *at;) {
        size_t spaces = strspn(at, SPACE), length = strcspn(at + spaces, SPACE);
        reader->gap = spaces && !reader->gap ? " " : reader->gap;
        if (length)
            add_word(reader, at + spaces, length);
        at += spaces + length;
    }
}

static const char *read_attribute(const char *at, struct tag *tag)
{
    struct stretch name = {at, 1 + strcspn(at + 1, SPACE "=/>")}, value = {"", 0};
    at += name.length + strspn(at + name.length, SPACE);
    if (*at == '=') {
        at += 1 + strspn(at + 1, SPACE);
        bool quoted = *at == '"' || *at == '\'';
        value = (struct stretch){at + quoted,
                                 strcspn(at + quoted, quoted ? (char[]){*at, '\0'} : SPACE ">")};
        at = value.start + value.length;
        at += quoted && *at;
    }
    if (name.length == 4 && !strncasecmp(name.start, "href", 4))
        tag->href = value;
    else if (name.length == 3 && !strncasecmp(name.start, "alt", 3))
        tag->alt = value;
    else if (name.length == 6 && !strncasecmp(name.start, "hidden", 6))
        tag->hidden = strncmp(value.start, "until-found", 11) != 0;
    return at;
}

static const char *read_tag(const char *at, struct tag *tag)
{
    *tag = (struct tag){" ", at[1] == '/'};
    at += 1 + tag->closing;
    size_t length = strcspn(at, SPACE "/>"), kept = MIN(length, LONGEST_NAME);
    for (size_t i = 0; i < kept; i++)
        tag->name[1 + i] = (char)tolower((unsigned char)at[i]);
    tag->name[1 + kept] = ' ';
    for (at += length; *(at += strspn(at, SPACE "/")) && *at != '>';)
        at = read_attribute(at, tag);
    tag->self_closing = at[-1] == '/';
    return at + (*at == '>');
}

static bool is(const struct tag *tag, const char *names)
{
    return strstr(names, tag->name);
}

/* Where an element that holds no markup ends. */
static const char *raw_end(const char *at, const struct tag *tag)
{
    size_t length = strlen(tag->name) - 2;
    for (; *(at += strcspn(at, "<")); at++)
        if (at[1] == '/' && !strncasecmp(at + 2, tag->name + 1, length))
            break;
    return at;
}

static void set_title(struct reader *reader, struct stretch span)
{
    if (reader->out.title.length || reader->hiding_depth)
        return;
    struct reader inner = {0};
    add_text(&inner, span);
    buf_free(&reader->out.title);
    reader->out.title = inner.out.text;
    buf_free(&inner.marker);
}

/* Only an element that must be closed can be hidden, or the rest of the page might go with it. */
static bool hides(struct reader *reader, const struct tag *tag)
{
    if (reader->hiding_depth) {
        if (is(tag, reader->hiding) && !tag->self_closing)
            reader->hiding_depth += tag->closing ? (size_t)-1 : 1;
        return true;
    }
    if (tag->closing || tag->self_closing ||
        !(is(tag, " svg template select ") ||
          (tag->hidden && is(tag, " div span section ul ol form nav a button "))))
        return false;
    memcpy(reader->hiding, tag->name, sizeof reader->hiding);
    reader->hiding_depth = 1;
    return true;
}

static void mark_link(struct reader *reader, const struct tag *tag)
{
    if (reader->link_begun)
        buf_format(&reader->out.text, "](%s)", reader->link);
    xreplace(&reader->link, NULL);
    reader->link_begun = false;
    if (!reader->base || !tag->href.length || *tag->href.start == '#' ||
        ++reader->links > MOST_LINKS)
        return;
    AUTO_BUF struct buf href = {0};
    decode(&href, tag->href.start, tag->href.length);
    AUTO_FREE char *url = url_resolve(reader->base, href.data);
    if (text_starts(url, "http") && strlen(url) <= LONGEST_LINK)
        xreplace(&reader->link, url);
}

static void mark_list(struct reader *reader, const struct tag *tag)
{
    if (!is(tag, " li ")) {
        reader->lists = MAX(reader->lists + (tag->closing ? -1 : 1), 0);
        if (!tag->closing && reader->lists <= DEEPEST_LIST)
            reader->numbers[reader->lists - 1] = is(tag, " ol ");
        owe_breaks(reader, reader->lists > !tag->closing ? 1 : 2);
        return;
    }
    int level = CLAMP(reader->lists, 1, DEEPEST_LIST) - 1;
    owe_breaks(reader, 1);
    buf_cut(&reader->marker, 0);
    if (!tag->closing && reader->numbers[level])
        buf_format(&reader->marker, "%*s%ld. ", 2 * level, "", reader->numbers[level]++);
    else if (!tag->closing)
        buf_format(&reader->marker, "%*s- ", 2 * level, "");
}

static void mark_verbatim(struct reader *reader, bool closing)
{
    const struct buf *text = &reader->out.text;
    if (closing == !reader->verbatim)
        return;
    reader->verbatim = !closing;
    reader->breaks = !closing ? 2 : buf_text(text)[text->length - 1] != '\n';
    add_word(reader, "```", 3);
    reader->breaks = closing ? 2 : 1;
}

static void add_alt(struct reader *reader, struct stretch alt)
{
    static const struct stretch space = {" ", 1};
    if (!alt.length)
        return;
    add_text(reader, space);
    add_text(reader, alt);
    add_text(reader, space);
}

static void mark(struct reader *reader, const struct tag *tag)
{
    if (is(tag, " a ")) {
        mark_link(reader, tag);
    } else if (is(tag, " ul ol li ")) {
        mark_list(reader, tag);
    } else if (is(tag, " pre ")) {
        mark_verbatim(reader, tag->closing);
    } else if (is(tag, " h1 h2 h3 h4 h5 h6 ")) {
        owe_breaks(reader, 2);
        buf_cut(&reader->marker, 0);
        if (!tag->closing)
            buf_format(&reader->marker, "%.*s ", tag->name[2] - '0', "######");
    } else if (is(tag, " td th ")) {
        reader->gap = " | ";
    } else if (is(tag, " img ")) {
        add_alt(reader, tag->alt);
    } else if (is(tag, " p table blockquote hr dl figure section article main header footer ")) {
        owe_breaks(reader, reader->lists ? 1 : 2);
    } else if (is(tag,
                  " br div tr dt dd nav aside form caption figcaption summary details address ")) {
        owe_breaks(reader, 1);
    }
}

static const char *read_element(struct reader *reader, const char *at)
{
    struct tag tag;
    at = read_tag(at, &tag);
    bool raw =
        !tag.closing && !tag.self_closing && is(&tag, " script style title textarea iframe ");
    const char *end = raw ? raw_end(at, &tag) : at;
    if (raw && is(&tag, " title "))
        set_title(reader, (struct stretch){at, (size_t)(end - at)});
    if (!hides(reader, &tag))
        mark(reader, &tag);
    return end + (is(&tag, " pre ") && !tag.closing && *end == '\n');
}

static const char *skip_comment(const char *at)
{
    const char *closer = text_starts(at, "<!--") ? "-->" : ">";
    const char *end = strstr(at + 2, closer);
    return end ? end + strlen(closer) : at + strlen(at);
}

struct readable html_read(const char *html, const char *base)
{
    struct reader reader = {.base = base && strlen(base) < LONGEST_LINK ? base : NULL};
    for (const char *at = html; *at;) {
        if (*at == '<' && isalpha((unsigned char)at[1 + (at[1] == '/')])) {
            at = read_element(&reader, at);
        } else if (*at == '<' && (at[1] == '!' || at[1] == '?')) {
            at = skip_comment(at);
        } else {
            struct stretch text = {at, 1 + strcspn(at + 1, "<")};
            add_text(&reader, text);
            at += text.length;
        }
    }
    mark_link(&reader, &(struct tag){0});
    buf_free(&reader.marker);
    return reader.out;
}
