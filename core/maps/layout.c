#include "core/maps/layout.h"

#include "core/base/text.h"

bool layout_is_prose(const cJSON *rule)
{
    return json_true(json_get(rule, "layout"), "prose");
}

const char *layout_mark(const cJSON *rule)
{
    return json_text_or(json_get(rule, "layout"), "mark", layout_is_prose(rule) ? "" : "- ");
}

long layout_gap(const cJSON *previous, const cJSON *rule)
{
    bool apart = layout_is_prose(previous) || layout_is_prose(rule);
    return previous ? json_long(json_get(rule, "layout"), "gap", apart) : 0;
}

const char *layout_next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

bool layout_blank_line(const char *line)
{
    return strchr("\n", line[strspn(line, " \t")]);
}

void layout_put_words(struct buf *out, const cJSON *rule, const char *label, const char *joint,
                      size_t hang)
{
    AUTO_BUF struct buf words = {0};
    const char *const parts[] = {json_text_or(rule, "text", ""), json_text(rule, "why")};
    if (label)
        buf_format(&words, "%s: ", label);
    for (size_t i = 0; i < COUNT(parts) && (!i || !text_blank(parts[i])); i++) {
        buf_format(&words, "%s%s", i ? joint : "", parts[i]);
        if (words.length && words.data[words.length - 1] == '\n')
            buf_cut(&words, words.length - 1);
    }
    for (const char *line = buf_text(&words), *next; *line; line = next) {
        next = layout_next_line(line);
        if (line != words.data && !layout_blank_line(line))
            buf_format(out, "%*s", (int)hang, "");
        buf_add(out, line, (size_t)(next - line));
    }
}

void layout_put(struct buf *out, const cJSON *rule, const char *label)
{
    const cJSON *layout = json_get(rule, "layout");
    long hang = json_long(layout, "hang", (long)text_characters(layout_mark(rule)));
    buf_put(out, layout_mark(rule));
    layout_put_words(out, rule, label, json_text_or(layout, "joint", "\nWhy: "), (size_t)hang);
}

char *layout_unhung(const char *start, const char *end, size_t hang)
{
    struct buf text = {0};
    for (const char *line = start, *next; line < end; line = next) {
        next = MIN(layout_next_line(line), end);
        if (line != start && !layout_blank_line(line))
            line += MIN(strspn(line, " "), hang);
        buf_add(&text, line, (size_t)(next - line));
    }
    return buf_take(&text);
}
