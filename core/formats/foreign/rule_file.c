#include "core/formats/foreign/rule_file.h"

#include <unistd.h>

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/formats/foreign/role.h"
#include "core/formats/foreign/rule_text.h"

/* Among the extras: the front matter as it was typed, or that there was none. */
#define TYPED "(as typed)"
#define BARE "(no front matter)"
enum { LONGEST_NAME = 90 };

enum fit rule_file_fits_key(const char *text, const char *key)
{
    AUTO_FRONT struct front front = front_read(text ? text : "");
    return json_get(front.keys, key) ? FIT_CONTENT : FIT_NO;
}

/* Where the name of the repository's own folder starts in `path`, or NULL outside any. */
static const char *repository_in(const char *path)
{
    const char *found = NULL;
    for (const char *at = path, *slash; *at && (slash = strchr(at + 1, '/')); at = slash) {
        AUTO_FREE char *mark = xformat("%.*s/.git", (int)(slash - path), path);
        if (access(mark, F_OK) == 0)
            found = at + 1;
    }
    return found;
}

/* Where the part of the path that tells this file from its namesakes starts. */
static const char *telling_part(const char *path, const char *repository, bool shared)
{
    static const char *const homes[] = {"/.cursor/rules/", "/.github/instructions/",
                                        "/.claude/rules/"};
    const char *base = filepath_name(path), *folder = base - (base > path);
    if (!shared) {
        for (size_t i = 0; i < COUNT(homes); i++)
            if (strstr(path, homes[i]))
                return repository ? strchr(repository, '/') : strstr(path, homes[i]);
        return base;
    }
    while (folder > path && (folder[-1] != '/' || *folder == '.'))
        folder--;
    return repository ? repository : folder;
}

/* Such as "shop.api.agents" for shop/api/AGENTS.md. */
static char *name_of(const char *path, size_t stem)
{
    const char *base = filepath_name(path), *repository = repository_in(path);
    const char *end = stem ? base + stem : base + strlen(base) - 3 * format_has_suffix(base, ".md");
    AUTO_BUF struct buf name = {0};
    for (const char *at = telling_part(path, repository, !stem); at < end;) {
        size_t length = MIN(strcspn(at, "/"), (size_t)(end - at));
        AUTO_FREE char *part = xstrndup(at, length);
        if (length && (at == base || !stem ||
                       !format_among(" .cursor .github .claude rules instructions ", part)))
            buf_join(&name, ".", part + (*part == '.'));
        at += length + 1;
    }
    /* Outside a repository nothing says how many folders would be enough. */
    if ((!stem && !repository && *path) || name.length > LONGEST_NAME) {
        buf_cut(&name, text_fit(buf_text(&name), LONGEST_NAME));
        buf_format(&name, "-%04x", (unsigned)(text_hash(path, strlen(path)) >> 24 & 0xffff));
    }
    AUTO_BUF struct buf valid = {0};
    text_adopt(&valid, buf_text(&name), name.length);
    return stem ? buf_take(&valid) : text_folded(buf_text(&valid));
}

/* NULL when the patterns narrow nothing. */
static cJSON *patterns_in(const cJSON *keys, const char *key)
{
    AUTO_JSON cJSON *list = front_list(json_get(keys, key));
    JSON_EACH (pattern, list)
        if (text_blank(cJSON_GetStringValue(pattern)))
            return NULL;
    bool all = json_find(list, "**") || json_find(list, "**/*") || json_true(keys, "alwaysApply");
    return all || !json_first(list) ? NULL : json_copy(list);
}

/* Sets the fields that the keys give, and returns the other keys. */
static cJSON *take_keys(const struct rule_file *file, const cJSON *keys, cJSON *map)
{
    cJSON *rest = json_object();
    json_set(map, "applies_to", patterns_in(keys, file->scope));
    JSON_EACH (key, keys) {
        if (cJSON_IsNull(key) || text_same(cJSON_GetStringValue(key), ""))
            continue;
        if (text_same(key->string, "description") && cJSON_IsString(key))
            json_set(map, "description", json_copy(key));
        else if (!text_same(key->string, file->scope) || !json_get(map, "applies_to"))
            json_set(rest, key->string, json_copy(key));
    }
    return rest;
}

static void note_includes(const cJSON *map, cJSON *notes)
{
    JSON_EACH (rule, json_get(map, "rules")) {
        const char *text = json_text_or(rule, "text", "");
        if (*text == '@' && memchr(text, '.', strcspn(text, " \n")))
            format_note(notes, "%.*s names another file, which was not read in; import it too",
                        (int)strcspn(text, " \n"), text);
    }
}

