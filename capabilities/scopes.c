#include "capabilities/scopes.h"

#include "capabilities/tools.h"
#include "core/base/text.h"

static cJSON *open_counts; /* by scope; present once it has been seen */
static unsigned long version;
static loop_fn *observer;

static void count(const char *scope, int change)
{
    if (!tools_page(scope))
        die("scope %s is not declared", scope);
    open_counts = open_counts ? open_counts : json_object();
    json_set_number(open_counts, scope, json_number(open_counts, scope, 0) + change);
    version++;
    if (observer)
        observer(NULL);
}

void scope_open(const char *scope)
{
    count(scope, +1);
}

void scope_close(const char *scope)
{
    count(scope, -1);
}

enum scope_state scope_state(const char *scope)
{
    long open = json_long(open_counts, scope, -1);
    return open > 0 ? SCOPE_LIVE : open == 0 ? SCOPE_SEEN : SCOPE_UNSEEN;
}

cJSON *scopes_live(void)
{
    cJSON *live = json_array();
    struct scopes scopes = tools_scopes();
    VEC_EACH (scope, scopes) {
        if (scope_state(*scope) != SCOPE_LIVE)
            continue;
        cJSON *entry = json_push(live, json_object());
        json_set_text(entry, "surface", *scope);
        json_set_text(entry, "briefing", json_text(tools_page(*scope), "briefing"));
    }
    return live;
}

unsigned long scopes_version(void)
{
    return version;
}

void scopes_observe(loop_fn *changed)
{
    observer = changed;
}
