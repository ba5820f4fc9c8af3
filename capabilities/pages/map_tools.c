/* The tools of the map editor. */
#include "capabilities/lint/lint.h"
#include "capabilities/pages/page.h"
#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/docs/patch.h"
#include "core/maps/map.h"
#include "core/maps/rules.h"

enum { MOST_WARNINGS = 100, MOST_LISTED = 1000 };

static void describe_map(struct call *call, const struct findings *findings)
{
    const cJSON *body = draft_body(call->doc);
    AUTO_COMPILED struct compiled compiled = compile_map(call->doc, VIEW_DRAFTS);
    page_describe(call);
    cJSON *result = call->result;
    json_set_text(result, "description", json_text(body, "description"));
    json_set_number(result, "rules", (double)json_count(json_get(body, "rules")));
    json_set_number(result, "links", (double)json_count(json_get(body, "links")));
    json_set_number(result, "tokens",
                    (double)text_tokens(buf_text(&compiled.text), compiled.text.length));
    json_set(result, "surfaces", json_copy(json_get(body, "surfaces")));
    if (!call->doc->approved)
        json_set_bool(result, "surfaces_inert", true);
    json_set(result, "capabilities", json_copy(json_get(body, "capabilities")));
    json_set_text(result, "selected_rule", selection_rule());
    json_set(result, "kinds", json_copy(json_get(tools_page(call->tool->scope), "kinds")));
    cJSON *used_by = json_array_at(result, "used_by");
    struct users users = refs_users(map_type->name, call->doc->name, VIEW_DRAFTS);
    VEC_EACH (user, users)
        json_push(used_by, json_string((*user)->name));
    VEC_FREE(users);
    struct findings shown = {findings->at, MIN(findings->count, MOST_WARNINGS)};
    findings_to_json(&shown, json_array_at(result, "warnings"));
    if (findings->count > shown.count)
        json_set_number(result, "more_warnings", (double)(findings->count - shown.count));
}

/* A large map takes several passes of the loop to check. */
struct survey {
    struct linting *linting;
    unsigned long version;
    bool checked;
};

static void survey_free(void *state)
{
    AUTO_FREE struct survey *survey = state;
    lint_abandon(survey->linting);
}

static void conclude(struct call *call, struct survey *survey)
{
    AUTO_FINDINGS struct findings findings = lint_end(survey->linting);
    survey->linting = NULL;
    describe_map(call, &findings);
}

static void survey_on(void *context)
{
    struct call *call = context;
    struct survey *survey = call->state;
    if (!doc_exists(call->doc)) {
        call_finish(call, "the map was deleted meanwhile");
        return;
    }
    if (survey->version != docs_version()) {
        lint_abandon(survey->linting);
        *survey = (struct survey){lint_begin(call->doc, VIEW_DRAFTS), docs_version()};
    } else if (!survey->checked) {
        survey->checked = lint_advance(survey->linting);
    } else {
        conclude(call, survey);
        call_finish(call, NULL);
        return;
    }
    timer_start(&call->timer, 0, survey_on, call);
}

static bool get_map_overview(struct call *call, struct error *err)
{
    struct survey *survey = xmalloc(sizeof *survey);
    *survey = (struct survey){lint_begin(call->doc, VIEW_DRAFTS), docs_version()};
    if (lint_advance(survey->linting)) {
        conclude(call, survey);
        survey_free(survey);
    } else {
        call_defer(call, survey_free, survey);
        timer_start(&call->timer, 0, survey_on, call);
    }
    return true;
}