size_t rule_file_stem(const char *path)
{
    const char *base = filepath_name(path), *dot = strrchr(base, '.');
    return dot ? (size_t)(dot - base) : strlen(base);
}

bool rule_file_read(struct intake *intake, struct error *err)
{
    const struct rule_file *file = intake->format->traits;
    AUTO_FRONT struct front front = front_read(intake->text);
    if (!front_check(&front, err))
        return false;
    AUTO_FREE char *name =
        name_of(intake->path, (file->stem ? file->stem : rule_file_stem)(intake->path));
    AUTO_FREE char *typed = xstrndup(intake->text, (size_t)(front.body - intake->text));
    cJSON *map = json_push(intake->documents, json_object());
    json_set_text(map, "type", "map");
    json_set_text(map, "name", name);
    AUTO_JSON cJSON *extras = take_keys(file, front.keys, map);
    if (!text_blank(typed))
        json_set_text(extras, TYPED, typed);
    else if (!file->seldom_front)
        json_set_bool(extras, BARE, true);
    role_keep(map, intake->format, extras);
    const char *stop = rule_text_decompile(map, front.body, err);
    if (!stop)
        stop = rule_relations_read(map, front.body);
    if (!stop)
        stop = rule_text_split(map, front.body, err);
    if (*stop)
        return fail_in(err, "%zu", format_line(intake->text, stop));
    if (!json_first(json_get(map, "rules")))
        format_note(intake->notes, "the file has no rules in it");
    note_includes(map, intake->notes);
    return true;
}

static bool says_the_same(const struct rule_file *file, const char *typed, const cJSON *body,
                          const cJSON *others)
{
    AUTO_FRONT struct front front = front_read(typed);
    AUTO_JSON cJSON *fields = json_object();
    AUTO_JSON cJSON *rest = take_keys(file, front.keys, fields);
    return !*front.body && json_equal(rest, others) &&
           json_equal(json_get(fields, "description"), json_get(body, "description")) &&
           json_equal(json_get(fields, "applies_to"), json_get(body, "applies_to"));
}

static void put_front(const struct rule_file *file, struct outlet *outlet)
{
    AUTO_JSON cJSON *keys = json_object();
    const cJSON *patterns = json_get(outlet->body, "applies_to");
    const char *typed = json_text(outlet->extras, TYPED);
    JSON_EACH (key, outlet->extras)
        if (!text_same(key->string, TYPED) && !text_same(key->string, BARE))
            json_set(keys, key->string, json_copy(key));
    if ((typed || json_true(outlet->extras, BARE)) &&
        says_the_same(file, typed ? typed : "", outlet->body, keys)) {
        buf_put(&outlet->text, typed ? typed : "");
        return;
    }
    /* Only a file that came with front matter is known to have a reader that wants it. */
    if (!typed && file->seldom_front)
        return;
    json_set_text(keys, "description", json_text(outlet->body, "description"));
    file->write_front(&outlet->text, keys, json_first(patterns) ? patterns : NULL);
    if (outlet->text.length)
        buf_char(&outlet->text, '\n');
}

static bool was_imported(const cJSON *body)
{
    JSON_EACH (rule, json_get(body, "rules"))
        if (json_get(rule, "layout"))
            return true;
    return false;
}

/* False if it has no layout of its own, or if that would not read back with its links. */
static bool put_as_laid_out(struct buf *out, const struct outlet *outlet)
{
    const cJSON *patterns = json_get(outlet->body, "applies_to");
    if (!was_imported(outlet->body))
        return false;
    if (json_first(patterns) && !outlet->text.length) {
        buf_put(out, COMPILED_SCOPE);
        json_join(out, patterns, ", ");
        buf_put(out, "\n\n");
    }
    rule_text_join(out, outlet->body);
    return rule_relations_write(out, outlet->body);
}

void rule_file_write(struct outlet *outlet)
{
    AUTO_BUF struct buf body = {0};
    put_front(outlet->format->traits, outlet);
    if (!put_as_laid_out(&body, outlet)) {
        buf_cut(&body, 0);
        buf_put(&body, outlet->prompt);
    }
    AUTO_FRONT struct front mistaken = front_read(buf_text(&body));
    if (!outlet->text.length && json_first(mistaken.keys))
        front_write(&outlet->text, NULL, buf_text(&body));
    else
        buf_put(&outlet->text, buf_text(&body));
}
