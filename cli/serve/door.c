#include "cli/serve/door.h"

#include <arpa/inet.h>
#include <strings.h>
#include <time.h>

#include "capabilities/apps/app.h"
#include "capabilities/apps/keys.h"
#include "capabilities/watches/metrics.h"
#include "cli/serve/body.h"
#include "cli/serve/routes.h"
#include "core/base/text.h"
#include "core/store/backlog.h"
#include "core/store/db.h"

static const char *listening_name, *proxy_name;
static loop_fn *store_replaced;

static bool is_proxy(const struct url *url)
{
    return proxy_name && !strcasecmp(url->host, proxy_name);
}

/* A web page can point a name of its own at this machine, but it cannot own an address. */
static bool is_ours(const struct url *url)
{
    struct in6_addr address;
    return url_is_loopback(url) || inet_pton(AF_INET, url->host, &address) == 1 ||
           inet_pton(AF_INET6, url->host, &address) == 1 || text_same(url->host, listening_name) ||
           is_proxy(url);
}

static bool check_place(const struct visit *visit, struct error *err)
{
    const char *host = visit_header(visit, "host"), *origin = visit_header(visit, "origin");
    AUTO_FREE char *address = xformat("http://%s", host ? host : "");
    struct url here, from;
    if (!url_parse(address, &here, NULL) || *here.rest || !is_ours(&here))
        return fail(err, "the Host header does not name this server; behind a proxy, give the "
                         "proxy's name to `levi serve --public-host`");
    return !origin ||
           (url_parse(origin, &from, NULL) && (url_same_origin(&from, &here) || is_proxy(&from))) ||
           fail(err, "a page from another origin may not call this server");
}

static bool check_key(struct visit_state *own)
{
    static const char scheme[] = "Bearer ";
    const char *header = visit_header(&own->visit, "authorization");
    if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0)
        return false;
    AUTO_FREE char *key = text_trimmed(header + strlen(scheme));
    own->visit.app = app_key_check(key, &own->visit.key);
    return own->visit.app;
}

/* The {parts} of the path, or NULL if it does not fit the pattern. */
static cJSON *match(const char *pattern, const char *path)
{
    cJSON *parts = NULL;
    while (*pattern == '/' && *path == '/') {
        size_t wanted = strcspn(++pattern, "/"), given = strcspn(++path, "/");
        if (*pattern == '{' && given) {
            AUTO_FREE char *name = xstrndup(pattern + 1, wanted - 2);
            AUTO_FREE char *value = httpd_decoded(path, given);
            parts = parts ? parts : json_object();
            json_set_text(parts, name, value);
        } else if (wanted != given || memcmp(pattern, path, given) != 0) {
            break;
        }
        pattern += wanted;
        path += given;
        if (!*pattern && !*path)
            return parts ? parts : json_object();
    }
    cJSON_Delete(parts);
    return NULL;
}

static bool is_granted(struct doc *app, const char *permission)
{
    if (!permission)
        return true;
    AUTO_FREE char *kind = xstrndup(permission, strcspn(permission, ":"));
    const char *rest = permission + strlen(kind) + 1;
    AUTO_FREE char *name = xstrndup(rest, strcspn(rest, ":"));
    return text_same(kind, "db") && text_same(name, rest) ? app_may_write(app, name)
                                                          : app_may(app, kind, name);
}

static void find_route(struct visit_state *own)
{
    struct visit *visit = &own->visit;
    AUTO_BUF struct buf methods = {0};
    for (const struct api_route *const *list = routes; *list; list++) {
        for (const struct api_route *route = *list; route->path; route++) {
            cJSON *parts = match(route->path, own->request->path);
            bool fits = parts && is_granted(visit->app, route->permission);
            if (fits && text_same(route->method, own->request->method)) {
                visit->route = route;
                visit->path = own->path = parts;
                return;
            }
            if (fits)
                buf_join(&methods, ", ", route->method);
            cJSON_Delete(parts);
        }
    }
    if (!methods.length) {
        visit_absent(visit);
        return;
    }
    visit_set_header(visit, "Allow", buf_text(&methods));
    visit_fail(visit, 405, "this path takes only %s", buf_text(&methods));
}

/* What was saved or restored a moment ago must not depend on its poke arriving first. */
static void catch_up(void)
{
    static int64_t seen = -1, version = -1;
    int64_t changes = db_changes();
    if (changes == seen)
        return;
    seen = changes;
    /* This one moves only when another process writes, and ours does so for every turn. */
    int64_t before = version;
    version = db_run("PRAGMA data_version");
    if (db_replaced()) {
        store_replaced(NULL);
        seen = version = -1;
    } else if (version != before) {
        docs_refresh();
    }
}

static void head(struct httpd_request *request)
{
    catch_up();
    struct visit_state *own = visit_open(request);
    struct error err;
    if (!check_place(&own->visit, &err)) {
        visit_fail(&own->visit, 403, "%s", err.text);
    } else if (!check_key(own)) {
        visit_set_header(&own->visit, "WWW-Authenticate", "Bearer realm=\"levi\"");
        visit_fail(&own->visit, 401,
                   "the key is missing, unknown or revoked; send one from `levi key APP` as "
                   "\"Authorization: Bearer KEY\"");
    } else {
        find_route(own);
    }
}

static void excess(struct httpd_request *request, int status, const char *reason)
{
    visit_fail(request->context, status, "%s", reason);
}

/* Most routes take less than one of loop_now's ticks. */
static double fine_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void handle_after_waiting(void *context);

static void handle(void *context)
{
    struct visit_state *own = context;
    struct visit *visit = &own->visit;
    bool waits = !own->answered && !text_same(visit->route->method, "GET") &&
                 backlog_wait(handle_after_waiting, own);
    visit_defer(visit, waits ? backlog_leave : NULL, own);
    if (waits)
        return;
    if (!own->answered)
        visit->route->handle(visit);
    AUTO_FREE char *name = xformat("%s %s", visit->route->method, visit->route->path);
    metrics_note_route(name, fine_now() - own->began);
}

/* The write that it waited for may have been a restore, or the end of its key. */
static void handle_after_waiting(void *context)
{
    const struct visit_state *own = context;
    catch_up();
    if (!own->answered && !app_key_stands(own->visit.key))
        door_review();
    handle(context);
}

static void whole(struct httpd_request *request)
{
    struct visit_state *own = request->context;
    own->began = fine_now();
    own->visit.query = own->query = httpd_query(request);
    body_read(own, handle);
}

static void room(struct httpd_request *request)
{
    struct visit_state *own = request->context;
    if (own->room && !own->answered)
        own->room(own->state);
}

bool door_open(struct url *address, const char *public_name, loop_fn *replaced, struct error *err)
{
    static const struct httpd_events events = {head, excess, whole, room, visit_close};
    listening_name = address->host;
    proxy_name = public_name;
    store_replaced = replaced;
    return httpd_start(address->host, &address->port, &events, err);
}

static bool has_lost_its_key(const struct visit_state *visit)
{
    return !app_key_stands(visit->visit.key);
}

void door_review(void)
{
    visits_dismiss(has_lost_its_key, 401, "the key was revoked");
}

static bool is_any(const struct visit_state *visit)
{
    return true;
}

void door_clear(const char *reason)
{
    visits_dismiss(is_any, 503, reason);
}

void door_close(void)
{
    door_clear("the server is stopping");
    httpd_stop();
}
