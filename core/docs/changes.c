#include "core/docs/changes.h"

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/diff.h"
#include "core/docs/path.h"
#include "core/formats/yaml.h"
#include "core/maps/rules.h"

static void compare(struct changes *changes, const cJSON *schema, const char *path,
                    const cJSON *before, const cJSON *after);

static void compare_at(struct changes *changes, const cJSON *schema, const char *path,
                       const char *step, const cJSON *before, const cJSON *after)
{
    AUTO_FREE char *inner = xformat("%s%s%s", path, *path ? "/" : "", step);
    compare(changes, schema, inner, before, after);
}

static const char *end_of(const struct diff_line *line)
{
    return line->text + line->length + (line->text[line->length] == '\n');
}

static void compare_lines(struct changes *changes, const char *path, const cJSON *before,
                          const cJSON *after)
{
    AUTO_DIFF struct diff diff = diff_lines(before->valuestring, after->valuestring);
    size_t offset = 0, first = changes->count;
    bool inside = false;
    VEC_EACH (line, diff.lines) {
        size_t length = (size_t)(end_of(line) - line->text);
        if (line->mark != ' ' && !inside)
            VEC_PUSH(*changes,
                     (struct change_item){CHANGED_LINES, xstrdup(path), before, after, offset});
        inside = line->mark != ' ';
        if (inside)
            buf_add(line->mark == '-' ? &VEC_LAST(*changes).old_lines
                                      : &VEC_LAST(*changes).new_lines,
                    line->text, length);
        offset += line->mark == '-' ? 0 : length;
    }
    /* With one stretch or none, the whole value goes back, and its last line end with it. */
    if (changes->count == first)
        VEC_PUSH(*changes, (struct change_item){CHANGED_VALUE, xstrdup(path), before, after});
    else if (changes->count == first + 1)
        VEC_LAST(*changes).index = SIZE_MAX;
}

/* Each item by its key, or else by its whole value. */
struct items {
    VEC(const cJSON *) at;
    cJSON *ids;
    struct index index;
};

static struct items items_of(const cJSON *array, const char *key)
{
    struct items items = {.ids = json_array()};
    JSON_EACH (item, array) {
        AUTO_FREE char *id = key ? xstrdup(json_text_or(item, key, "")) : json_print(item);
        index_add(&items.index, json_push(items.ids, json_string(id))->valuestring, items.at.count);
        VEC_PUSH(items.at, item);
    }
    return items;
}

static void items_free(struct items *items)
{
    VEC_FREE(items->at);
    cJSON_Delete(items->ids);
    index_free(&items->index);
}

static void compare_items(struct changes *changes, const cJSON *schema, const char *path,
                          const cJSON *before, const cJSON *after)
{
    const char *key = json_text(schema, "x-key");
    struct items old = items_of(before, key), new = items_of(after, key);
    size_t position = 0;
    JSON_EACH (id, old.ids) {
        if (index_find(&new.index, id->valuestring) < 0)
            VEC_PUSH(*changes, (struct change_item){CHANGED_ITEM, xstrdup(path),
                                                    old.at.at[position], NULL, position});
        position++;
    }
    ssize_t last = -1;
    bool reordered = false;
    position = 0;
    JSON_EACH (id, new.ids) {
        ssize_t was = index_find(&old.index, id->valuestring);
        if (was < 0)
            VEC_PUSH(*changes, (struct change_item){CHANGED_ITEM, xstrdup(path), NULL,
                                                    new.at.at[position], position});
        else
            compare_at(changes, json_get(schema, "items"), path, id->valuestring, old.at.at[was],
                       new.at.at[position]);
        reordered = reordered || (was >= 0 && was < last);
        last = MAX(last, was);
        position++;
    }
    if (reordered)
        VEC_PUSH(*changes, (struct change_item){CHANGED_ORDER, xstrdup(path), before, after});
    items_free(&old);
    items_free(&new);
}