static bool list_rules(struct call *call, struct error *err)
{
    page_describe(call);
    const cJSON *body = draft_body(call->doc);
    size_t first = (size_t)json_long(call->arguments, "from", 1), position = 0;
    cJSON *rules = json_array_at(call->result, "rules"),
          *links = json_array_at(call->result, "links");
    AUTO_INDEX struct index listed = {0};
    JSON_EACH (rule, json_get(body, "rules")) {
        if (++position >= first && listed.count < MOST_LISTED)
            index_add(&listed, json_text(json_push(rules, json_copy(rule)), "id"), 0);
    }
    JSON_EACH (link, json_get(body, "links"))
        if (index_find(&listed, json_text(link, "from")) >= 0)
            json_push(links, json_copy(link));
    if (first + listed.count <= position)
        json_set_number(call->result, "more_from", (double)(first + listed.count));
    return true;
}

static bool read_compiled_map(struct call *call, struct error *err)
{
    AUTO_COMPILED struct compiled compiled = compile_map(call->doc, VIEW_DRAFTS);
    page_describe(call);
    json_set_text(call->result, "text", buf_text(&compiled.text));
    return true;
}

static struct rules_edit begin_edit(const struct call *call)
{
    return rules_begin(call->doc, call_author(call), true);
}

/* Brings the rule into view, unless that would pull it from under the operator's keys. */
static bool show_rule(const char *id)
{
    bool free_to_move = !selection_host() || !selection_host()->typing_in(map_type);
    if (free_to_move)
        selection_set_rule(id);
    return free_to_move;
}

static bool add_rules(struct call *call, struct error *err)
{
    const cJSON *rules = json_get(call->arguments, "rules");
    size_t count = 0;
    JSON_EACH (rule, rules) {
        if (text_blank(json_text(rule, "text")))
            return fail(err, "rules[%zu].text: must not be blank; no rule was added", count);
        count++;
    }
    struct rules_edit edit = begin_edit(call);
    const cJSON *ids = json_set(call->result, "ids", rules_append(&edit, rules));
    if (!rules_end(&edit, true, err))
        return false;
    show_rule(cJSON_GetStringValue(json_first(ids)));
    call_say(call, "Added %zu rule%s%s", count, plural(count), count > 1 ? "." : ":");
    if (count == 1)
        call_say(call, "%s.", ids->child->valuestring);
    return page_drafted(call);
}

static bool set_rule(struct call *call, struct error *err)
{
    if (!page_check_read(call, err))
        return false;
    const char *id = page_text(call, "id");
    if (json_get(call->arguments, "text") && text_blank(page_text(call, "text")))
        return fail(err, "text: must not be blank; remove_rule removes a rule");
    struct rules_edit edit = begin_edit(call);
    bool ok = json_count(call->arguments) > 1 || fail(err, "give a field to change with the id");
    JSON_EACH (field, call->arguments)
        if (ok && !text_same(field->string, "id"))
            ok = rules_set(&edit, id, field->string, json_copy(field), err);
    if (!rules_end(&edit, ok, err))
        return false;
    show_rule(id);
    return call_say(call, "Changed %s.", id) && page_drafted(call);
}

static bool remove_rule(struct call *call, struct error *err)
{
    const char *id = page_text(call, "id");
    struct rules_edit edit = begin_edit(call);
    return rules_end(&edit, rules_remove(&edit, id, err), err) &&
           call_say(call, "Removed %s.", id) && page_drafted(call);
}

static bool move_rule(struct call *call, struct error *err)
{
    const char *id = page_text(call, "id");
    size_t position = (size_t)json_long(call->arguments, "position", 1) - 1;
    struct rules_edit edit = begin_edit(call);
    if (!rules_end(&edit, rules_move(&edit, id, position, err), err))
        return false;
    show_rule(id);
    position = rules_position(draft_body(call->doc), id);
    return call_say(call, "Moved %s to position %zu.", id, position + 1) && page_drafted(call);
}

static bool set_map_meta(struct call *call, struct error *err)
{
    if (!json_first(call->arguments))
        return fail(err, "give a name, a description or both");
    cJSON *body = sketch_of(draft_body(call->doc));
    JSON_EACH (field, call->arguments)
        json_set(body, field->string, json_copy(field));
    return draft_replace(call->doc, body, call_author(call), err) &&
           call_say(call, "Changed the map.") && page_drafted(call);
}

