#include <limits.h>
#include <yaml.h>

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/formats/yaml.h"

/* libyaml's marks count characters, not bytes. */
static const char *advance(const char *at, const char *end, size_t from, size_t to)
{
    for (int32_t c; from < to && at < end; from++)
        at += text_decode(at, (size_t)(end - at), &c);
    return at;
}

/* YAML has more line ends than most text. */
static char *rest_of_line(const char *at)
{
    static const char *const ends[] = {"\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    char *text = xstrndup(at, strcspn(at, "\r\n"));
    for (size_t i = 0; i < COUNT(ends); i++) {
        char *end = strstr(text, ends[i]);
        if (end)
            *end = '\0';
    }
    return text;
}

/* libyaml skips comments, so they are what lies between its tokens. */
cJSON *yaml_comments(const char *bytes, size_t length)
{
    yaml_parser_t parser;
    yaml_token_t token;
    if (!yaml_parser_initialize(&parser))
        die("out of memory");
    size_t mark = text_mark_length(bytes), line = 1;
    const char *at = bytes + mark, *first = at, *counted = at, *end = bytes + length;
    yaml_parser_set_input_string(&parser, (const unsigned char *)at, length - mark);
    cJSON *comments = json_array();
    /* Each token costs libyaml its depth. */
    for (size_t index = 0, count = 0; count <= YAML_ITEMS && parser.flow_level <= YAML_DEPTH &&
                                      yaml_parser_scan(&parser, &token) && token.type;) {
        const char *start = advance(at, end, index, token.start_mark.index), *limit = start;
        /* The token of a block of text takes in the comment on its first line. */
        if (token.type == YAML_SCALAR_TOKEN && start < end && strchr("|>", *start))
            limit = start + strcspn(start, "\n");
        for (; count <= YAML_ITEMS && at < limit && (at = memchr(at, '#', (size_t)(limit - at)));
             count++) {
            AUTO_FREE char *text = rest_of_line(at);
            const char *before = at;
            while (before > first && strchr(" \t", before[-1]))
                before--;
            for (; counted < at; counted++)
                line += *counted == '\n';
            cJSON *comment = json_push(comments, json_object());
            json_set_text(comment, "text", text);
            json_set_number(comment, "line", (double)line);
            json_set_bool(comment, "trails", before > first && before[-1] != '\n');
            at += strlen(text);
        }
        index = MAX(index, token.start_mark.index);
        at = advance(start, end, index, token.end_mark.index);
        index = MAX(index, token.end_mark.index);
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
    return comments;
}

/* Where a line of the old text went. */
struct move {
    long from, to;
    bool found; /* or else `to` is the line of what held it */
};

struct moves {
    struct move *at;
    size_t count, room;
};

/* What tells one member of a mapping or a list from the others. A rule has two ways. */
static const char *identity(const cJSON *node, bool by_words)
{
    const char *key =
        by_words ? json_text(node, "text")
                 : json_text_or(node, "id", json_text_or(node, "name", json_text(node, "ask")));
    return node->string ? node->string : key ? key : cJSON_GetStringValue(node);
}

/* In the order of the old text. `twin` is the same value in the new one, or NULL. */
static void trace(struct moves *moves, const cJSON *old, const cJSON *twin, long holder)
{
    holder = twin ? yaml_line(twin) : holder;
    if (!moves->count || VEC_LAST(*moves).from < yaml_line(old))
        VEC_PUSH(*moves, (struct move){yaml_line(old), holder, twin});
    AUTO_INDEX struct index known = {0};
    VEC(const cJSON *) children = {0};
    JSON_EACH (child, old->child ? twin : NULL) {
        for (int way = 0; way < 2; way++)
            if (identity(child, way))
                index_add(&known, identity(child, way), children.count);
        VEC_PUSH(children, child);
    }
    bool in_step = cJSON_IsArray(old) && json_count(old) == children.count;
    size_t place = 0;
    JSON_EACH (child, old) {
        ssize_t at = -1;
        for (int way = 0; way < 2 && at < 0; way++)
            at = identity(child, way) ? index_find(&known, identity(child, way)) : -1;
        size_t chosen = at >= 0 ? (size_t)at : in_step ? place : SIZE_MAX;
        trace(moves, child, chosen < children.count ? children.at[chosen] : NULL, holder);
        place++;
    }
    VEC_FREE(children);
}

struct placed {
    long line;
    size_t order;
    bool trails;
    const char *text;
};

static int by_place(const void *a, const void *b)
{
    const struct placed *x = a, *y = b;
    return x->line != y->line ? (x->line > y->line) - (x->line < y->line)
                              : (x->order > y->order) - (x->order < y->order);
}

/* The writer folds no line, so a comment can stand above or after any line that starts a value. */
static void weave(struct buf *out, const char *text, const struct placed *next,
                  const struct placed *end)
{
    for (long line = 1; *text; line++) {
        int length = (int)strcspn(text, "\n");
        const char *trailing = NULL;
        for (; next < end && next->line == line; next++) {
            if (next->trails && !trailing)
                trailing = next->text;
            else
                buf_format(out, "%*s%s\n", (int)strspn(text, " "), "", next->text);
        }
        buf_format(out, "%.*s%s%s\n", length, text, trailing ? "  " : "", trailing ? trailing : "");
        text += length + !!text[length];
    }
    for (; next < end; next++)
        buf_format(out, "%s\n", next->text);
}

void yaml_carry_comments(struct buf *text, const struct buf *old)
{
    struct error err;
    AUTO_JSON cJSON *comments =
        strchr(buf_text(old), '#') ? yaml_comments(old->data, old->length) : NULL;
    if (!json_first(comments))
        return;
    AUTO_JSON cJSON *before = yaml_read(old->data, old->length, &err);
    AUTO_JSON cJSON *after = yaml_read(buf_text(text), text->length, &err);
    if (json_count(before) != 1 || json_count(after) != 1 ||
        !text_same(json_text(before->child, "type"), json_text(after->child, "type")))
        return;
    struct moves moves = {0};
    trace(&moves, before->child, after->child, 1);
    AUTO_FREE struct placed *placed = xcalloc(json_count(comments), sizeof *placed);
    size_t count = 0, at = 0;
    JSON_EACH (comment, comments) {
        long line = json_long(comment, "line", 0);
        bool trails = json_true(comment, "trails");
        while (at < moves.count && moves.at[at].from <= line)
            at++;
        size_t own = at - (trails && at);
        struct move move = own < moves.count ? moves.at[own] : (struct move){.to = LONG_MAX};
        placed[count] =
            (struct placed){move.to, count, trails && move.found, json_text(comment, "text")};
        count++;
    }
    VEC_FREE(moves);
    qsort(placed, count, sizeof *placed, by_place);
    AUTO_FREE char *plain = buf_take(text);
    weave(text, plain, placed, placed + count);
}
