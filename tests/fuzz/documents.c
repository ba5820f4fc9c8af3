/*
 * A document in JSON, as /db takes one, under every check that is registered: permissions,
 * triggers, actions, executors and skills. One that is accepted is accepted again, unchanged.
 */
#include "capabilities/apps/app.h"
#include "core/formats/yaml.h"
#include "core/skills/skill.h"
#include "tests/fuzz/fuzz.h"

/* Only a permission of its own kind grants anything. */
static void check_grants(cJSON *body)
{
    static unsigned long version;
    struct doc app = {app_type,  "id", json_get(body, "name")->valuestring, 1, true,
                      ++version, body};
    const cJSON *permissions = json_get(body, "permissions");
    REQUIRE(app_may(&app, "personas", "a") == !!json_find(permissions, "personas:a"));
    REQUIRE(app_may(&app, "adapters", "a.b") ==
            (json_find(permissions, "adapters:a.b") || json_find(permissions, "adapters:a.*")));
    REQUIRE(app_may(&app, "db", "maps") || !app_may_write(&app, "maps"));
}

void fuzz_input(const char *bytes, size_t length)
{
    fuzz_store("documents");
    AUTO_JSON cJSON *body = json_parse_bytes(bytes, length, NULL);
    const struct doctype *type = doctype_find(json_text_or(body, "type", ""), NULL);
    struct error err;
    if (!type)
        return;
    if (!yaml_holds(body, &err) || !doctype_accept(type, body, NULL, &err)) {
        fuzz_text(err.text);
        return;
    }
    AUTO_JSON cJSON *again = json_copy(body);
    fuzz_same(doctype_accept(type, again, NULL, &err) ? "" : err.text, "");
    fuzz_same_json(again, body);
    if (type == app_type)
        check_grants(body);
    AUTO_JSON cJSON *warnings = json_array();
    if (type == skill_type)
        skill_warn(body, warnings);
    fuzz_tree(warnings);
}
