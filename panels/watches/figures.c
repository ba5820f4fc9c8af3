#include "panels/watches/figures.h"

#include "capabilities/watches/report.h"
#include "core/base/text.h"
#include "core/docs/doc.h"
#include "core/runs/follow.h"
#include "core/store/peers.h"
#include "tui/shell/shell.h"

static cJSON *report;
static bool fresh;
static unsigned long version, docs_then;

static void changed(void *follower)
{
    /* No draw has asked since the last change, so neither panel is in view. */
    if (!fresh)
        follow_stop(follower);
    fresh = false;
    shell_redraw_soon();
}

const cJSON *figures_now(void)
{
    static struct follower follower = {changed, &follower};
    if (fresh && docs_then == docs_version_of(watch_type))
        return report;
    follow_start(&follower);
    cJSON_Delete(report);
    report = watches_report();
    JSON_EACH (server, json_get(report, "servers"))
        peers_await_end(server->valuestring);
    fresh = true;
    docs_then = docs_version_of(watch_type);
    version++;
    return report;
}

unsigned long figures_version(void)
{
    return version;
}

const struct colour_look *figures_look(const cJSON *watch)
{
    static const struct colour_look looks[] = {
        {"unknown", "?", STYLE_MUTED}, {"green", "✓", STYLE_OK}, {"red", "✗", STYLE_DANGER}};
    for (size_t i = 0; i < COUNT(looks); i++)
        if (text_same(looks[i].colour, json_text(watch, "colour")))
            return &looks[i];
    return looks;
}
