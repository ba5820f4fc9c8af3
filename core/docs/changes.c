#include "core/docs/changes.h"

#include "core/base/text.h"
#include "core/docs/diff.h"
#include "core/docs/draft_state.h"
#include "core/docs/items.h"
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

static void compare_lines(struct changes *changes, const char *path, const cJSON *before,
                          const cJSON *after)
{
    AUTO_DIFF struct diff diff = diff_whole_lines(before->valuestring, after->valuestring);
    size_t offset = 0;
    bool inside = false;
    VEC_EACH (line, diff.lines) {
        if (line->mark != ' ' && !inside)
            VEC_PUSH(*changes,
                     (struct change_item){CHANGED_LINES, xstrdup(path), before, after, offset});
        inside = line->mark != ' ';
        if (inside)
            buf_add(line->mark == '-' ? &VEC_LAST(*changes).old_lines
                                      : &VEC_LAST(*changes).new_lines,
                    line->text, line->length);
        offset += line->mark == '-' ? 0 : line->length;
    }
}

static void note_item(struct changes *changes, const char *path, const char *key,
                      const cJSON *before, const cJSON *after, size_t index)
{
    VEC_PUSH(*changes,
             (struct change_item){CHANGED_ITEM, xstrdup(path), before, after, index,
                                  .id = key ? json_text(before ? before : after, key) : NULL});
}

static void compare_items(struct changes *changes, const cJSON *schema, const char *path,
                          const cJSON *before, const cJSON *after)
{
    const char *key = json_text(schema, "x-key");
    AUTO_ITEMS struct items old = items_of(before, key);
    AUTO_ITEMS struct items new = items_of(after, key);
    /* What was removed belongs after the nearest earlier item that is still there. */
    size_t home = 0;
    VEC_EACH (item, old.all) {
        ssize_t now = index_find(&new.index, item->id);
        if (now < 0)
            note_item(changes, path, key, item->value, NULL, home);
        else
            home = (size_t)now + 1;
    }
    ssize_t last = -1;
    bool reordered = false;
    VEC_EACH (item, new.all) {
        const cJSON *earlier = items_find(&old, item->id);
        /* No path leads into an item whose key has a slash, as a model's may. */
        if (earlier && !strchr(item->id, '/'))
            compare_at(changes, json_get(schema, "items"), path, item->id, earlier, item->value);
        else if (!json_equal(earlier, item->value))
            note_item(changes, path, key, earlier, item->value, (size_t)(item - new.all.at));
        ssize_t was = index_find(&old.index, item->id);
        reordered = reordered || (was >= 0 && was < last);
        last = MAX(last, was);
    }
    if (reordered)
        VEC_PUSH(*changes, (struct change_item){CHANGED_ORDER, xstrdup(path), before, after});
}

static void compare_fields(struct changes *changes, const cJSON *schema, const char *path,
                           const cJSON *before, const cJSON *after)
{
    JSON_EACH (property, json_get(schema, "properties")) {
        const char *name = property->string;
        /* A new document starts from its type, its name and the defaults. */
        bool given = text_same(name, "type") || text_same(name, "name");
        const cJSON *old = before  ? json_get(before, name)
                           : given ? json_get(after, name)
                                   : json_get(property, "default");
        compare_at(changes, property, path, name, old, json_get(after, name));
    }
}

static void compare(struct changes *changes, const cJSON *schema, const char *path,
                    const cJSON *before, const cJSON *after)
{
    if (json_equal(before, after))
        return;
    if (json_text(schema, "x-key") || json_true(schema, "uniqueItems"))
        compare_items(changes, schema, path, before, after);
    else if (before && after && json_get(schema, "properties") && !json_true(schema, "x-whole"))
        compare_fields(changes, schema, path, before, after);
    else if (cJSON_IsString(before) && cJSON_IsString(after))
        compare_lines(changes, path, before, after);
    else
        VEC_PUSH(*changes, (struct change_item){CHANGED_VALUE, xstrdup(path), before, after});
}

struct changes changes_between(const struct doctype *type, const cJSON *before, const cJSON *after)
{
    struct changes changes = {0};
    if (after)
        compare_fields(&changes, doctype_schema(type), "", before, after);
    return changes;
}

