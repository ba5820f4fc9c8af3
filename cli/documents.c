/* The commands that only read documents. */
#include "cli/output.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/docs/diff.h"
#include "core/docs/draft.h"
#include "core/formats/yaml.h"
#include "core/projects/project.h"
#include "core/skills/layers.h"
#include "core/skills/local.h"
#include "core/store/journal.h"
#include "core/store/peers.h"

static const struct doctype *named_type(const struct arguments *arguments)
{
    struct error err;
    const struct doctype *type = doctype_find(arguments->words[0], &err);
    if (!type)
        output_error(STATUS_USAGE, "%s", err.text);
    return type;
}

struct doc *command_document(const struct arguments *arguments, enum status *status)
{
    struct error err;
    const struct doctype *type = named_type(arguments);
    struct doc *doc = type ? doc_find(type, arguments->words[1], &err) : NULL;
    *status = !type ? STATUS_USAGE : doc ? STATUS_OK : output_error(STATUS_FAILED, "%s", err.text);
    if (doc && !doc_saved(doc))
        *status = STATUS_FAILED; /* db_trouble has the reason */
    return *status == STATUS_OK ? doc : NULL;
}

static cJSON *add_row(cJSON *list, const struct doctype *type, const char *name, const cJSON *body,
                      const struct doc *doc)
{
    cJSON *row = json_push(list, json_object());
    json_set_text(row, "type", type->name);
    json_set_text(row, "name", name);
    json_set_text(row, "description", json_text_or(body, "description", ""));
    json_set_number(row, "revision", doc ? (double)doc->revision : 0);
    json_set_bool(row, "inert", doc && !doc->approved);
    return row;
}

static void add_skills(cJSON *list)
{
    AUTO_SKILLS struct skills skills = skills_list(VIEW_SAVED);
    VEC_EACH (skill, skills) {
        cJSON *row = add_row(list, skill_type, skill->name, skill->body,
                             skill->layer == LAYER_USER ? skill->doc : NULL);
        json_set_text(row, "layer", layer_names[skill->layer]);
        json_set_bool(row, "off", skill->off);
        json_set_bool(row, "overrides", skill->overrides);
        json_set_text(row, "path", skill->path);
    }
    const struct local_skills *project = local_skills_of(NULL);
    AUTO_BUF struct buf trouble = {0};
    if (local_skills_trouble(project, &trouble))
        output_note("note: %s", trouble.data);
    VEC_EACH (skill, project->skills)
        if (skill->problem && project->trusted)
            output_note("note: %s is left out: %s", local_skills_relative(project, skill->path),
                        skill->problem);
}

static void print_rows(const cJSON *list)
{
    enum { WIDEST_NAME = 32 };
    size_t width = 0;
    JSON_EACH (row, list)
        width = CLAMP(text_characters(json_text(row, "name")), width, WIDEST_NAME);
    AUTO_BUF struct buf lines = {0};
    JSON_EACH (row, list) {
        const char *name = json_text(row, "name"), *description = json_text(row, "description");
        AUTO_BUF struct buf rest = {0};
        if (json_text(row, "layer"))
            buf_format(&rest, "%-10s", json_text(row, "layer"));
        buf_format(&rest, "%s%s%.*s", json_true(row, "inert") ? "(inert) " : "",
                   json_true(row, "off") ? "(off) " : "", (int)strcspn(description, "\n"),
                   description);
        size_t gap = width + 2 - MIN(width, text_characters(name));
        buf_format(&lines, "%s%*s%s\n", name, rest.length ? (int)gap : 0, "", buf_text(&rest));
    }
    output_text(buf_text(&lines));
}

enum status command_list(const struct arguments *arguments)
{
    if (command_names_conversations(arguments))
        return command_list_conversations(arguments);
    const struct doctype *type = named_type(arguments);
    if (!type)
        return STATUS_USAGE;
    AUTO_JSON cJSON *list = json_array();
    if (type == skill_type) {
        add_skills(list);
    } else {
        struct docs docs = docs_of(type);
        VEC_EACH (doc, docs)
            add_row(list, type, (*doc)->name, doc_saved(*doc), *doc);
    }
    if (arguments->json)
        output_json(list);
    else if (list->child)
        print_rows(list);
    else
        output_note("There are no %s%s.", type->name, doctype_ending(type));
    return STATUS_OK;
}

static void print_body(const struct arguments *arguments, const cJSON *body)
{
    if (arguments->json) {
        output_json(body);
        return;
    }
    AUTO_BUF struct buf yaml = {0};
    yaml_write(&yaml, body);
    output_text(yaml.data);
}

static enum status show_skill(const struct arguments *arguments)
{
    struct error err;
    struct skill skill;
    AUTO_JSON cJSON *whole = skills_find(VIEW_SAVED, arguments->words[1], &skill, &err)
                                 ? skill_whole(&skill, &err)
                                 : NULL;
    if (!whole)
        return output_error(STATUS_FAILED, "%s", err.text);
    print_body(arguments, whole);
    if (skill.path)
        output_note("This is the project's, from %s%s.", skill.path,
                    skill.overrides ? ", and hides another of its name" : "");
    else if (skill.layer == LAYER_BUILT_IN)
        output_note("This is built in.");
    if (skill.off)
        output_note("It is switched off.");
    return STATUS_OK;
}