static void compare(struct changes *changes, const cJSON *schema, const char *path,
                    const cJSON *before, const cJSON *after)
{
    if (json_equal(before, after))
        return;
    if (json_text(schema, "x-key") || json_true(schema, "uniqueItems"))
        compare_items(changes, schema, path, before, after);
    else if (json_get(schema, "properties") && !json_true(schema, "x-whole"))
        JSON_EACH (property, json_get(schema, "properties"))
            compare_at(changes, property, path, property->string,
                       json_get(before, property->string), json_get(after, property->string));
    else if (cJSON_IsString(before) && cJSON_IsString(after))
        compare_lines(changes, path, before, after);
    else
        VEC_PUSH(*changes, (struct change_item){CHANGED_VALUE, xstrdup(path), before, after});
}

struct changes changes_of(struct doc *doc)
{
    struct changes changes = {0};
    compare(&changes, doctype_schema(doc->type), "", doc_saved(doc), draft_body(doc));
    return changes;
}

void changes_free(struct changes *changes)
{
    VEC_EACH (change, *changes) {
        free(change->path);
        buf_free(&change->old_lines);
        buf_free(&change->new_lines);
    }
    VEC_FREE(*changes);
}

static void put_side(struct buf *out, const struct change_item *change, const cJSON *value,
                     const struct buf *lines)
{
    if (change->kind == CHANGED_LINES)
        buf_put(out, buf_text(lines));
    else if (change->kind == CHANGED_ORDER)
        JSON_EACH (item, value)
            buf_join(out, ", ",
                     cJSON_IsString(item) ? item->valuestring : json_text_or(item, "id", "…"));
    else if (cJSON_IsString(value))
        buf_put(out, value->valuestring);
    else if (value)
        yaml_write(out, value);
}

void changes_describe(const struct change_item *change, struct buf *before, struct buf *after)
{
    put_side(before, change, change->before, &change->old_lines);
    put_side(after, change, change->after, &change->new_lines);
}

/* The items that both lists have take their old order, in the places that they hold now. */
static cJSON *in_old_order(const struct change_item *change, const char *key)
{
    struct items old = items_of(change->before, key), new = items_of(change->after, key);
    cJSON *array = json_array();
    const cJSON *next = old.ids->child;
    size_t position = 0;
    JSON_EACH (id, new.ids) {
        ssize_t from = (ssize_t)position++;
        if (index_find(&old.index, id->valuestring) >= 0)
            for (from = -1; from < 0; next = next->next)
                from = index_find(&new.index, next->valuestring);
        json_push(array, json_copy(new.at.at[from]));
    }
    items_free(&old);
    items_free(&new);
    return array;
}

static cJSON *reverted(const struct change_item *change, const struct place *place)
{
    if (change->kind == CHANGED_ORDER)
        return in_old_order(change, json_text(place->schema, "x-key"));
    if (change->kind == CHANGED_ITEM) {
        cJSON *array = place->value ? json_copy(place->value) : json_array();
        if (change->before)
            json_insert(array, change->index, json_copy(change->before));
        else
            json_remove(array, cJSON_GetArrayItem(array, (int)change->index));
        return array;
    }
    if (change->kind == CHANGED_VALUE || change->index == SIZE_MAX)
        return json_copy(change->before);
    AUTO_BUF struct buf text = {0};
    buf_put(&text, change->after->valuestring);
    bool unended = change->index && text.data[change->index - 1] != '\n';
    buf_splice(&text, change->index, change->new_lines.length, change->old_lines.data,
               change->old_lines.length);
    buf_splice(&text, change->index, 0, "\n", unended);
    return json_string(text.data);
}

bool changes_revert(struct doc *doc, const struct change_item *change, struct error *err)
{
    /* A rule that goes takes its links with it. */
    if (doc->type == map_type && text_same(change->path, "rules") && !change->before) {
        AUTO_FREE char *id = xstrdup(json_text(change->after, "id"));
        struct rules_edit edit = rules_begin(doc, BY_OPERATOR, false);
        return rules_end(&edit, rules_remove(&edit, id, err), err);
    }
    struct place place = path_find(doctype_schema(doc->type), draft_body(doc), change->path);
    return draft_set(doc, change->path, reverted(change, &place), BY_OPERATOR, err);
}
