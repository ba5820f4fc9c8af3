/*
 * The tools of the catalogue tabs, which differ only in their type of document. None sets a name:
 * tools and skills are granted by name, so a rename could be a grant.
 */
#include "capabilities/automation/actions/action.h"
#include "capabilities/pages/page.h"
#include "capabilities/pages/pages.h"
#include "capabilities/selection.h"
#include "core/automation/automation.h"

/* The tab may be showing a row that is no document. */
static void show(const struct call *call)
{
    if (selection_host())
        selection_host()->show(call->tool->scope, NULL);
}

static bool get(struct call *call, struct error *err)
{
    if (!page_get(call, err))
        return false;
    if (call->doc->type == automation_type) {
        json_set(call->result, "trigger_types", json_copy(trigger_rows()));
        json_set(call->result, "action_types", json_copy(action_rows()));
    }
    /* A skill's bundle can be megabytes. */
    JSON_EACH (file, json_get(json_get(call->result, call->doc->type->name), "files")) {
        json_set(file, "text", NULL);
        json_set(file, "base64", NULL);
    }
    return true;
}

static bool choose(struct call *call, struct error *err)
{
    struct doc *doc = doc_find(call->doc->type, page_text(call, "name"), err);
    if (!doc || !page_select(call, doc, err))
        return false;
    show(call);
    return call_say(call, "Now editing \"%s\".", doc->name);
}

static bool set_field(struct call *call, struct error *err)
{
    const char *field = page_text(call, "field");
    if (!page_check_read(call, err) ||
        !draft_set(call->doc, field, page_value(call), call_author(call), err))
        return false;
    show(call);
    return call_say(call, "Set %s.", field) && page_drafted(call);
}

/*
 * What an import would need approved, such as a command or where a key goes, an agent may change
 * only with the operator looking: as with registering a service, no option answers for them.
 */
static bool weigh_save(struct call *call, struct error *err)
{
    struct doc *doc = call->doc;
    AUTO_JSON cJSON *trusted = doctype_to_approve(doc->type, draft_trusted(doc));
    AUTO_JSON cJSON *drafted = doctype_to_approve(doc->type, draft_body(doc));
    if (!json_equal(trusted, drafted))
        call->hold.guards |= GUARD_IN_PERSON;
    return page_weigh_save(call, err);
}

#define TAB_TOOLS(tab, noun) TAB_TOOLS_OF(tab, noun, #noun "s")
#define TAB_TOOLS_OF(tab, noun, plural)                                                            \
    {                                                                                              \
        "seeds/tools/" tab "-tab",                                                                 \
            (const struct executor[]){                                                             \
                {"list_" plural, page_list},                                                       \
                {"get_" #noun, get},                                                               \
                {"select_" #noun, choose},                                                         \
                {"set_" #noun "_field", set_field, .edits = true},                                 \
                {"save_" #noun, page_save, weigh_save, .edits = true, .saves = true},              \
                {0},                                                                               \
            },                                                                                     \
            &noun##_type                                                                           \
    }

const struct toolset tools_tab_tools = TAB_TOOLS("tools", functioncall);
const struct toolset skills_tab_tools = TAB_TOOLS("skills", skill);
const struct toolset services_tab_tools = TAB_TOOLS("services", service);
const struct toolset toolbanks_tab_tools = TAB_TOOLS("toolbanks", toolbank);
const struct toolset providers_tab_tools = TAB_TOOLS("providers", provider);
const struct toolset watches_tab_tools = TAB_TOOLS_OF("watches", watch, "watches");
const struct toolset apps_tab_tools = TAB_TOOLS("apps", app);
const struct toolset projects_tab_tools = TAB_TOOLS("projects", project);
const struct toolset automation_tab_tools = TAB_TOOLS("automation", automation);
