#include "core/store/move.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/store/connection.h"
#include "core/store/db.h"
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

/* The nearest part of the path that exists decides, since links may lead anywhere. */
static bool lies_in(const char *path, const char *ours)
{
    AUTO_FREE char *outer = ours ? realpath(ours, NULL) : NULL;
    AUTO_FREE char *part = xstrdup(path);
    AUTO_FREE char *inner = NULL;
    while (!(inner = realpath(part, NULL)) && strrchr(part, '/'))
        *strrchr(part, '/') = '\0';
    return outer && inner && text_starts(inner, outer) && strchr("/", inner[strlen(outer)]);
}

bool move_check(const char *folder, struct error *err)
{
    AUTO_FREE char *data = home_path(""), *config = home_config_path("");
    AUTO_JSON cJSON *inside = json_array();
    if (*folder != '/' || strstr(folder, "/.."))
        return fail(err, "give the new folder's full path, starting with / and without ..");
    if (lies_in(folder, data) || lies_in(folder, config))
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
    struct dbfault fault = dbfile_open(store, &beside);
    if (!fault.kind) {
        sqlite3_busy_timeout(beside, CONNECTION_BUSY_MS);
        fault = snapshot_take(&copy, beside, target);
    }
    if (!fault.kind)
        fault = dbfile_run(copy.db, sql);
    return fault.kind ? fault : snapshot_publish(&copy, target);
}

bool move_store(const char *folder, const char *sql, struct error *err)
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
    if (!db_commit(err)) {
        unlink(target);
        return false;
    }
    peers_poke();
    peers_poke_self();
    return true;
}
