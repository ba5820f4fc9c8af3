/* An entry that clashes or traps the user is left out, so the keys in force are always sound. */
#include "tui/shell/remap.h"

#include <ctype.h>

#include "core/formats/yaml.h"
#include "tui/shell/commands.h"

enum reach { REACH_PANEL, REACH_DIALOG, REACH_GLOBAL, REACH_TEXT, REACH_LISTS };

struct row {
    const char *id, *group;
    enum reach reach;
    bool anywhere, describes;
    struct keys defaults, keys;
    const cJSON *entry; /* while `keys` are the user's */
};

struct swap {
    int from, to;
    const cJSON *entry;
};

struct remap {
    const struct remap_app *app;
    const struct config *file;
    VEC(struct row) rows;
    VEC(struct swap) swaps;
};

static enum reach reach_of(const char *group)
{
    if (text_same(group, GROUP_GLOBAL) || text_same(group, GROUP_TABS))
        return REACH_GLOBAL;
    if (text_same(group, GROUP_TEXT) || text_same(group, GROUP_LISTS))
        return text_same(group, GROUP_TEXT) ? REACH_TEXT : REACH_LISTS;
    return commands_is_dialog(group) ? REACH_DIALOG : REACH_PANEL;
}

static void add_row(void *context, const char *group, const struct command *command)
{
    struct remap *remap = context;
    struct keys keys = keys_parse(command->keys);
    VEC_PUSH(remap->rows, (struct row){command->id, group, reach_of(group), command->anywhere,
                                       command_describes(command, group), keys, keys});
}

static struct row *find_row(const struct remap *remap, const char *id)
{
    VEC_EACH (row, remap->rows)
        if (text_same(row->id, id) && !row->describes)
            return row;
    return NULL;
}

static bool complain_of_key(const struct remap *remap, const cJSON *entry, int key,
                            const char *problem)
{
    AUTO_BUF struct buf name = {0};
    key_spell(&name, key);
    return config_complain(remap->file, entry, "\"%s\" %s", name.data, problem);
}

/* 0 after a complaint. */
static int read_key(const struct remap *remap, const cJSON *entry, const char *name)
{
    int key = key_read(name);
    if (!key && strstr(name, "\u00a0"))
        return config_complain(remap->file, entry,
                               "this line has a no-break space; type a plain one");
    if (!key)
        return config_unknown(remap->file, entry, "key", name, key_nearest(name));
    if (key_as_sent(key) == key)
        return key;
    AUTO_BUF struct buf problem = {0};
    buf_put(&problem, "reaches levi as ");
    key_spell(&problem, key_as_sent(key));
    return complain_of_key(remap, entry, key, problem.data);
}

static bool read_names(const struct remap *remap, const cJSON *entry, const cJSON *value,
                       struct keys *out)
{
    if (text_blank(cJSON_GetStringValue(value)))
        return config_complain(remap->file, entry,
                               "\"%s\" needs keys, or none; put punctuation in quotes",
                               entry->string);
    AUTO_FREE char *names = xstrdup(value->valuestring);
    char *rest = NULL;
    for (char *name = strtok_r(names, " \t\n", &rest); name;
         name = strtok_r(NULL, " \t\n", &rest)) {
        if (!key_read(name) && name[strlen(name) - 1] == ',')
            name[strlen(name) - 1] = '\0';
        if (text_same(name, "none"))
            continue;
        int key = read_key(remap, entry, name);
        if (!key)
            return false;
        if (!keys_add(out, key))
            return config_complain(remap->file, entry, "a command has at most %d keys", MOST_KEYS);
    }
    return true;
}

static bool read_keys(const struct remap *remap, const cJSON *entry, struct keys *out)
{
    if (!cJSON_IsArray(entry))
        return read_names(remap, entry, entry, out);
    JSON_EACH (item, entry)
        if (!read_names(remap, entry, item, out))
            return false;
    return true;
}

/* The interlock tells a letter that answers from one that starts a word. Enter starts nothing. */
static bool may_consent(int key)
{
    return (key < 0x80 && isalpha(key)) || (key >= KEY_F1 && key <= KEY_F12);
}

