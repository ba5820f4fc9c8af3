#include "core/store/move.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/store/connection.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "core/store/home.h"
#include "core/store/peers.h"
#include "core/store/snapshot.h"

/* Adds the paths in a folder. False, with errno, if it cannot be read. */
static bool list(const char *folder, bool (*wanted)(const char *name), cJSON *paths)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        AUTO_FREE char *path = xformat("%s/%s", folder, name);
        if (!text_same(name, ".") && !text_same(name, "..") && (!wanted || wanted(name)) &&
            !json_find(paths, path))
            json_push(paths, json_string(path));
    }
    closedir(listing);
    return true;
}

bool move_check(const char *folder, struct error *err)
{
    AUTO_JSON cJSON *inside = json_array();
    if (*folder != '/' || strstr(folder, "/.."))
        return fail(err, "give the new folder's full path, starting with / and without ..");
    if (home_contains(folder))
        return fail(err, "%s is inside levi's own folder; choose another", folder);
    if (!list(folder, NULL, inside) && errno != ENOENT)
        return fail(err, "cannot use %s: %s", folder, strerror(errno));
    return !json_first(inside) || fail(err, "%s is not empty; choose a new folder", folder);
}

static bool belongs(const char *name)
{
    return !text_starts(name, DB_FILE) && !text_same(name, "run") && !text_same(name, "shared");
}

cJSON *move_belongings(void)
{
    AUTO_FREE char *data = home_path("."), *config = home_config_path(".");
    cJSON *paths = json_array();
    list(data, belongs, paths);
    if (config)
        list(config, belongs, paths);
    return paths;
}

/* Through a connection of its own, since ours is holding the write lock. */
static struct dbfault copy_to(const char *target, const char *sql)
{
    AUTO_FREE char *store = home_path(DB_FILE);
    AUTO_DBFILE sqlite3 *beside = NULL;
    AUTO_SNAPSHOT struct snapshot copy = {0};
    struct dbfault fault = connection_join(store, &beside);
    if (!fault.kind)
        fault = snapshot_take(&copy, beside, target);
    if (!fault.kind)
        fault = dbfile_run(copy.db, sql);
    return fault.kind ? fault : snapshot_publish(&copy, target);
}

static bool copy_and_mark(const char *folder, const char *sql, struct error *err)
{
    AUTO_FREE char *target = xformat("%s/" DB_FILE, folder);
    if (access(target, F_OK) == 0)
        return fail(err, "%s has gained a store meanwhile", folder);
    db_begin(DB_DURABLE);
    struct dbfault fault = db_well() ? copy_to(target, sql) : (struct dbfault){0};
    if (fault.kind)
        return db_end(fail(err, "the copy in %s failed: %s", folder, fault.reason), err);
    db_run("INSERT OR REPLACE INTO state VALUES('" DB_LINEAGE "', ?), ('" DB_MOVED_TO "', ?)",
           DB_INT(DB_MOVED), DB_TEXT(folder));
    bool moved = db_commit(err);
    if (!moved)
        unlink(target);
    return moved;
}

struct move {
    char *folder, *sql;
    moved_fn *done;
    void *context;
    bool ok;
    struct error err;
};

static void perform(void *context)
{
    struct move *move = context;
    move->ok = copy_and_mark(move->folder, move->sql, &move->err);
}

static void finish(void *context)
{
    AUTO_FREE struct move *move = context;
    free(move->folder);
    free(move->sql);
    if (move->ok) {
        peers_poke();
        peers_poke_self();
    }
    move->done(move->context, move->ok ? NULL : move->err.text);
}

void move_store(const char *folder, const char *sql, moved_fn *done, void *context)
{
    struct move *move = xmalloc(sizeof *move);
    *move = (struct move){xstrdup(folder), xstrdup(sql), done, context};
    errand_run_locking(perform, finish, move);
}
