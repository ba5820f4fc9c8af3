#include "capabilities/config/config_tools.h"

#include "capabilities/apps/app.h"
#include "capabilities/config/limits.h"
#include "capabilities/config/proposal.h"
#include "core/base/text.h"
#include "core/docs/save.h"
#include "core/formats/yaml.h"
#include "core/skills/layers.h"

/* Read in place of a key command, which may spell the key out. Saved, it keeps the command. */
#define HIDDEN "(hidden)"

static const char *name_in(const struct call *call)
{
    return json_text(call->arguments, "name");
}

/* To an app, what is missing and what is not its own are the same, and no near name is offered. */
static bool check_found(const struct doctype *type, const struct call *call, bool found,
                        struct error *err)
{
    struct doc *app = call->caller->app;
    return !app ? found
                : (found && app_sees(app, type, name_in(call))) ||
                      fail(err, "there is no %s \"%.128s\"", type->name, name_in(call));
}

static bool read_yaml(const struct doctype *type, struct call *call, struct error *err)
{
    struct doc *doc = proposal_find(type, name_in(call), err);
    if (!check_found(type, call, doc, err))
        return false;
    AUTO_JSON cJSON *body = json_copy(doc_saved(doc));
    /* Another program's settings, which may hold its keys. */
    json_set(body, "extras", NULL);
    if (json_get(body, "key_command"))
        json_push(json_set(body, "key_command", json_array()), json_string(HIDDEN));
    AUTO_BUF struct buf yaml = {0};
    yaml_write(&yaml, body);
    json_set_text(call->result, "yaml", yaml.data);
    json_set_number(call->result, "revision", (double)doc->revision);
    proposal_warn(doc, call->result);
    return true;
}

static void restore_unread(const struct doctype *type, cJSON *body)
{
    struct doc *doc = doc_find(type, json_text(body, "name"), NULL);
    const cJSON *saved = doc ? doc_saved(doc) : NULL, *command = json_get(body, "key_command");
    if (!json_get(body, "extras"))
        json_set(body, "extras", json_copy(json_get(saved, "extras")));
    if (json_get(saved, "key_command") && json_count(command) == 1 && json_find(command, HIDDEN))
        json_set(body, "key_command", json_copy(json_get(saved, "key_command")));
}

static bool propose_yaml(const struct doctype *type, struct proposal *proposal,
                         const cJSON *arguments, struct error *err)
{
    const char *yaml = json_text_or(arguments, "yaml", "");
    AUTO_JSON cJSON *trees = yaml_read(yaml, strlen(yaml), err);
    cJSON *body = json_first(trees);
    if (trees && (!cJSON_IsObject(body) || body->next))
        return fail(err, "yaml: give one whole %s, as lines of \"field: value\"", type->name);
    if (body && !json_get(body, "type"))
        json_set_text(body, "type", type->name);
    if (body && !text_same(json_text(body, "type"), type->name))
        return fail(err, "yaml: this tool saves only \"type: %s\"", type->name);
    if (!body || !doctype_accept_yaml(body, err)) {
        struct error fault = err ? *err : (struct error){""};
        return fail(err, "yaml line %s", fault.text);
    }
    restore_unread(type, body);
    return proposal_add(proposal, type, json_copy(body), err);
}

static bool propose_agent(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    return propose_yaml(persona_type, proposal, arguments, err);
}

static bool propose_profile(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    return propose_yaml(provider_type, proposal, arguments, err);
}

/* A model cannot write a picture out again, and was never told which scripts are executable. */
static bool fill_in_files(cJSON *body, struct error *err)
{
    AUTO_JSON cJSON *before = json_object();
    json_set_text(before, "name", json_text(body, "name"));
    if (!skills_keep_files(VIEW_SAVED, before, err))
        return false;
    if (!json_get(body, "files")) {
        json_set(body, "files", cJSON_DetachItemFromObject(before, "files"));
        return true;
    }
    JSON_EACH (file, json_get(body, "files")) {
        const char *path = json_text(file, "path");
        const cJSON *old = json_find_by(json_get(before, "files"), "path", path);
        bool kept = !json_get(file, "text");
        if (kept && !old)
            return fail(err, "files: \"%.200s\" is new, so it needs its text", path);
        JSON_EACH (field, old)
            if (kept || text_same(field->string, "executable"))
                json_set(file, field->string, json_copy(field));
    }
    return true;
}

static bool propose_skill(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    struct doc *doc = doc_find(skill_type, json_text(arguments, "name"), NULL);
    AUTO_JSON cJSON *body = doc && doc->revision ? json_copy(doc_saved(doc)) : json_object();
    json_set_text(body, "type", skill_type->name);
    json_set(body, "files", NULL);
    JSON_EACH (argument, arguments)
        json_set(body, argument->string, json_copy(argument));
    if (!fill_in_files(body, err) || !proposal_add(proposal, skill_type, json_copy(body), err))
        return false;
    struct skill lower;
    if (!doc && skills_find(VIEW_SAVED, json_text(body, "name"), &lower, NULL))
        VEC_LAST(proposal->changes).overrides = skill_whole(&lower, NULL);
    return true;
}

