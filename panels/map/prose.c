#include "panels/map/prose.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/maps/layout.h"

/* More than any card or row shows. */
enum { SHOWN_BYTES = 2000 };

static const char *text_of(const cJSON *rule)
{
    return json_text_or(rule, "text", "");
}

/* Such as "---" or "* * *". */
static bool is_ruled(const char *line, const char *marks)
{
    size_t length = strcspn(line, "\n");
    return length >= 3 && strspn(line, marks) == length;
}

enum prose_form prose_form(const cJSON *rule)
{
    const char *text = text_of(rule), *second = layout_next_line(text);
    if (!layout_is_prose(rule))
        return PROSE_WORDS;
    if (text_starts(text, "```") || text_starts(text, "~~~"))
        return PROSE_CODE;
    if (!*second && is_ruled(text, "-*_ "))
        return PROSE_DIVIDER;
    if ((*text == '#' && text[strspn(text, "#")] == ' ') ||
        (is_ruled(second, "=-") && !*layout_next_line(second)))
        return PROSE_HEADING;
    return *text == '|' && is_ruled(second, "|-: ") ? PROSE_TABLE : PROSE_WORDS;
}

/* The file's own line ends and alignment would break the wrapping here. */
static char *joined(const char *text, enum prose_form form)
{
    struct buf out = {0};
    for (const char *line = text; *line; line = layout_next_line(line)) {
        bool fence = form == PROSE_CODE && (line == text || is_ruled(line, "`~"));
        if (fence || (form != PROSE_WORDS && form != PROSE_CODE && is_ruled(line, "|-=: ")))
            continue;
        for (size_t length; *(line += strspn(line, " \t")) && *line != '\n'; line += length) {
            buf_put(&out, out.length ? " " : "");
            buf_add(&out, line, length = strcspn(line, " \t\n"));
        }
    }
    return buf_take(&out);
}

char *prose_words(const cJSON *rule)
{
    const char *text = text_of(rule);
    if (!json_get(rule, "layout"))
        return xstrdup(text);
    enum prose_form form = prose_form(rule);
    text += form == PROSE_HEADING ? strspn(text, "# ") : 0;
    AUTO_FREE char *start = xstrndup(text, text_fit(text, SHOWN_BYTES));
    AUTO_FREE char *line = joined(start, form);
    struct buf words = {0};
    text = line;
    /* Code and globs keep their stars. */
    for (const char *open, *close;
         form != PROSE_CODE && (open = strstr(text, "**")) && isalpha((unsigned char)open[2]) &&
         !memchr(text, '`', (size_t)(open - text)) && (close = strstr(open + 2, "**"));
         text = close + 2)
        buf_format(&words, "%.*s%.*s", (int)(open - text), text, (int)(close - open - 2), open + 2);
    buf_put(&words, text);
    return buf_take(&words);
}

/* What a block is, before the little of it that fits. */
static void put_caption(struct pen *pen, const char *text, enum prose_form form)
{
    size_t lines = 0;
    for (const char *line = text; *line; line = layout_next_line(line))
        lines++;
    lines -= MIN(lines, 2); /* the fences, or the head and its rule */
    const char *language = text + strspn(text, "`~ ");
    int length = form == PROSE_CODE ? (int)strcspn(language, " \n") : 0;
    if (form == PROSE_TABLE)
        pen_format(pen, STYLE_CONTEXT, "table · %zu row%s  ", lines, plural(lines));
    else
        pen_format(pen, STYLE_CONTEXT, "%.*s%s · %zu line%s  ", length, language,
                   length ? "" : "code", lines, plural(lines));
}

void prose_put(struct pen *pen, const struct map_model *model, size_t at, bool selected)
{
    const struct rule_facts *facts = &model->facts[at];
    const char *text = text_of(facts->drafted);
    enum prose_form form = prose_form(facts->drafted);
    AUTO_STYLED struct styled signs = {0};
    model_put_signs(&signs, facts);
    styled_put(&signs, STYLE_TEXT, signs.text.length ? " " : "");
    styled_put(&signs, STYLE_WARNING, facts->off ? "off " : "");
    styled_put(&signs, STYLE_ACCENT, json_true(facts->drafted, "locked") ? "locked " : "");
    pen_styled(pen, &signs);

    bool block = form == PROSE_CODE || form == PROSE_TABLE;
    if (block)
        put_caption(pen, text, form);
    AUTO_FREE char *words = form == PROSE_DIVIDER ? xstrdup("") : prose_words(facts->drafted);
    pen_put(pen,
            selected                ? STYLE_SELECTED
            : model_by_agent(facts) ? STYLE_AGENT
            : facts->off || block   ? STYLE_MUTED
            : form == PROSE_HEADING ? STYLE_HEADING
                                    : STYLE_TEXT,
            words);
    /* Only the larger headings are ruled, so that the sections within them look smaller. */
    bool ruled = form == PROSE_DIVIDER || (form == PROSE_HEADING && strspn(text, "#") <= 2);
    int from = pen->x + !!*words;
    if (ruled && from < pen->end)
        canvas_fill(canvas_part(pen->canvas, (struct rect){from, pen->y, pen->end - from, 1}),
                    selected ? STYLE_FOCUS : STYLE_FRAME, form == PROSE_DIVIDER ? U'╌' : U'─');
}
