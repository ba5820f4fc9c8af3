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
    const char *const parts[] = {json_text_or(rule, "text", ""), json_text(rule, "why")};
    size_t start = out->length;
    buf_put(out, label ? label : "");
    buf_put(out, label ? ": " : "");
    for (size_t i = 0; i < COUNT(parts) && (!i || !text_blank(parts[i])); i++) {
        buf_put(out, i ? joint : "");
        buf_put(out, parts[i]);
        if (out->length > start && out->data[out->length - 1] == '\n')
            buf_cut(out, out->length - 1);
    }
    const char *first_end = strchr(buf_text(out) + start, '\n');
    if (!first_end)
        return;
    const char *second = first_end + 1;
    AUTO_FREE char *later = xstrdup(second);
    buf_cut(out, (size_t)(second - out->data));
    for (const char *line = later, *next; *line; line = next) {
        next = layout_next_line(line);
        for (size_t left = layout_blank_line(line) ? 0 : hang; left; left--)
            buf_char(out, ' ');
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
