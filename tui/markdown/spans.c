#include "tui/markdown/spans.h"

#include <md4c.h>

#include "core/base/entity.h"
#include "core/base/library.h"

/* md4c is given the lines as one, between these, so that it can only see a paragraph. */
#define BEFORE ", "
#define AFTER " ,"
/* Markers that chat means as text are hidden from it, as bytes that UTF-8 never has. */
#define MASKED "*_~<"
enum { FIRST_MASK = 0xf8, BAD_BYTE = 0xff, MARGIN = sizeof BEFORE - 1 };

struct reader {
    struct flow *flow;
    enum style style;
    const char *source;
    const struct range *line, *last_line;
    bool in_cell;
    size_t start; /* in the source, of what follows BEFORE in the copy */
    struct buf copy;
    int depth, emphasis, strong, struck, code, links;
    size_t link_start;
    size_t address_end; /* of the bare address being read */
    struct spans_result result;
};

static bool is_alnum(char c)
{
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* The length of the address that starts here, less the punctuation that follows it, or 0. */
static size_t address_length(const char *text, size_t length)
{
    if (*text != 'h' || length < strlen("https://") ||
        !(text_starts(text, "http://") || text_starts(text, "https://")))
        return 0;
    size_t end = 0;
    while (end < length && (unsigned char)text[end] > ' ' && (unsigned char)text[end] < 0x7f &&
           !is_among(text[end], "<>\"`]"))
        end++;
    while (is_among(text[end - 1], ".,:;!?*_~'") ||
           (text[end - 1] == ')' && !memchr(text, '(', end)))
        end--;
    return end;
}

/* The length of a name such as __init__ that starts here, or 0. */
static size_t special_name_length(const char *text)
{
    if (*text != '_' || text[1] != '_' || text[-1] == '_')
        return 0;
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    return length > 4 && text[length - 1] == '_' && text[length - 2] == '_' ? length : 0;
}

static bool is_literal(const char *text)
{
    if (*text == '*')
        return is_alnum(text[-1]) && is_alnum(text[1]);
    return *text == '<' || (*text == '~' && text[-1] != '~' && text[1] != '~');
}

/* CommonMark would not close **文。** before a letter, and CJK text has no spaces to help it. */
static bool is_wide_punctuation_by_star(const char *text)
{
    return (text_starts(text, "\xe3\x80") || text_starts(text, "\xef\xbc")) &&
           (text[-1] == '*' || text[3] == '*');
}

static void mask(char *text, size_t length)
{
    for (size_t at = 0, name_end = 0; at < length; at++) {
        if (at >= name_end)
            name_end =
                at + MAX(address_length(text + at, length - at), special_name_length(text + at));
        if ((unsigned char)text[at] >= FIRST_MASK || text[at] == '\r' || !text[at])
            text[at] = (char)BAD_BYTE;
        else if ((text + at)[-1] != '\\' &&
                 (is_literal(text + at) || (at < name_end && text[at] == '_')))
            text[at] = (char)(FIRST_MASK + (strchr(MASKED, text[at]) - MASKED));
        else if (is_wide_punctuation_by_star(text + at))
            text[at] = '\xe4';
    }
}

static enum style style_at(const struct reader *reader, size_t at)
{
    unsigned style = reader->style;
    if (reader->code || reader->links || reader->struck || at < reader->address_end) {
        style &= ~(unsigned)STYLE_ROLE_MASK;
        if (reader->struck)
            style |= STYLE_MUTED;
        else
            style |= reader->code ? STYLE_LITERAL : STYLE_LINK;
    }
    return style | (reader->emphasis ? STYLE_ITALIC : 0) | (reader->strong ? STYLE_BOLD : 0);
}

static bool may_open(const char *text)
{
    if (*text == '_' && is_alnum(text[-1]))
        return false;
    return *text == '`' || *text == '[' || (is_among(*text, "*_~") && text[1] != ' ');
}

static bool ends_word(const char *text)
{
    bool between_wide = (text[0] & 0xf0) == 0xe0 && (text[-1] & 0xc0) == 0x80 && text[3] != '*';
    return between_wide || (text[0] == ' ' && text[-1] != ' ');
}

static const char *copy_at(const struct reader *reader, size_t at)
{
    return reader->copy.data + MARGIN + (at - reader->start);
}

/* Adds text within one line, in parts that each have one style. */
static void add_range(struct reader *reader, struct range range)
{
    size_t added = range.start, stop = 0, sure = 0;
    for (size_t at = range.start; at <= range.end; at++) {
        bool inside = at < range.end;
        size_t address = inside && at >= reader->address_end && !reader->code
                             ? address_length(reader->source + at, range.end - at)
                             : 0;
        bool escape = reader->in_cell && at + 1 < range.end && reader->source[at] == '\\' &&
                      reader->source[at + 1] == '|';
        /* A tab is the one character that changes its length on the way. */
        if (!inside || address || escape || at == reader->address_end ||
            (at > added && reader->source[at - 1] == '\t')) {
            size_t base = flow_length(reader->flow);
            flow_copy(reader->flow, style_at(reader, added), reader->source,
                      (struct range){added, at});
            if (stop)
                reader->result.last = (struct spans_stop){stop, base + stop - added};
            if (sure)
                reader->result.sure = (struct spans_stop){sure, base + sure - added};
            stop = sure = 0;
            added = at + escape;
            reader->address_end = address ? at + address : reader->address_end;
        }
        if (inside && !reader->depth && at > reader->start && ends_word(copy_at(reader, at))) {
            stop = at;
            sure = reader->result.open ? sure : at;
        }
        reader->result.open |= inside && !reader->code && may_open(copy_at(reader, at));
    }
}

static int on_text(MD_TEXTTYPE type, const char *text, MD_SIZE size, void *data)
{
    struct reader *reader = data;
    if (type == MD_TEXT_ENTITY) {
        AUTO_BUF struct buf decoded = {0};
        entity_decode(&decoded, text, size);
        flow_add(reader->flow, style_at(reader, SIZE_MAX), decoded.data, decoded.length);
        return 0;
    }
    size_t from = (size_t)(text - reader->copy.data);
    size_t start = reader->start + MAX(from, (size_t)MARGIN) - MARGIN;
    size_t end = reader->start + MAX(from + size, (size_t)MARGIN) - MARGIN;
    for (;; reader->line++) {
        struct range part = {MAX(start, reader->line->start), MIN(end, reader->line->end)};
        if (part.start < part.end)
            add_range(reader, part);
        if (end <= reader->line->end || reader->line == reader->last_line)
            return 0;
        flow_put(reader->flow, reader->style, "\n");
        reader->flow->column = 0;
    }
}

static void add_attribute(struct buf *out, const MD_ATTRIBUTE *attribute)
{
    for (size_t part = 0, at = 0; at < attribute->size; part++) {
        size_t end = attribute->substr_offsets[part + 1];
        if (attribute->substr_types[part] == MD_TEXT_ENTITY) {
            entity_decode(out, attribute->text + at, end - at);
            at = end;
        }
        for (; at < end; at++) {
            size_t masked = (size_t)(unsigned char)attribute->text[at] - FIRST_MASK;
            buf_add(out, masked < strlen(MASKED) ? &MASKED[masked] : attribute->text + at, 1);
        }
    }
}

static void add_address(struct reader *reader, const MD_ATTRIBUTE *address,
                        const MD_ATTRIBUTE *title)
{
    AUTO_BUF struct buf shown = {0};
    add_attribute(&shown, address);
    if (title->size) {
        buf_put(&shown, " \"");
        add_attribute(&shown, title);
        buf_put(&shown, "\"");
    }
    reader->result.open |= strchr(buf_text(&shown), '`') != NULL;
    const char *label = buf_text(&reader->flow->styled.text) + reader->link_start;
    if (!shown.length || text_same(label, shown.data))
        return;
    flow_put(reader->flow, STYLE_MUTED, *label ? " (" : "(");
    flow_put(reader->flow, STYLE_MUTED, shown.data);
    flow_put(reader->flow, STYLE_MUTED, ")");
}

/* No attribute strikes text out on every terminal, so its markers stay. */
static void count_span(struct reader *reader, MD_SPANTYPE type, int change)
{
    reader->depth += change;
    reader->emphasis += type == MD_SPAN_EM ? change : 0;
    reader->strong += type == MD_SPAN_STRONG ? change : 0;
    reader->code += type == MD_SPAN_CODE ? change : 0;
    reader->links += type == MD_SPAN_A || type == MD_SPAN_IMG ? change : 0;
    if (type == MD_SPAN_DEL) {
        reader->struck += change;
        flow_put(reader->flow, STYLE_MUTED, "~~");
    }
}

static int on_enter(MD_SPANTYPE type, void *detail, void *data)
{
    struct reader *reader = data;
    if (type == MD_SPAN_IMG)
        flow_put(reader->flow, STYLE_MUTED, "image: ");
    if (!reader->links)
        reader->link_start = flow_length(reader->flow);
    count_span(reader, type, 1);
    return 0;
}

static int on_leave(MD_SPANTYPE type, void *detail, void *data)
{
    const MD_SPAN_A_DETAIL *link = detail;
    const MD_SPAN_IMG_DETAIL *image = detail;
    if (type == MD_SPAN_A)
        add_address(data, &link->href, &link->title);
    else if (type == MD_SPAN_IMG)
        add_address(data, &image->src, &image->title);
    count_span(data, type, -1);
    return 0;
}

static int on_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    return 0;
}

