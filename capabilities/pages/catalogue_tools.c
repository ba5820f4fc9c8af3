/*
 * The tools of the catalogue tabs, which differ only in their type of document. None sets a name:
 * tools and skills are granted by name, so a rename could be a grant.
 */
#include "capabilities/automation/actions/action.h"
#include "capabilities/pages/page.h"
#include "capabilities/selection.h"
#include "core/automation/automation.h"
#include "core/base/assets.h"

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

/* In the order of seeds/tools/tabs.yaml, which names them. */
static const struct executor executors[] = {
    {.run = page_list},
    {.run = get},
    {.run = choose},
    {.run = set_field, .edits = true},
    {.run = page_save, weigh_save, .edits = true, .saves = true},
};

const struct toolset *page_tab_tools(const struct doctype *type)
{
    AUTO_FREE char *name = xformat("seeds/tools/tabs/%s", type->name);
    const struct asset *seed = asset_find(name);
    if (!seed)
        return NULL;
    struct {
        struct toolset set;
        const struct doctype *type;
        struct executor executors[COUNT(executors) + 1];
    } *tab = xcalloc(1, sizeof *tab);
    tab->set = (struct toolset){seed->name, tab->executors, &tab->type};
    tab->type = type;
    const char *head = seed->heads;
    for (size_t i = 0; i < COUNT(executors); i++) {
        tab->executors[i] = executors[i];
        tab->executors[i].name = head += strlen(head) + 1;
    }
    return &tab->set;
}