enum status command_show(const struct arguments *arguments)
{
    if (doctype_find(arguments->words[0], NULL) == skill_type)
        return show_skill(arguments);
    enum status status;
    struct doc *doc = command_document(arguments, &status);
    if (!doc)
        return status;
    print_body(arguments, doc_saved(doc));
    AUTO_FREE char *command = doc->approved ? NULL : doc_approval_command(doc);
    if (command)
        output_note("This is inert until you run: %s", command);
    return STATUS_OK;
}

static cJSON *describe_draft(const cJSON *draft, const struct doctype *type)
{
    const cJSON *body = json_get(draft, "body");
    const char *owner = json_text(draft, "owner");
    struct doc *doc = doc_by_id(type, json_text(draft, "id"), true);
    /* As a save would leave it, so that what others saved since does not show as undone. */
    AUTO_JSON cJSON *base = doc->revision ? draft_journalled_base(draft) : NULL;
    AUTO_JSON cJSON *merged =
        merge(doctype_schema(type), base, body, doc_saved(doc), SIDE_OURS, NULL);
    AUTO_BUF struct buf diff = {0};
    diff_documents(&diff, doc_saved(doc), merged);

    cJSON *entry = json_object();
    json_set_text(entry, "type", type->name);
    json_set_text(entry, "name", doc->revision ? doc->name : json_text_or(body, "name", ""));
    json_set_text(entry, "held_by",
                  text_same(owner, JOURNAL_CALL) ? "levi call"
                  : peers_alive(owner)           ? "an open HUD"
                                                 : "a closed HUD");
    json_set_text(entry, "diff", buf_text(&diff));
    return entry;
}

enum status command_diff(const struct arguments *arguments)
{
    if (arguments->count == 1)
        return output_error(STATUS_USAGE, "give both TYPE and NAME, or neither");
    const struct doctype *only = arguments->count ? named_type(arguments) : NULL;
    if (arguments->count && !only)
        return STATUS_USAGE;

    AUTO_JSON cJSON *drafts = drafts_journalled();
    AUTO_JSON cJSON *list = json_array();
    JSON_EACH (draft, drafts) {
        const struct doctype *type = doctype_find(json_text(draft, "type"), NULL);
        cJSON *entry = json_push(list, describe_draft(draft, type));
        if (!*json_text(entry, "diff") ||
            (only && (type != only || !text_same(json_text(entry, "name"), arguments->words[1]))))
            json_remove(list, entry);
    }
    enum status status = STATUS_OK;
    if (only && !json_first(list) && !command_document(arguments, &status))
        return status;
    if (arguments->json)
        output_json(list);
    else if (!list->child)
        output_note("No draft differs from what is saved.");
    JSON_EACH (entry, arguments->json ? NULL : list) {
        const char *type = json_text(entry, "type"), *name = json_text(entry, "name");
        output_format("--- %s %s (saved)\n+++ %s %s (draft of %s)\n%s", type, name, type, name,
                      json_text(entry, "held_by"), json_text(entry, "diff"));
    }
    return STATUS_OK;
}

enum status command_compile(const struct arguments *arguments)
{
    enum status status;
    struct doc *doc = command_document(arguments, &status);
    if (!doc)
        return status;
    if (doc->type != persona_type && doc->type != map_type)
        return output_error(STATUS_USAGE, "only a persona or a map compiles");
    struct view view = VIEW_SAVED;
    struct error err;
    if (arguments->project) {
        if (doc->type != persona_type)
            return output_error(STATUS_USAGE, "--project applies only to a persona");
        view.project = doc_find(project_type, arguments->project, &err);
        AUTO_FREE char *folder = view.project ? project_folder(view, &err) : NULL;
        if (!folder)
            return output_error(STATUS_FAILED, "%s", err.text);
    }
    AUTO_COMPILED struct compiled compiled =
        doc->type == map_type ? compile_map(doc, VIEW_SAVED) : compile_persona(doc, view, NULL);
    const char *text = buf_text(&compiled.text);
    if (!arguments->json) {
        output_text(text);
        return STATUS_OK;
    }
    AUTO_JSON cJSON *result = json_object();
    json_set_text(result, "text", text);
    json_set_number(result, "tokens", (double)text_tokens(text, compiled.text.length));
    cJSON *sources = json_array_at(result, "sources");
    size_t line = 1, at = 0;
    VEC_EACH (span, compiled.spans) {
        for (; at < span->start; at++)
            line += text[at] == '\n';
        cJSON *source = json_push(sources, json_object());
        json_set_number(source, "line", (double)line);
        struct span_source from = span_source(span);
        json_set_text(source, "type", from.type);
        json_set_text(source, "name", from.name);
        json_set_text(source, "field", from.field);
        json_set_text(source, "layer", from.layer);
        json_set_number(source, "tokens",
                        (double)text_tokens(text + span->start, span->end - span->start));
    }
    output_json(result);
    return STATUS_OK;
}
