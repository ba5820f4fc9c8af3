#include "capabilities/automation/actions/directives.h"

#include <fcntl.h>
#include <unistd.h>

#include "capabilities/automation/firings.h"
#include "core/chat/run.h"
#include "core/loop/observers.h"
#include "core/store/db.h"
#include "core/store/home.h"
#include "core/store/peers.h"

/* In the table `state`. Each directive names the one before it, so no search is needed. */
#define LATEST "directive"
/* Every open HUD holds a shared lock on it. */
#define PRESENCE "run/huds"

enum { MOST_KEPT = 100 };

static void (*obeyer)(const cJSON *directive);
static int64_t obeyed;
static struct observers observers;

static bool hud_is_open(void)
{
    AUTO_FREE char *path = home_path(PRESENCE);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct flock lock = {.l_type = F_WRLCK};
    bool held = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return held;
}

bool directive_send(const struct call *call, const char *type, const cJSON *props)
{
    AUTO_JSON cJSON *directive = json_object();
    json_set_text(directive, "type", type);
    json_set(directive, "props", json_copy(props));
    json_set_text(directive, "from", caller_name(call->caller));
    json_set_number(directive, "run", (double)call->run);
    AUTO_FREE char *behind = firings_app_behind(call->run);
    json_set_text(directive, "app", call->caller->app ? call->caller->app->id : behind);
    if (obeyer) {
        obeyer(directive);
        return true;
    }
    db_begin(DB_QUICK);
    json_set_number(directive, "after", (double)directives_latest());
    int64_t id = run_event_now(call->run, "directive", json_copy(directive));
    db_run("INSERT OR REPLACE INTO state VALUES(?, ?)", DB_TEXT(LATEST), DB_INT(id));
    struct error err;
    if (!db_commit(&err)) {
        db_note_trouble(err.text);
        return false;
    }
    peers_poke();
    observers_tell(&observers);
    return hud_is_open();
}

int64_t directives_latest(void)
{
    return db_state(LATEST);
}

cJSON *directives_since(int64_t id)
{
    cJSON *list = json_array();
    int64_t at = directives_latest();
    for (int count = 0; at > id && count < MOST_KEPT; count++) {
        cJSON *directive = run_read_event(at);
        if (!directive)
            break;
        json_set_number(directive, "id", (double)at);
        at = json_long(directive, "after", 0);
        json_set(directive, "after", NULL);
        json_insert(list, 0, directive);
    }
    return list;
}

static void take_new(void *unused)
{
    int64_t latest = directives_latest();
    AUTO_JSON cJSON *fresh = latest > obeyed ? directives_since(obeyed) : NULL;
    obeyed = latest;
    JSON_EACH (directive, fresh) {
        obeyed = json_long(directive, "id", 0);
        obeyer(directive);
    }
}

void directives_obey(void (*obey)(const cJSON *directive))
{
    bool again = obeyer;
    obeyer = obey;
    obeyed = directives_latest();
    if (again)
        return;
    directives_observe(take_new, NULL);
    AUTO_FREE char *path = home_path(PRESENCE);
    /* It stays open, and so locked, until the process ends. */
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd >= 0)
        fcntl(fd, F_SETLK, &(struct flock){.l_type = F_RDLCK});
}

bool directives_obeyed_here(void)
{
    return obeyer;
}

void directives_observe(loop_fn *sent, void *context)
{
    observers_add(&observers, sent, context);
}

void directives_poked(void)
{
    observers_tell(&observers);
}
