/* `levi check`: the map editor's warnings, for every saved document or for one. */
#include "capabilities/lint/lint.h"
#include "cli/output.h"
#include "core/base/text.h"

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

enum status command_check(const struct arguments *arguments)
{
    if (arguments->count == 1)
        return output_error(STATUS_USAGE, "give both TYPE and NAME, or neither");
    enum status status = STATUS_OK;
    struct doc *only = arguments->count ? command_document(arguments, &status) : NULL;
    if (status != STATUS_OK)
        return status;

    AUTO_JSON cJSON *all = json_array();
    for (const struct doctype *type = doctypes; type->name; type++) {
        struct docs docs = docs_of(type);
        VEC_EACH (doc, docs)
            /* A persona is only as sound as the maps that it loads. */
            if (!only || *doc == only ||
                (type == map_type && json_find(json_get(doc_saved(only), "maps"), (*doc)->name)))
                check(*doc, all);
    }
    if (arguments->json)
        output_json(all);
    else
        print(all);
    return json_find_by(all, "severity", "error") ? STATUS_FAILED : STATUS_OK;
}
