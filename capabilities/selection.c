#include "capabilities/selection.h"

#include "core/docs/draft.h"
#include "core/maps/map.h"

#define DEFAULT_PERSONA "guide"

static struct doc *selected[DOCTYPE_ROOM];
static char *selected_rule;
static unsigned long rule_checked_at; /* docs_shape when that rule was last seen to exist */
static const struct page_host *page_host;
static bool map_chosen; /* until then, a screen's map follows its persona */

static struct doc *first_map_of(struct doc *persona)
{
    const cJSON *name =
        doc_exists(persona) ? json_first(json_get(draft_body(persona), "maps")) : NULL;
    return name ? doc_find(map_type, name->valuestring, NULL) : NULL;
}

struct doc *selection_get(const struct doctype *type)
{
    struct doc **slot = &selected[type - doctypes];
    if (!doc_exists(*slot))
        *slot = type == persona_type ? doc_find(type, DEFAULT_PERSONA, NULL) : NULL;
    if (!*slot && type == map_type)
        *slot = first_map_of(selected[persona_type - doctypes]);
    if (!*slot && docs_of(type).count)
        *slot = docs_of(type).at[0];
    return *slot;
}

void selection_set(struct doc *doc)
{
    struct doc **slot = &selected[doc->type - doctypes];
    if (doc->type == map_type && *slot != doc)
        xreplace(&selected_rule, NULL);
    map_chosen |= doc->type == map_type;
    if (doc->type == persona_type && page_host && !map_chosen)
        selected[map_type - doctypes] = NULL;
    *slot = doc;
    bool recovered = draft_recover(doc);
    if (page_host)
        page_host->changed(recovered ? doc : NULL);
}

const char *selection_rule(void)
{
    struct doc *map = selection_get(map_type);
    if (selected_rule && rule_checked_at == docs_shape())
        return selected_rule;
    rule_checked_at = docs_shape();
    const cJSON *body = map ? draft_body(map) : NULL;
    if (!map_rule(body, selected_rule, NULL))
        xreplace(&selected_rule, json_text(json_first(json_get(body, "rules")), "id"));
    return selected_rule;
}

void selection_set_rule(const char *id)
{
    xreplace(&selected_rule, id);
    rule_checked_at = 0;
    if (page_host)
        page_host->changed(NULL);
}

void selection_host_with(const struct page_host *host)
{
    page_host = host;
}

const struct page_host *selection_host(void)
{
    return page_host;
}