static bool read_binding(const struct remap *remap, const cJSON *entry)
{
    struct row *row = find_row(remap, entry->string);
    if (!row) {
        struct nearest nearest = {.word = entry->string};
        VEC_EACH (other, remap->rows)
            if (!other->describes)
                text_consider(&nearest, other->id);
        return config_unknown(remap->file, entry, "command", entry->string, nearest.best);
    }
    struct keys keys = {0};
    if (!read_keys(remap, entry, &keys))
        return false;
    for (const int *key = keys.at; *key; key++) {
        if (row->reach == REACH_TEXT && key_printable(*key))
            return complain_of_key(remap, entry, *key, "types in text, so it cannot edit");
        if (text_same(row->id, remap->app->consent) && !may_consent(*key))
            return complain_of_key(remap, entry, *key,
                                   "could be typed ahead; a yes takes a letter or an F-key");
    }
    row->keys = keys;
    row->entry = entry;
    return true;
}

static bool read_swap(struct remap *remap, const cJSON *entry)
{
    int from = read_key(remap, entry, entry->string);
    struct keys to = {0};
    if (!from || !read_keys(remap, entry, &to))
        return false;
    if (to.at[1])
        return config_complain(remap->file, entry, "a key stands for one other key, or none");
    VEC_EACH (swap, remap->swaps)
        if (swap->from == from)
            return complain_of_key(remap, entry, from, "is translated twice");
    VEC_PUSH(remap->swaps, (struct swap){from, to.at[0], entry});
    return true;
}

/* A row that only describes keys shows those of the list or text commands that take them. */
static void follow_takers(const struct remap *remap, struct row *row)
{
    row->keys = (struct keys){0};
    for (const int *key = row->defaults.at; *key; key++) {
        const struct row *taker = NULL;
        VEC_EACH (other, remap->rows)
            if (other->reach >= REACH_TEXT && keys_have(&other->defaults, *key) &&
                (!taker || other->reach == REACH_LISTS))
                taker = other;
        if (!taker || !taker->entry) {
            keys_add(&row->keys, *key);
            continue;
        }
        row->keys.remapped = true;
        for (const int *taken = taker->keys.at; *taken; taken++)
            keys_add(&row->keys, *taken);
    }
}

static bool share_by_default(const struct row *a, const struct row *b)
{
    for (const int *key = a->defaults.at; *key; key++)
        if (keys_have(&b->defaults, *key))
            return true;
    return false;
}

/* Whether `key` could be meant for either at one moment. `a` reaches no further than `b`. */
static bool meet(const struct remap_app *app, const struct row *a, const struct row *b, int key)
{
    if (a->reach == b->reach && a->reach != REACH_GLOBAL)
        return text_same(a->group, b->group) ||
               (app->includes &&
                (app->includes(a->group, b->group) || app->includes(b->group, a->group)));
    if (b->reach == REACH_GLOBAL)
        return a->reach != REACH_DIALOG || b->anywhere;
    /* Lists meet a panel through its rows that describe them. */
    if (b->reach == REACH_LISTS)
        return a->reach == REACH_GLOBAL;
    /* Panels take these from text by design, and only when they have a use for them. */
    bool lent = key == KEY_ENTER || key == KEY_TAB || key == KEY_UP || key == KEY_DOWN;
    return !a->describes && (a->reach == REACH_GLOBAL || !lent);
}

/* Whether giving `key` to `a` takes it from `b`, or leaves `a` unable to get it. */
static bool clash(const struct remap_app *app, const struct row *a, const struct row *b, int key)
{
    if (a == b || !keys_have(&b->keys, key) || keys_have(&a->defaults, key))
        return false;
    /* Commands that take turns with one key can move to another together. */
    if (b->entry && share_by_default(a, b) && a->reach != REACH_TEXT && b->reach != REACH_TEXT &&
        !keys_have(&b->defaults, key))
        return false;
    return a->reach <= b->reach ? meet(app, a, b, key) : meet(app, b, a, key);
}

static const char *owner_of(const struct remap *remap, const struct row *row, int key)
{
    for (enum reach reach = REACH_LISTS; row->describes && reach >= REACH_TEXT; reach--)
        VEC_EACH (other, remap->rows)
            if (other->reach == reach && keys_have(&other->keys, key))
                return other->id;
    return row->id;
}

