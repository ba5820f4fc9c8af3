#include "capabilities/pages/page.h"

#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/docs/diff.h"
#include "core/docs/refs.h"
#include "core/docs/save.h"
#include "core/docs/schema.h"

/* A list stops here, and says how many more a query could find. */
enum { PAGE_LIST_LIMIT = 100 };
/* With more rules than this, each step of a save takes a good part of a frame. */
enum { FEW_RULES = 1000 };

const char *page_text(const struct call *call, const char *argument)
{
    return json_text(call->arguments, argument);
}

static bool contains(const char *text, const char *folded)
{
    AUTO_FREE char *whole = text_folded(text ? text : "");
    return strstr(whole, folded);
}

bool page_matches(const struct call *call, const char *name, const char *description)
{
    if (!page_text(call, "query"))
        return true;
    AUTO_FREE char *query = text_folded(page_text(call, "query"));
    return contains(name, query) || contains(description, query);
}

bool page_lists(const struct call *call, struct doc *doc)
{
    return !page_text(call, "query") ||
           page_matches(call, doc->name, json_text(draft_body(doc), "description"));
}

cJSON *page_add_entry(cJSON *list, struct doc *doc)
{
    cJSON *entry = json_push(list, json_object());
    json_set_text(entry, "name", doc->name);
    json_set_text(entry, "description", json_text(draft_body(doc), "description"));
    return entry;
}

bool page_list(struct call *call, struct error *err)
{
    AUTO_FREE char *key = xformat("%s%s", call->doc->type->name, doctype_ending(call->doc->type));
    cJSON *list = json_array_at(call->result, key);
    struct docs docs = docs_of(call->doc->type);
    size_t found = 0;
    VEC_EACH (doc, docs) {
        if (!page_lists(call, *doc) || ++found > PAGE_LIST_LIMIT)
            continue;
        cJSON *entry = page_add_entry(list, *doc);
        if (*doc == call->doc)
            json_set_bool(entry, "selected", true);
        if (*doc == call->caller->persona)
            json_set_bool(entry, "you", true);
        if (draft_changed(*doc))
            json_set_bool(entry, "unsaved_changes", true);
        if (!(*doc)->approved)
            json_set_bool(entry, "inert", true);
    }
    if (found > PAGE_LIST_LIMIT)
        json_set_number(call->result, "more_found_by_query", (double)(found - PAGE_LIST_LIMIT));
    return true;
}

bool page_get(struct call *call, struct error *err)
{
    const char *name = page_text(call, "name");
    struct doc *selected = call->doc, *doc = name ? doc_find(selected->type, name, err) : selected;
    if (!doc)
        return false;
    call->doc = doc;
    page_describe(call);
    json_set_bool(call->result, "selected", doc == selected);
    json_set(call->result, doc->type->name, json_copy(draft_body(doc)));
    return true;
}

/* Models often quote a number or a mapping. */
cJSON *page_value(const struct call *call)
{
    const cJSON *given = json_get(call->arguments, "value");
    const cJSON *schema =
        schema_property(doctype_schema(call->doc->type), page_text(call, "field"));
    if (!cJSON_IsString(given) || text_same(json_text(schema, "type"), "string"))
        return json_copy(given);
    if (!*given->valuestring)
        return NULL;
    cJSON *parsed = json_parse(given->valuestring, NULL);
    return parsed ? parsed : json_copy(given);
}

static void add_warnings(struct call *call)
{
    cJSON *warnings = json_array();
    refs_warn(call->doc->type, draft_body(call->doc), warnings);
    if (json_first(warnings))
        json_set(call->result, "warnings", warnings);
    else
        cJSON_Delete(warnings);
}

bool page_weigh_save(struct call *call, struct error *err)
{
    struct doc *doc = call->doc;
    if (!draft_changed(doc)) {
        call->consequence = ROUTINE;
        return true;
    }
    AUTO_JSON cJSON *body = save_preview(doc, &(struct save){0}, err);
    if (!body)
        return false;
    buf_format(&call->hold.summary, "save %s \"%s\"", doc->type->name, doc->name);
    diff_documents(&call->hold.diff, doc_saved(doc), body);
    draft_unconfirmed(doc, &call->hold.authority);
    call->hold.revision = doc->revision;
    return true;
}

