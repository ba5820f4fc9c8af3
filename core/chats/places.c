#include "core/chats/places.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/chats/record.h"

#define SUFFIX ".jsonl"
enum { DEEPEST = 5, UUID_LENGTH = 36 };

static char *choose(const char *variable, const char *in_home)
{
    const char *own = getenv(variable), *home = getenv("HOME");
    if (own && *own)
        return xstrdup(own);
    return home && *home ? xformat("%s/%s", home, in_home) : NULL;
}

struct places places_choose(void)
{
    return (struct places){choose("CLAUDE_CONFIG_DIR", ".claude"), choose("CODEX_HOME", ".codex")};
}

void places_free(struct places *places)
{
    free(places->claude);
    free(places->codex);
}

void chatlogs_free(chatlogs *logs)
{
    VEC_EACH (log, *logs)
        chatlog_free(log);
    VEC_FREE(*logs);
}

struct walker {
    chatlogs *logs;
    const atomic_bool *cancelled;
    struct chatlog like;
    struct index seen; /* by device and inode, so that links neither loop nor repeat */
    cJSON *identities; /* which holds its keys */
    size_t unreadable;
};

static bool is_new(struct walker *walker, const struct stat *facts)
{
    AUTO_FREE char *key = xformat("%jx:%jx", (uintmax_t)facts->st_dev, (uintmax_t)facts->st_ino);
    return index_add(&walker->seen, json_push(walker->identities, json_string(key))->valuestring,
                     0);
}

static void add(struct walker *walker, const char *path, const struct stat *facts)
{
    const char *name = strrchr(path, '/') + 1;
    if (!text_same(strrchr(name, '.'), SUFFIX) || !is_new(walker, facts))
        return;
    size_t length = strlen(name) - strlen(SUFFIX);
    size_t skip = text_starts(name, "rollout-") ? length - MIN(length, UUID_LENGTH) : 0;
    struct buf id = {0};
    text_adopt(&id, name + skip, length - skip);
    struct chatlog log = walker->like;
    log.path = xstrdup(path);
    log.id = buf_take(&id);
    log.time = (int64_t)facts->st_mtime * 1000;
    log.size = facts->st_size;
    log.subagent = text_starts(name, "agent-");
    VEC_PUSH(*walker->logs, log);
}

static void walk(struct walker *walker, const char *path, int depth)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        walker->unreadable += !depth && errno == EACCES;
        return;
    }
    if (S_ISREG(facts.st_mode))
        add(walker, path, &facts);
    if (!S_ISDIR(facts.st_mode) || depth > DEEPEST || !is_new(walker, &facts))
        return;
    DIR *folder = opendir(path);
    walker->unreadable += !folder;
    if (!folder)
        return;
    for (struct dirent *entry; !*walker->cancelled && (entry = readdir(folder));) {
        AUTO_FREE char *inner = xformat("%s/%s", path, entry->d_name);
        if (entry->d_name[0] != '.')
            walk(walker, inner, depth + 1);
    }
    closedir(folder);
}

static void walk_in(struct walker *walker, const char *home, const char *name, struct chatlog like)
{
    AUTO_FREE char *path = home ? xformat("%s/%s", home, name) : NULL;
    walker->like = like;
    if (path)
        walk(walker, path, 0);
}

struct naming {
    chatlogs *logs;
    struct index by_id;
};

static bool take_name(struct chatlog_pass *pass, const cJSON *record)
{
    const struct naming *naming = pass->context;
    ssize_t at = index_find(&naming->by_id, json_text(record, "id"));
    if (at >= 0)
        record_title(&(struct chatlog_pass){&naming->logs->at[at], pass->keys}, TITLE_CHOSEN,
                     json_text(record, "thread_name"));
    return true;
}

/* Codex keeps the names that users give to chats in a file of their own. */
static void read_names(const char *codex, const cJSON *keys, const struct walker *walker)
{
    static const struct chatlog_format names = {.take = take_name};
    struct naming naming = {walker->logs};
    for (size_t i = 0; i < walker->logs->count; i++)
        if (walker->logs->at[i].format == &codex_format)
            index_add(&naming.by_id, walker->logs->at[i].id, i);
    AUTO_FREE char *path = xformat("%s/session_index.jsonl", codex);
    struct chatlog file = {&names, path};
    chatlog_read(&(struct chatlog_pass){&file, keys, walker->cancelled, .context = &naming}, NULL);
    index_free(&naming.by_id);
}

static int latest_first(const void *left, const void *right)
{
    const struct chatlog *a = left, *b = right;
    return a->time == b->time ? strcmp(b->path, a->path) : a->time < b->time ? 1 : -1;
}

size_t places_walk(const struct places *places, const cJSON *keys, const atomic_bool *cancelled,
                   chatlogs *logs)
{
    AUTO_JSON cJSON *identities = json_array();
    struct walker walker = {logs, cancelled, .identities = identities};
    walk_in(&walker, places->claude, "projects", (struct chatlog){&claude_format});
    walk_in(&walker, places->codex, "sessions", (struct chatlog){&codex_format});
    walk_in(&walker, places->codex, "archived_sessions",
            (struct chatlog){&codex_format, .archived = true});
    index_free(&walker.seen);
    if (places->codex)
        read_names(places->codex, keys, &walker);
    VEC_SORT(*logs, latest_first);
    return walker.unreadable;
}