struct changes changes_of(struct doc *doc)
{
    return changes_between(doc->type, doc->draft ? doc->draft->base : doc_saved(doc),
                           draft_body(doc));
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

static void put_in_brief(struct buf *out, const cJSON *item)
{
    if (json_text(item, "from"))
        buf_format(out, "%s %s %s", json_text(item, "from"), json_text_or(item, "kind", ""),
                   json_text_or(item, "to", ""));
    else
        buf_put(out, cJSON_IsString(item)
                         ? item->valuestring
                         : json_text_or(item, "id", json_text_or(item, "ask", "…")));
}

static void put_side(struct buf *out, const struct change_item *change, const cJSON *value,
                     const struct buf *lines)
{
    if (change->kind == CHANGED_LINES) {
        buf_put(out, buf_text(lines));
    } else if (change->kind == CHANGED_ORDER) {
        JSON_EACH (item, value) {
            buf_put(out, item == value->child ? "" : ", ");
            put_in_brief(out, item);
        }
    } else if (cJSON_IsString(value) || (value && text_same(change->path, "links"))) {
        put_in_brief(out, value);
    } else if (value) {
        yaml_write(out, value);
    }
}

void changes_describe(const struct change_item *change, struct buf *before, struct buf *after)
{
    put_side(before, change, change->before, &change->old_lines);
    put_side(after, change, change->after, &change->new_lines);
}

bool changes_by_agent(struct doc *doc, const struct change_item *change)
{
    if (!draft_by_agent(doc, change->path))
        return false;
    /* A field may hold the work of both, and the trusted body has only the operator's. */
    struct spot place = path_find(doctype_schema(doc->type), doc->draft->trusted, change->path);
    if (change->kind == CHANGED_LINES && cJSON_IsString(place.value))
        return change->new_lines.length
                   ? !strstr(place.value->valuestring, change->new_lines.data)
                   : strstr(place.value->valuestring, buf_text(&change->old_lines)) != NULL;
    if (change->kind != CHANGED_ITEM)
        return true;
    JSON_EACH (item, place.value)
        if (json_equal(item, change->after ? change->after : change->before))
            return !change->after;
    return change->after;
}

/* The items that both lists have take their old order, in the places that they hold now. */
static cJSON *in_old_order(const struct change_item *change, const char *key)
{
    AUTO_ITEMS struct items old = items_of(change->before, key);
    AUTO_ITEMS struct items new = items_of(change->after, key);
    cJSON *array = json_array();
    size_t next = 0;
    VEC_EACH (item, new.all) {
        const cJSON *value = items_find(&old, item->id) ? NULL : item->value;
        while (!value && next < old.all.count)
            value = items_find(&new, old.all.at[next++].id);
        json_push(array, json_copy(value));
    }
    return array;
}

static cJSON *reverted(const struct change_item *change, const struct spot *place)
{
    if (change->kind == CHANGED_ORDER)
        return in_old_order(change, json_text(place->schema, "x-key"));
    if (change->kind == CHANGED_ITEM) {
        cJSON *array = place->value ? json_copy(place->value) : json_array();
        if (change->after)
            json_remove(array, cJSON_GetArrayItem(array, (int)change->index));
        if (change->before)
            json_insert(array, change->index, json_copy(change->before));
        return array;
    }
    if (change->kind == CHANGED_VALUE)
        return json_copy(change->before);
    AUTO_BUF struct buf text = {0};
    buf_put(&text, change->after->valuestring);
    buf_splice(&text, change->index, change->new_lines.length, buf_text(&change->old_lines),
               change->old_lines.length);
    return json_string(buf_text(&text));
}

static bool take_back(struct doc *doc, const struct change_item *change, struct error *err)
{
    /* A rule that goes takes its links with it. */
    if (doc->type == map_type && text_same(change->path, "rules") && !change->before) {
        struct rules_edit edit = rules_begin(doc, BY_OPERATOR, false);
        return rules_end(&edit, rules_remove(&edit, change->id, err), err);
    }
    struct spot place = path_find(doctype_schema(doc->type), draft_body(doc), change->path);
    return draft_set(doc, change->path, reverted(change, &place), BY_OPERATOR, err);
}

bool changes_revert(struct doc *doc, const struct change_item *change, struct error *err)
{
    if (!take_back(doc, change, err))
        return false;
    /* That may have been the conflict which kept the draft from another's save. */
    draft_follow(doc);
    return true;
}
