#include "core/tools/template.h"

#include <stdio.h>

#include "core/base/text.h"

#define INITIALS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define LETTERS INITIALS "0123456789-"

struct slot {
    const char *start, *end;
    bool escaped;
    char name[129];
};

static bool read_slot(enum template_syntax syntax, const char *brace, struct slot *slot)
{
    bool doubled = brace[1] == '{';
    const char *name = doubled ? brace + 2 + strspn(brace + 2, " ") : brace + 1;
    size_t length = strspn(name, LETTERS);
    while (syntax == TEMPLATE_PATHS && name[length] == '.' && strspn(name + length + 1, LETTERS))
        length += 1 + strspn(name + length + 1, LETTERS);
    const char *close = name + length + (doubled ? strspn(name + length, " ") : 0);
    if (!strspn(name, INITIALS) || length >= sizeof slot->name ||
        !text_starts(close, doubled ? "}}" : "}"))
        return false;
    *slot = (struct slot){brace, close + 1 + doubled};
    snprintf(slot->name, sizeof slot->name, "%.*s", (int)length, name);
    return true;
}

static bool next_slot(enum template_syntax syntax, const char *text, struct slot *slot)
{
    for (const char *brace = text; (brace = strchr(brace, '{')); brace++) {
        if (read_slot(syntax, brace, slot)) {
            slot->escaped = brace > text && brace[-1] == '\\';
            return true;
        }
    }
    return false;
}

void template_names(enum template_syntax syntax, const cJSON *tree, cJSON *names)
{
    struct slot slot;
    for (const char *at = cJSON_GetStringValue(tree); at && next_slot(syntax, at, &slot);
         at = slot.end)
        if (!slot.escaped)
            json_set_bool(names, slot.name, true);
    JSON_EACH (child, tree)
        template_names(syntax, child, names);
}

const char *template_first(enum template_syntax syntax, const char *text)
{
    for (struct slot slot; next_slot(syntax, text, &slot); text = slot.end)
        if (!slot.escaped)
            return slot.start;
    return NULL;
}

const cJSON *template_follow(const cJSON *values, const char *name)
{
    if (json_get(values, name))
        return json_get(values, name);
    for (const char *at = name;; at++) {
        AUTO_FREE char *step = xstrndup(at, strcspn(at, "."));
        bool numbered =
            cJSON_IsArray(values) && strlen(step) < 9 && !step[strspn(step, "0123456789")];
        values = numbered ? cJSON_GetArrayItem(values, (int)strtol(step, NULL, 10))
                          : json_get(values, step);
        if (!values || !*(at += strlen(step)))
            return values;
    }
}

char *template_text(const cJSON *value)
{
    return cJSON_IsString(value) ? xstrdup(value->valuestring) : json_print(value);
}

const cJSON *template_whole(enum template_syntax syntax, const char *text, const cJSON *values)
{
    struct slot slot;
    return *text == '{' && read_slot(syntax, text, &slot) && !*slot.end
               ? json_get(values, slot.name)
               : NULL;
}

char *template_fill(enum template_syntax syntax, const char *text, const cJSON *values,
                    template_escape *escape, struct error *err)
{
    AUTO_BUF struct buf out = {0};
    for (struct slot slot; next_slot(syntax, text, &slot); text = slot.end) {
        buf_add(&out, text, (size_t)(slot.start - text) - slot.escaped);
        if (slot.escaped) {
            buf_add(&out, slot.start, (size_t)(slot.end - slot.start));
            continue;
        }
        if (!json_get(values, slot.name)) {
            error_set(err, "\"%s\" is missing", slot.name);
            return NULL;
        }
        AUTO_FREE char *value = template_text(json_get(values, slot.name));
        escape(&out, value);
    }
    buf_put(&out, text);
    return buf_take(&out);
}

cJSON *template_fill_tree(enum template_syntax syntax, const cJSON *tree, const cJSON *values)
{
    if (cJSON_IsString(tree)) {
        const cJSON *whole = template_whole(syntax, tree->valuestring, values);
        AUTO_FREE char *text =
            whole ? NULL : template_fill(syntax, tree->valuestring, values, buf_put, NULL);
        return text ? json_string(text) : json_copy(whole);
    }
    if (!json_first(tree))
        return json_copy(tree);
    cJSON *filled = cJSON_IsArray(tree) ? json_array() : json_object();
    JSON_EACH (child, tree) {
        cJSON *part = template_fill_tree(syntax, child, values);
        if (cJSON_IsArray(tree))
            json_push(filled, part);
        else
            json_set(filled, child->string, part);
    }
    return filled;
}
