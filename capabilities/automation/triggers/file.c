/*
 * inotify only says when to look. What changed is the difference between two surveys, so an
 * editor's save is one change however it is done, and a lost event loses nothing.
 */
#include <errno.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

#include "capabilities/automation/triggers/survey.h"
#include "capabilities/automation/triggers/trigger.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/store/home.h"

enum {
    WITHIN_A_FRAME = 500, /* entries; more are left to a worker */
    MOST_ENTRIES = 50000,
    PATHS_TOLD = 100,
    /* A file that is never quiet is looked at after this many of its waits. */
    MOST_WAITS = 10,
    POLL_MS = 2000, /* without inotify */
};

struct watcher {
    struct armed *armed; /* NULL if it was disarmed while a worker had it */
    char *path, *glob, *home;
    struct survey seen, fresh;
    bool knows, large, surveying, stirred_meanwhile;
    int64_t stirred; /* on loop_now's clock: the first event since the last survey, or 0 */
    struct timer timer;
};

static VEC(struct watcher *) watchers;
/* One serves them all, since a user may have only 128. */
static int inotify = -1;

static void look(void *context);

static int64_t quiet_ms(const struct watcher *watcher)
{
    return (int64_t)(json_number(watcher->armed->props, "debounce", 0.2) * 1000);
}

static void stir(struct watcher *watcher)
{
    if (watcher->surveying) {
        watcher->stirred_meanwhile = true;
        return;
    }
    watcher->stirred = watcher->stirred ? watcher->stirred : loop_now();
    int64_t left = watcher->stirred + MOST_WAITS * quiet_ms(watcher) - loop_now();
    timer_start(&watcher->timer, CLAMP(left, 0, quiet_ms(watcher)), look, watcher);
}

#ifdef __linux__
/* With a NULL name, whether it has that watch at all. */
static bool concerns(const struct watcher *watcher, int watch, const char *name)
{
    VEC_EACH (lookout, watcher->seen.lookouts)
        if (lookout->watch == watch &&
            (!name || (lookout->name ? text_same(lookout->name, name) : !survey_ignores(name))))
            return true;
    return false;
}

static void hear_event(const struct inotify_event *event)
{
    bool wanted = event->mask & (IN_Q_OVERFLOW | IN_IGNORED);
    VEC_EACH (each, watchers) {
        struct watcher *watcher = *each;
        /* A survey that is under way has lookouts that are not known here yet. */
        wanted = wanted || watcher->surveying || concerns(watcher, event->wd, NULL);
        if (watcher->surveying || event->mask & IN_Q_OVERFLOW ||
            concerns(watcher, event->wd, event->len ? event->name : NULL))
            stir(watcher);
    }
    if (!wanted)
        inotify_rm_watch(inotify, event->wd);
}

static void hear(void *context, int fd, short events)
{
    _Alignas(struct inotify_event) char bytes[16 << 10];
    ssize_t length = read(fd, bytes, sizeof bytes);
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *event = (const void *)(bytes + at);
        hear_event(event);
        at += (ssize_t)(sizeof *event + event->len);
    }
}

static bool open_inotify(struct error *err)
{
    if (inotify < 0 && (inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) < 0)
        return fail(err, "cannot watch files: %s", strerror(errno));
    loop_watch(inotify, POLLIN, hear, NULL);
    return true;
}
#else
static bool open_inotify(struct error *err)
{
    return true;
}
#endif

static void watcher_free(struct watcher *watcher)
{
    VEC_DROP(watchers, watcher);
    survey_free(&watcher->seen);
    survey_free(&watcher->fresh);
    free(watcher->path);
    free(watcher->glob);
    free(watcher->home);
    free(watcher);
    if (!watchers.count && inotify >= 0) {
        loop_unwatch(inotify);
        close(inotify);
        inotify = -1;
    }
}

static void note_change(cJSON *event, const char *path, const char *change)
{
    AUTO_BUF struct buf text = {0};
    text_adopt(&text, path, strlen(path));
    long count = json_long(event, "count", 0);
    if (!count) {
        json_set_text(event, "path", text.data);
        json_set_text(event, "change", change);
    }
    if (count < PATHS_TOLD)
        json_push(json_array_at(event, "paths"), json_string(text.data));
    json_set_number(event, "count", (double)count + 1);
}