static bool link_rules(struct call *call, struct error *err)
{
    const char *from = page_text(call, "from"), *to = page_text(call, "to");
    const char *kind = json_text_or(call->arguments, "kind", "before");
    bool linked = !cJSON_IsFalse(json_get(call->arguments, "linked"));
    struct rules_edit edit = begin_edit(call);
    if (!rules_end(&edit,
                   linked ? rules_link(&edit, from, to, kind, err)
                          : rules_unlink(&edit, from, to, err),
                   err))
        return false;
    show_rule(from);
    return call_say(call, "%s %s %s %s.", linked ? "Linked:" : "Unlinked", from,
                    linked ? kind : "and", to) &&
           page_drafted(call);
}

static bool set_tool_policy(struct call *call, struct error *err)
{
    return draft_set(call->doc, "capabilities", json_copy(call->arguments), call_author(call),
                     err) &&
           call_say(call, "Set the map's tool policy.") && page_drafted(call);
}

static bool set_map_surfaces(struct call *call, struct error *err)
{
    const cJSON *surfaces = json_get(call->arguments, "surfaces");
    JSON_EACH (surface, surfaces)
        if (!tools_page(surface->valuestring) &&
            !json_find(json_get(draft_body(call->doc), "surfaces"), surface->valuestring))
            return fail(err, "there is no surface \"%.64s\"; list_known_surfaces has them",
                        surface->valuestring);
    if (!draft_set(call->doc, "surfaces", json_copy(surfaces), call_author(call), err))
        return false;
    call_say(call, "Set the surfaces.");
    if (!call->doc->approved)
        call_say(call, "The map was imported, so they are inert until the operator approves it.");
    return page_drafted(call);
}

static bool list_known_surfaces(struct call *call, struct error *err)
{
    cJSON *list = json_array_at(call->result, "surfaces");
    struct scopes scopes = tools_scopes();
    VEC_EACH (each, scopes) {
        const char *scope = *each;
        const cJSON *page = tools_page(scope);
        cJSON *entry = json_push(list, json_object());
        json_set_text(entry, "id", scope);
        json_set_text(entry, "title", json_text(page, "title"));
        json_set_bool(entry, "open", scope_state(scope) == SCOPE_LIVE);
        json_set_bool(entry, "bound",
                      json_find(json_get(draft_body(call->doc), "surfaces"), scope));
    }
    return true;
}

static bool select_rule(struct call *call, struct error *err)
{
    const char *id = page_text(call, "id");
    if (!map_rule(draft_body(call->doc), id, err))
        return false;
    if (!text_same(id, selection_rule()) && !show_rule(id))
        return fail(err, "the operator is working on another rule; name this one in words instead");
    return call_say(call, "Selected %s.", id);
}

const struct toolset map_tools = {
    "seeds/tools/map-editor",
    (const struct executor[]){
        {"get_map_overview", get_map_overview},
        {"list_rules", list_rules},
        {"read_compiled_map", read_compiled_map},
        {"add_rules", add_rules, .edits = true},
        {"set_rule", set_rule, .edits = true},
        {"remove_rule", remove_rule, .edits = true},
        {"move_rule", move_rule, .edits = true},
        {"set_map_meta", set_map_meta, .edits = true},
        {"link_rules", link_rules, .edits = true},
        {"set_rule_tools", set_rule, .edits = true},
        {"set_tool_policy", set_tool_policy, .edits = true},
        {"set_map_surfaces", set_map_surfaces, .edits = true},
        {"list_known_surfaces", list_known_surfaces},
        {"open_map_panel", page_open_panel},
        {"select_rule", select_rule},
        {"save_map", page_save, page_weigh_save, .edits = true, .saves = true},
        {0},
    },
    &map_type,
};