/* Loaded for the first reply, so that no start pays for it. */
static bool parse(const struct buf *text, const MD_PARSER *parser, void *context)
{
    static __typeof__(md_parse) *loaded;
    struct error err;
    if (!loaded && !library_bind(LIBRARY_FILE("md4c", 0), "md_parse", &loaded, &err))
        die("%s", err.text);
    return loaded(text->data, (MD_SIZE)text->length, parser, context) == 0;
}

struct spans_result spans_read(struct flow *flow, enum style style, const char *source,
                               const struct range *lines, size_t count, bool in_cell)
{
    static const MD_PARSER parser = {
        .flags = MD_FLAG_NOHTML | MD_FLAG_STRIKETHROUGH,
        .enter_block = on_block,
        .leave_block = on_block,
        .enter_span = on_enter,
        .leave_span = on_leave,
        .text = on_text,
    };
    struct reader reader = {flow, style, source, lines, lines + count - 1, in_cell, lines->start};
    /* Spaces stand for what lies between the lines, so that offsets carry over. */
    buf_put(&reader.copy, BEFORE);
    for (size_t i = 0; i < count; i++) {
        for (size_t gap = i ? lines[i].start - lines[i - 1].end : 0; gap; gap--)
            buf_char(&reader.copy, ' ');
        buf_add(&reader.copy, source + lines[i].start, lines[i].end - lines[i].start);
    }
    size_t length = reader.copy.length - MARGIN;
    buf_put(&reader.copy, AFTER);
    mask(reader.copy.data + MARGIN, length);
    if (!strpbrk(reader.copy.data, "*_~`[&\\"))
        on_text(MD_TEXT_NORMAL, reader.copy.data, (MD_SIZE)reader.copy.length, &reader);
    else if (!parse(&reader.copy, &parser, &reader))
        die("out of memory");
    buf_free(&reader.copy);
    return reader.result;
}
