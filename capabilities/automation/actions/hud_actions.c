/* notify, open-panel and pick-persona: each is a directive. */
#include "capabilities/automation/actions/deed.h"
#include "capabilities/automation/actions/directives.h"
#include "capabilities/notice.h"
#include "core/base/text.h"
#include "core/providers/secrets.h"

enum { NOTICE_LIMIT = 2000 };

/* Nobody being there fails nothing, so that the actions after it still run. */
static bool direct(struct call *call, const char *type, const cJSON *props)
{
    bool heard = directive_send(call, type, props);
    json_set_bool(call->result, "delivered", heard);
    return call_say(call, heard ? "Sent to the HUD." : "No HUD is open.");
}

static bool notify(const struct deed *deed, struct error *err)
{
    AUTO_FREE char *filled = deed_text(deed, "text");
    AUTO_BUF struct buf text = {0};
    buf_put(&text, filled);
    /* Before the cut, since half of a key would not be recognised. */
    secrets_scrub(&text);
    AUTO_BUF struct buf line = {0};
    text_harmless(&line, buf_text(&text), text_fit(buf_text(&text), NOTICE_LIMIT));
    /* One line, or a value could pass for another entry in the log. */
    for (char *at = line.data; at && (at = strpbrk(at, "\n\t"));)
        *at = ' ';
    AUTO_JSON cJSON *props = json_object();
    json_set_text(props, "text", buf_text(&line));
    json_set_text(deed->call->result, "text", buf_text(&line));
    if (!directives_obeyed_here())
        notice("%s: %s", caller_name(deed->call->caller), buf_text(&line));
    return direct(deed->call, "notify", props);
}

static bool open_panel(const struct deed *deed, struct error *err)
{
    return direct(deed->call, "open-panel", deed->props);
}

static bool pick_persona(const struct deed *deed, struct error *err)
{
    const char *name = json_text(deed->props, "persona");
    return doc_find(persona_type, name, NULL) ? direct(deed->call, "pick-persona", deed->props)
                                              : fail(err, "there is no persona \"%s\"", name);
}

const struct action_type notify_action = {"notify", notify};
const struct action_type open_panel_action = {"open-panel", open_panel};
const struct action_type pick_persona_action = {"pick-persona", pick_persona};