static bool write_saved(struct call *call, const cJSON *previewed, unsigned long previewed_at,
                        struct error *err)
{
    struct doc *doc = call->doc;
    AUTO_FREE char *author = caller_author(call->caller);
    struct save how = {author, .pinned = true, call->hold.revision, .previewed = previewed,
                       previewed_at};
    if (!draft_changed(doc))
        call_say(call, "Nothing to save: %s \"%s\" has no changes.", doc->type->name, doc->name);
    else if (save_draft(doc, &how, err))
        call_say(call, "Saved %s \"%s\" as revision %ld.", doc->type->name, doc->name,
                 doc->revision);
    else
        return false;
    json_set_number(call->result, "revision", (double)doc->revision);
    return true;
}

struct long_save {
    unsigned long version; /* of the document, when the gate let it through */
    cJSON *preview;
    unsigned long previewed_at;
};

static void long_save_free(void *state)
{
    AUTO_FREE struct long_save *save = state;
    cJSON_Delete(save->preview);
}

/* Previews, writes and answers, each in a pass of its own. */
static void save_on(void *context)
{
    struct call *call = context;
    struct long_save *save = call->state;
    struct error err = {
        "the draft or the saved version changed meanwhile; read it again, then ask again"};
    bool going = !call->done && call->doc->version == save->version;
    if (call->done) {
        add_warnings(call);
    } else if (going && !save->preview) {
        going = (save->preview = save_preview(call->doc, &(struct save){0}, &err));
        save->previewed_at = docs_version();
    } else if (going) {
        going = call->done = write_saved(call, save->preview, save->previewed_at, &err);
    }
    if (going)
        timer_start(&call->timer, 0, save_on, call);
    else
        call_finish(call, err.text);
}

bool page_save(struct call *call, struct error *err)
{
    if (draft_changed(call->doc) &&
        json_count(json_get(draft_body(call->doc), "rules")) > FEW_RULES) {
        struct long_save *save = xmalloc(sizeof *save);
        *save = (struct long_save){call->doc->version};
        call_defer(call, long_save_free, save);
        timer_start(&call->timer, 0, save_on, call);
        return true;
    }
    if (!write_saved(call, NULL, 0, err))
        return false;
    add_warnings(call);
    return true;
}

void page_describe(struct call *call)
{
    call->caller->seen[call->doc->type - doctypes] = call->doc;
    caller_note_read(call->caller, call->doc);
    json_set_text(call->result, "name", call->doc->name);
    json_set_number(call->result, "revision", (double)call->doc->revision);
    json_set_bool(call->result, "unsaved_changes", draft_changed(call->doc));
}

bool page_check_read(const struct call *call, struct error *err)
{
    unsigned long read_at = caller_read_at(call->caller, call->doc);
    return call_author(call) == BY_OPERATOR || !read_at ||
           draft_edited_by_hand(call->doc) <= read_at ||
           fail(err,
                "the operator has edited \"%s\" since you read it; read it again, and keep "
                "their changes",
                call->doc->name);
}

bool page_drafted(struct call *call)
{
    add_warnings(call);
    if (!draft_changed(call->doc))
        return call_say(call, "It matches what is saved.");
    if (draft_unconfirmed(call->doc, NULL))
        call_say(call, "Changes to authority take effect once the operator confirms them.");
    return call_say(call, "Draft of \"%s\"; not saved yet.", call->doc->name);
}

bool page_select(struct call *call, struct doc *doc, struct error *err)
{
    const struct page_host *host = selection_host();
    if (doc != call->doc && host && host->typing_in(doc->type))
        return fail(err, "the operator has %s \"%s\" open for typing; ask them to close it first",
                    doc->type->name, call->doc->name);
    selection_set(doc);
    call->doc = call->caller->seen[doc->type - doctypes] = doc;
    return true;
}

bool page_open_panel(struct call *call, struct error *err)
{
    const char *panel = page_text(call, "panel");
    if (!selection_host())
        return call_say(call, "There is no screen here, so the %s panel stays closed.", panel);
    selection_host()->show(call->tool->scope, panel);
    return call_say(call, "The %s panel is open on \"%s\".", panel, call->doc->name);
}