static void drop(struct row *row)
{
    row->keys = row->defaults;
    row->entry = NULL;
}

static bool drop_if_clashing(const struct remap *remap, struct row *row)
{
    for (const int *key = row->keys.at; *key; key++) {
        VEC_EACH (other, remap->rows) {
            bool later = other->entry && yaml_line(other->entry) > yaml_line(row->entry);
            if (!clash(remap->app, row, other, *key) ||
                (later && clash(remap->app, other, row, *key)))
                continue;
            AUTO_FREE char *problem = xformat("already runs %s; give that another key, or none",
                                              owner_of(remap, other, *key));
            complain_of_key(remap, row->entry, *key, problem);
            drop(row);
            return true;
        }
    }
    return false;
}

static bool drop_a_clash(const struct remap *remap)
{
    VEC_EACH (row, remap->rows)
        if (row->describes)
            follow_takers(remap, row);
    VEC_EACH (row, remap->rows)
        if (row->entry && drop_if_clashing(remap, row))
            return true;
    return false;
}

/* A key that works while typing, and that every terminal sends. */
static bool dependable(int key)
{
    int code = key & ~KEY_CTRL;
    if (key & KEY_CTRL)
        return code == ' ' || code == '_' || (code < 0x80 && isalpha(code));
    return code >= KEY_ENTER && code < KEY_F1;
}

static bool arrives(const struct remap *remap, int key)
{
    bool itself = dependable(key);
    VEC_EACH (swap, remap->swaps) {
        if (swap->to == key && dependable(swap->from))
            return true;
        itself &= swap->from != key;
    }
    return itself;
}

static struct row *known_row(const struct remap *remap, const char *id)
{
    struct row *row = find_row(remap, id);
    if (!row)
        die("there is no command %s", id);
    return row;
}

static bool within_reach(const struct remap *remap, const char *id)
{
    for (const int *key = known_row(remap, id)->keys.at; *key; key++)
        if (arrives(remap, *key))
            return true;
    return false;
}

/* Drops the entry that put a command out of reach. */
static bool restore(struct remap *remap, const char *id, const char *loss)
{
    static const char advice[] = "keep a key that works in text on any terminal, such as ctrl+q";
    struct row *row = known_row(remap, id);
    for (size_t i = 0; i < remap->swaps.count; i++) {
        if (keys_have(&row->keys, remap->swaps.at[i].from)) {
            config_complain(remap->file, remap->swaps.at[i].entry, "this leaves no way to %s; %s",
                            loss, advice);
            VEC_REMOVE(remap->swaps, i);
            return true;
        }
    }
    config_complain(remap->file, row->entry, "this leaves no way to %s; %s", loss, advice);
    drop(row);
    return true;
}

static bool drop_a_trap(struct remap *remap)
{
    if (!within_reach(remap, remap->app->quit) &&
        !(within_reach(remap, "shell.palette") && within_reach(remap, "picker.take")))
        return restore(remap, remap->app->quit, "quit");
    if (!within_reach(remap, "shell.back") && !within_reach(remap, "shell.dismiss"))
        return restore(remap, "shell.back", "close a dialog");
    return false;
}

void remap_apply(const struct remap_app *app, const struct settings *settings)
{
    keys_come_from(app->each_command);
    if (!settings->keys && !settings->translate)
        return;
    struct remap remap = {app, &settings->file};
    app->each_command(add_row, &remap);
    JSON_EACH (entry, settings->keys)
        read_binding(&remap, entry);
    JSON_EACH (entry, settings->translate)
        read_swap(&remap, entry);
    /* Restoring one command's defaults can clash with an entry that had taken them. */
    for (bool dropped = true; dropped;)
        dropped = drop_a_clash(&remap) || drop_a_trap(&remap);

    VEC_EACH (row, remap.rows)
        if (row->entry || row->keys.remapped)
            keymap_bind(row->id, &row->keys);
    VEC_EACH (swap, remap.swaps)
        keymap_translate(swap->from, swap->to);
    VEC_FREE(remap.rows);
    VEC_FREE(remap.swaps);
}
