/* `levi check`: the map editor's warnings, for every saved document or for one. */
#include "capabilities/lint/lint.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/skills/layers.h"

static void check(struct doc *doc, cJSON *all)
{
    AUTO_FINDINGS struct findings findings = lint_document(doc, VIEW_SAVED);
    findings_to_json(&findings, all);
}

static void print(const cJSON *all)
{
    size_t errors = 0;
    JSON_EACH (finding, all) {
        const char *rule = json_text(finding, "rule");
        errors += text_same(json_text(finding, "severity"), "error");
        output_format("%s %s%s%s: %s: %s [%s]\n", json_text(finding, "type"),
                      json_text(finding, "name"), rule ? ", rule " : "", rule ? rule : "",
                      json_text(finding, "severity"), json_text(finding, "message"),
                      json_text(finding, "check"));
    }
    size_t warnings = json_count(all) - errors;
    output_note("%zu error%s, %zu warning%s", errors, plural(errors), warnings, plural(warnings));
}

/* In every layer that has the name. */
static enum status check_skill(const char *name, cJSON *all)
{
    struct error err;
    struct skill skill;
    bool found = skills_find(VIEW_SAVED, name, &skill, &err);
    if (found && skill.doc)
        check(skill.doc, all);
    return lint_project_skills(name, all) || found ? STATUS_OK
                                                   : output_error(STATUS_FAILED, "%s", err.text);
}

static enum status check_documents(const struct arguments *arguments, cJSON *all)
{
    enum status status = STATUS_OK;
    struct doc *only = arguments->count ? command_document(arguments, &status) : NULL;
    if (status != STATUS_OK)
        return status;
    for (const struct doctype *type = doctypes; type->name; type++) {
        struct docs docs = docs_of(type);
        VEC_EACH (doc, docs)
            /* A persona is only as sound as the maps that it loads. */
            if (!only || *doc == only ||
                (type == map_type && json_find(json_get(doc_saved(only), "maps"), (*doc)->name)))
                check(*doc, all);
    }
    if (!only)
        lint_project_skills(NULL, all);
    JSON_EACH (name, only ? json_get(doc_saved(only), "skills") : NULL)
        lint_project_skills(name->valuestring, all);
    return STATUS_OK;
}

enum status command_check(const struct arguments *arguments)
{
    if (arguments->count == 1)
        return output_error(STATUS_USAGE, "give both TYPE and NAME, or neither");
    AUTO_JSON cJSON *all = json_array();
    enum status status = arguments->count && doctype_find(arguments->words[0], NULL) == skill_type
                             ? check_skill(arguments->words[1], all)
                             : check_documents(arguments, all);
    if (status != STATUS_OK)
        return status;
    if (arguments->json)
        output_json(all);
    else
        print(all);
    return json_find_by(all, "severity", "error") ? STATUS_FAILED : STATUS_OK;
}