static bool read_agent(struct call *call, struct error *err)
{
    return read_yaml(persona_type, call, err);
}

static bool read_profile(struct call *call, struct error *err)
{
    return read_yaml(provider_type, call, err);
}

static bool read_skill(struct call *call, struct error *err)
{
    struct skill skill;
    AUTO_JSON cJSON *whole =
        skills_find(VIEW_SAVED, name_in(call), &skill, err) ? skill_whole(&skill, err) : NULL;
    if (!check_found(skill_type, call, whole, err))
        return false;
    const char *path = json_text(call->arguments, "path");
    if (!text_blank(path)) {
        const char *text = json_text(json_find_by(json_get(whole, "files"), "path", path), "text");
        json_set_text(call->result, "text", text);
        return text || fail(err,
                            "the skill has no text file \"%.200s\"; leave out path to list "
                            "its files",
                            path);
    }
    json_set_text(call->result, "name", skill.name);
    json_set_text(call->result, "layer", layer_names[skill.layer]);
    json_set_bool(call->result, "off", skill.off);
    json_set_text(call->result, "description", json_text(whole, "description"));
    json_set_text(call->result, "body", json_text(whole, "body"));
    JSON_EACH (file, json_get(whole, "files"))
        json_push(json_array_at(call->result, "files"), json_string(json_text(file, "path")));
    return true;
}

static propose_fn *mutator_of(const struct call *call)
{
    return text_same(call->tool->name, "config_save_agent")     ? propose_agent
           : text_same(call->tool->name, "config_save_profile") ? propose_profile
                                                                : propose_skill;
}

static bool weigh_save(struct call *call, struct error *err)
{
    return proposal_weigh(call, mutator_of(call), err);
}

static bool save(struct call *call, struct error *err)
{
    return proposal_run(call, mutator_of(call), err);
}

static struct doc *find_deletable(const struct call *call, struct error *err)
{
    struct doc *doc = proposal_find(persona_type, name_in(call), err);
    AUTO_JSON cJSON *drafts = drafts_journalled();
    if (doc && doc == call->caller->persona)
        error_set(err, "an agent cannot delete itself; ask the operator");
    else if (doc && (draft_changed(doc) || json_find_by(drafts, "id", doc->id)))
        error_set(err,
                  "persona \"%s\" has an unsaved draft; the operator must save or discard it "
                  "first",
                  doc->name);
    else if (doc && save_check_unused(doc, err))
        return doc;
    else if (doc && call->caller->app) /* its users may be in other collections */
        error_set(err, "persona \"%s\" is in use; ask the operator", doc->name);
    return NULL;
}

static bool weigh_deletion(struct call *call, struct error *err)
{
    struct doc *doc = find_deletable(call, err);
    if (!doc)
        return false;
    buf_format(&call->hold.summary, "delete persona \"%s\"", doc->name);
    proposal_diff(&call->hold.diff, persona_type, doc_saved(doc), NULL);
    call->hold.revision = doc->revision;
    return true;
}

static bool delete_agent(struct call *call, struct error *err)
{
    save_begin();
    struct doc *doc = find_deletable(call, err);
    bool deleted = doc &&
                   (doc->revision == call->hold.revision ||
                    fail(err, "someone else saved it meanwhile; read it again")) &&
                   save_deletion(doc, err);
    return save_end(deleted, err) && call_say(call, "Deleted persona \"%s\".", name_in(call));
}

static bool is_switched_on(const struct tool *tool, struct view view, struct error *err)
{
    bool profiles = strstr(tool->name, "_profile"), skills = strstr(tool->name, "_skill");
    if (profiles ? config_limits()->profiles : !skills || config_limits()->skills)
        return true;
    error_set(err, "%s is switched off by config_tools in config.yaml; ask the operator",
              tool->name);
    return config_limits_explain(err);
}

const struct toolset config_tools = {
    "seeds/tools/config",
    (const struct executor[]){
        {"config_overview", config_overview},
        {"config_read_agent", read_agent},
        {"config_save_agent", save, weigh_save, .saves = true},
        {"config_delete_agent", delete_agent, weigh_deletion, .saves = true},
        {"config_read_profile", read_profile},
        {"config_save_profile", save, weigh_save, .saves = true},
        {"config_read_skill", read_skill},
        {"config_save_skill", save, weigh_save, .saves = true},
        {0},
    },
    .available = is_switched_on,
};