/* Empty if they are the same. */
static cJSON *difference(const struct survey *before, const struct survey *after)
{
    cJSON *event = json_object();
    for (size_t i = 0, j = 0; i < before->files.count || j < after->files.count;) {
        int order = i == before->files.count ? 1
                    : j == after->files.count
                        ? -1
                        : strcmp(before->files.at[i].path, after->files.at[j].path);
        if (order < 0)
            note_change(event, before->files.at[i].path, "deleted");
        else if (order > 0 || before->files.at[i].stamp != after->files.at[j].stamp)
            note_change(event, after->files.at[j].path, order ? "created" : "changed");
        i += order <= 0;
        j += order >= 0;
    }
    return event;
}

static void tell(struct watcher *watcher)
{
    AUTO_JSON cJSON *data = difference(&watcher->seen, &watcher->fresh);
    if (!data->child)
        return;
    AUTO_FREE char *key = xformat("file %llx", (unsigned long long)watcher->fresh.stamp);
    /* Nothing says who wrote a file, but one that changes while it fires may be its own work. */
    int64_t since = watcher->stirred ? loop_now() - watcher->stirred : POLL_MS;
    int64_t cause = queue_suspect(watcher->armed->automation, since + 20);
    armed_fire(watcher->armed, (struct event){.key = key,
                                              .data = data,
                                              .cause = cause,
                                              .since = watcher->seen.time,
                                              .guessed = true});
}

static void surveyed(void *context)
{
    struct watcher *watcher = context;
    watcher->surveying = false;
    if (!watcher->armed) {
        watcher_free(watcher);
        return;
    }
    const char *problem = watcher->fresh.problem.text;
    if (watcher->knows && !*problem)
        tell(watcher);
    watcher->knows = !*problem;
    armed_report(watcher->armed, *problem ? problem : NULL);
    survey_free(&watcher->seen);
    if (watcher->fresh.too_many)
        survey_free(&watcher->fresh);
    watcher->seen = watcher->fresh;
    watcher->fresh = (struct survey){0};
    watcher->stirred = 0;
    if (inotify < 0)
        timer_start(&watcher->timer, POLL_MS, look, watcher);
    else if (watcher->stirred_meanwhile && watcher->knows)
        stir(watcher);
    watcher->stirred_meanwhile = false;
}

static void survey(void *context)
{
    struct watcher *watcher = context;
    survey_free(&watcher->fresh);
    watcher->fresh =
        survey_take((struct survey_order){watcher->path, watcher->glob, watcher->home, inotify,
                                          watcher->large ? MOST_ENTRIES : WITHIN_A_FRAME});
}

static void look(void *context)
{
    struct watcher *watcher = context;
    if (!watcher->large) {
        survey(watcher);
        watcher->large = watcher->fresh.too_many;
    }
    watcher->surveying = watcher->large;
    if (watcher->large)
        worker_run(survey, surveyed, watcher);
    else
        surveyed(watcher);
}

static bool is_in_home(const char *path)
{
    return text_same(path, "~") || text_starts(path, "~/");
}

static bool check(const cJSON *props, struct error *err)
{
    const char *path = json_text(props, "path");
    if (*path != '/' && !is_in_home(path))
        return fail(err, "trigger.props.path: start it with / or ~/, since levi may be running in "
                         "any folder");
    return !strchr(json_text_or(props, "glob", ""), '/') ||
           fail(err, "trigger.props.glob: it is for names, so it cannot have a /");
}

static void arm(struct armed *armed)
{
    const char *path = json_text_or(armed->props, "path", "/");
    const char *home = is_in_home(path) ? getenv("HOME") : "";
    struct error err;
    if (!home || !open_inotify(&err)) {
        armed_report(armed, home ? err.text : "HOME is not set");
        return;
    }
    struct watcher *watcher = armed->state = xmalloc(sizeof *watcher);
    /* Its own store is left out, since every firing changes that. */
    *watcher = (struct watcher){armed, xformat("%s%s", home, path + is_in_home(path)),
                                .home = home_path("")};
    for (size_t end = strlen(watcher->path); end > 1 && watcher->path[end - 1] == '/';)
        watcher->path[--end] = '\0';
    xreplace(&watcher->glob, json_text(armed->props, "glob"));
    VEC_PUSH(watchers, watcher);
    look(watcher);
}

static void disarm(struct armed *armed)
{
    struct watcher *watcher = armed->state;
    if (!watcher)
        return;
    timer_stop(&watcher->timer);
    watcher->armed = NULL;
    if (!watcher->surveying)
        watcher_free(watcher);
}

const struct trigger file_trigger = {"file", check, .arm = arm, .disarm = disarm};
