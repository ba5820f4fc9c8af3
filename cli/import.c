/* Importing documents, and approving what came in inert. */
#include "core/formats/import.h"
#include "cli/output.h"
#include "core/docs/save.h"
#include "core/formats/yaml.h"

static bool offer_approval(struct doc *doc, bool agreed)
{
    AUTO_JSON cJSON *fields = save_inert_fields(doc);
    AUTO_BUF struct buf yaml = {0};
    yaml_write(&yaml, fields);
    output_note("The imported %s \"%s\" asks for:\n%s", doc->type->name, doc->name, yaml.data);
    struct error err;
    if (!agreed && !output_ask("Approve it? [y/N] ", NULL))
        return false;
    if (!save_approval(doc, doc->revision, &err)) {
        output_error(STATUS_FAILED, "%s", err.text);
        return false;
    }
    if (doc->type == service_type)
        output_note("Approved. Give a persona its tools in the HUD: F2, f, and tick \"%s.*\".",
                    doc->name);
    return true;
}

enum status command_approve(const struct arguments *arguments)
{
    enum status status;
    struct doc *doc = command_document(arguments, &status);
    if (doc && doc->approved)
        output_note("%s \"%s\" has nothing that waits for approval.", doc->type->name, doc->name);
    if (!doc || doc->approved)
        return status;
    if (!arguments->yes && !output_can_ask())
        return output_error(STATUS_FAILED, "there is nobody to ask; check it with `levi show`, "
                                           "then pass --yes");
    return offer_approval(doc, arguments->yes) ? STATUS_OK : STATUS_FAILED;
}

static void report(cJSON *entry, const struct arguments *arguments)
{
    const char *type = json_text(entry, "type"), *name = json_text(entry, "name");
    if (!arguments->json)
        output_format("%s%s %s %s\n%s", arguments->dry_run ? "would be " : "",
                      json_text(entry, "result"), type, name, json_text_or(entry, "diff", ""));
    JSON_EACH (warning, json_get(entry, "warnings"))
        output_note("%s: warning: %s \"%s\": %s", json_text(entry, "file"), type, name,
                    warning->valuestring);
    struct doc *doc = doc_find(doctype_find(type, NULL), name, NULL);
    AUTO_BUF struct buf fields = {0};
    json_join(&fields, json_get(entry, "inert_fields"), ", ");
    if (arguments->dry_run && fields.length)
        output_note("%s \"%s\" would be inert until you approve its %s", type, name, fields.data);
    if (!doc || doc->approved || arguments->dry_run)
        return;
    AUTO_FREE char *command = doc_approval_command(doc);
    if (!arguments->yes && output_can_ask() && offer_approval(doc, false)) {
        json_set_bool(entry, "inert", false);
        json_set(entry, "inert_fields", NULL);
        return;
    }
    output_note("%s \"%s\" is inert until you approve its %s: %s (or import with --trust)", type,
                name, buf_text(&fields), command);
}

/* For a person, who may not know what to do with what came in. */
static void suggest_opening(const cJSON *entries)
{
    AUTO_BUF struct buf commands = {0};
    const struct doctype *const types[] = {persona_type, map_type};
    for (size_t i = 0; i < COUNT(types); i++) {
        const cJSON *entry = json_find_by(entries, "type", types[i]->name);
        AUTO_FREE char *name = entry ? doc_shell_word(json_text(entry, "name")) : NULL;
        if (name)
            buf_format(&commands, "%slevi --%s %s", commands.length ? ", or " : "", types[i]->name,
                       name);
    }
    if (commands.length)
        output_note("To open it: %s%s", commands.data,
                    json_find_by(entries, "type", map_type->name)
                        ? "\nA map has effect once a persona lists it under maps."
                        : "");
}

enum status command_import(const struct arguments *arguments)
{
    struct error err;
    struct import_options options = {arguments->trust, arguments->replace, arguments->dry_run};
    if (arguments->from && !(options.from = format_find(arguments->from, NULL, &err)))
        return output_error(STATUS_USAGE, "%s", err.text);
    for (size_t i = 0; i < arguments->count; i++)
        if (!*arguments->words[i])
            return output_error(STATUS_USAGE, "a path is empty");
    AUTO_JSON cJSON *problems = json_array();
    AUTO_JSON cJSON *entries = import_paths(arguments->words, arguments->count, options, problems);
    bool as_data = arguments->json && arguments->problems;
    JSON_EACH (entry, as_data ? NULL : entries)
        report(entry, arguments);
    JSON_EACH (problem, problems) {
        if (as_data)
            json_push(entries, json_copy(problem));
        else
            output_note("%s", problem->valuestring);
    }
    if (arguments->json)
        output_json(entries);
    else if (!arguments->dry_run && output_can_ask())
        suggest_opening(entries);
    return json_first(problems) ? STATUS_FAILED : STATUS_OK;
}
