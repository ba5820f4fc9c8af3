#include "core/docs/doctype.h"
#include "tests/support/dice.h"
#include "tests/support/quotes.h"
#include "tests/support/served.h"

/* Bodies are written with ' for ". */
static struct answer *send_to(struct served *served, const char *method, const char *path,
                              const char *condition, const char *body)
{
    AUTO_FREE char *json = body ? quotes_doubled(body) : NULL;
    return served_ask(served, .method = method, .path = path, .body = json,
                      .headers = WORDS(condition));
}
#define put(served, path, body) send_to(served, "PUT", path, "If-Match: *", body)
#define post(served, path, body) send_to(served, "POST", path, NULL, body)
#define erase(served, path) send_to(served, "DELETE", path, "If-Match: *", NULL)
#define is_inert(answer, status) json_true(expect_status(answer, status), "inert")

static struct served *serve_all(struct sandbox *box, const char *yaml)
{
    if (yaml)
        levi_ok(box, "import", "--trust", sandbox_write(box, "given.yaml", yaml));
    AUTO_BUF struct buf permissions = {0};
    buf_put(&permissions, "adapters:time.now");
    for (const struct doctype *type = doctypes; type->name; type++)
        buf_format(&permissions, ", db:%s", type->name);
    struct served *served = served_start(box, NULL);
    served_app(served, "shop", permissions.data);
    return served;
}

static const char *condition(struct served *served, const char *name, struct answer *answer)
{
    return sandbox_format(served->box, "%s: %s", name, json_text(answer->headers, "etag"));
}

Test(served_documents, a_long_collection_comes_in_pages_and_is_searched_whole)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BUF struct buf yaml = {0};
    for (int i = 0; i < 350; i++)
        buf_format(&yaml, "---\n{type: watch, name: 'w & %03d'}\n", i);
    AUTO_SERVED struct served *served = serve_all(box, yaml.data);
    struct answer *first = served_get(served, "/db/watches");
    cr_assert_eq(json_count(expect_status(first, 200)), 250);
    expect_same(json_text(first->headers, "link"),
                "</db/watches?limit=250&after=w%20%26%20249>; rel=\"next\"");
    expect_status(erase(served, "/db/watches/w%20%26%20249"), 204);
    struct answer *last = served_get(served, "/db/watches?limit=250&after=w%20%26%20249");
    cr_assert_eq(json_count(expect_status(last, 200)), 100);
    expect_same(json_text(last->json->child, "name"), "w & 250");
    cr_assert_null(json_text(last->headers, "link"));
    cr_assert_eq(json_count(served_get(served, "/db/watches?limit=2")->json), 2);
    expect_status(served_get(served, "/db/watches?limit=251"), 400);
    expect_contains(served_get(served, "/index?q=349")->text, "w & 349");
}

Test(served_documents, a_cap_in_dollars_without_a_price_is_warned_of)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_all(box, NULL);
    expect_lacks(post(served, "/db/personas", "{'name':'a'}")->text, "warnings");
    expect_contains(put(served, "/db/personas/a", "{'name':'a','cap_usd':1}")->text,
                    "price is unknown");
}

#define RULE "'trigger':{'type':'marker','props':{'kind':'x'}}"

Test(served_documents, stopping_keeps_an_approval_and_starting_again_needs_one)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served =
        serve_all(box, "{'type': automation, 'name': a, " RULE
                       "}\n---\n{'type': automation, 'name': b, " RULE "}\n---\n"
                       "{type: watch, name: w, planner: guide}");
    cr_assert(!is_inert(put(served, "/db/automations/a", "{" RULE ",'stopped':true}"), 200));
    expect_contains(levi_ok(box, "call", "automation.list"), "is stopped");
    cr_assert(is_inert(put(served, "/db/automations/a", "{" RULE "}"), 200));
    cr_assert(is_inert(
        put(served, "/db/automations/b", "{" RULE ",'stopped':true,'unattended':true}"), 200));
    cr_assert(!is_inert(put(served, "/db/watches/w", "{'planner':'guide','stopped':true}"), 200));
    cr_assert(is_inert(put(served, "/db/watches/w", "{'planner':'guide'}"), 200));
}

Test(served_documents, every_type_is_created_read_replaced_and_deleted)
{
    static const struct {
        const char *fields;
        bool inert;
    } samples[] = {
        {"'kind':'compatible','base_url':'http://models.invalid/v1',", true},
        {"'command':['true'],", true},
        {"'executor':{'kind':'command','config':{'argv':['true']}},", true},
        {"'surfaces':['ai:hud'],", true},
        {"'tools':['time.now'],'published':true,", true},
        {"'body':'Do it.',", false},
        {"'prompt':'Be brief.',", false},
        {"'shell':true,", true},
        {"'permissions':['db:maps'],", true},
        {"'planner':'guide',", true},
        {"'trigger':{'type':'webhook','props':{'app':'shop'}},", true},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_all(box, NULL);
    for (size_t i = 0; i < COUNT(samples); i++) {
        const char *type = doctypes[i].name,
                   *folder = sandbox_format(box, "/db/%s%s", type, doctype_ending(&doctypes[i]));
        struct answer *made =
            post(served, folder, sandbox_format(box, "{%s'name':'new'}", samples[i].fields));
        cr_assert_eq(is_inert(made, 201), samples[i].inert, "%s", type);
        const char *path = json_text(made->headers, "location");
        AUTO_JSON cJSON *shown = json_parse(levi_ok(box, "show", type, "new", "--json"), NULL);
        cr_assert(json_equal(expect_status(served_get(served, path), 200), shown));

        struct answer *changed =
            send_to(served, "PUT", path, condition(served, "If-Match", made),
                    sandbox_format(box, "{%s'description':'Changed.'}", samples[i].fields));
        cr_assert_eq(is_inert(changed, 200), samples[i].inert, "%s", type);
        const cJSON *listed = json_find_by(served_get(served, folder)->json, "name", "new");
        cr_assert(json_equal(listed, changed->json) && json_long(listed, "revision", 0) == 2);
        expect_status(erase(served, path), 204);
        expect_status(served_get(served, path), 404);
    }
}

Test(served_documents, etags_keep_changes_from_being_lost)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_all(box, NULL);
    const char *path = "/db/personas/clerk";
    expect_status(put(served, path, "{}"), 412);
    struct answer *first = send_to(served, "PUT", path, "If-None-Match: *", "{'prompt':'One'}");
    expect_status(first, 201);
    const char *stale = condition(served, "If-Match", first);
    expect_status(send_to(served, "GET", path, condition(served, "If-None-Match", first), NULL),
                  304);
    expect_status(send_to(served, "PUT", path, "If-None-Match: *", "{}"), 412);
    expect_status(send_to(served, "PUT", path, NULL, "{}"), 428);
    expect_status(send_to(served, "DELETE", path, NULL, NULL), 428);
    expect_status(post(served, "/db/personas", "{'name':'clerk'}"), 409);
    expect_status(put(served, path, "{'name':'other'}"), 400);
    expect_contains(put(served, path, "{'promt':''}")->text, "promt");

    levi_ok(box, "import", "--replace",
            sandbox_write(box, "a.yaml", "{type: persona, name: clerk, prompt: Two}"));
    expect_status(send_to(served, "PUT", path, stale, "{'prompt':'Three'}"), 412);
    expect_status(send_to(served, "DELETE", path, stale, NULL), 412);
    expect_same(json_text(served_get(served, path)->json, "prompt"), "Two");

    expect_status(erase(served, path), 204);
    expect_status(post(served, "/db/personas", "{'name':'clerk'}"), 201);
    expect_status(send_to(served, "PUT", path, stale, "{}"), 412);
}

Test(served_documents, what_was_not_granted_looks_like_what_does_not_exist)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_all(
        box, "{type: map, name: hidden}\n---\n"
             "{type: skill, name: craft, description: D}\n---\n{type: toolbank, name: kit}\n---\n"
             "{type: persona, name: insider, toolbanks: [kit]}");
    served_app(served, "narrow", "db:personas, db:skills:read");
    const char *absent = served_get(served, "/db/nothings")->text;
    expect_same(served_get(served, "/db/maps")->text, absent);
    expect_same(served_get(served, "/db/maps/hidden")->text, absent);
    expect_same(erase(served, "/db/maps/hidden")->text, absent);
    expect_status(served_get(served, "/db/skills/craft"), 200);
    expect_status(erase(served, "/db/skills/craft"), 403);

    const char *naming = "{'name':'probe','maps':['hidden']}";
    const char *refusal = post(served, "/db/personas", naming)->text;
    expect_contains(refusal, "there is no map");
    const char *all = served_app(served, "wide", "db:maps, db:toolbanks");
    struct answer *in_use = erase(served, "/db/toolbanks/kit");
    expect_status(in_use, 409);
    expect_lacks(in_use->text, "insider");
    expect_status(served_ask(served, .method = "DELETE", .path = "/db/maps/hidden", .key = all,
                             .headers = WORDS("If-Match: *")),
                  204);
    served_app(served, "narrow", "db:personas");
    expect_same(post(served, "/db/personas", naming)->text, refusal);
}

Test(served_documents, no_write_widens_what_a_persona_may_do)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_all(
        box, "{type: toolbank, name: kit, tools: [time.now, later]}\n---\n"
             "{type: map, name: fence, capabilities: {mode: deny, tools: [web.fetch]}}\n---\n"
             "{type: map, name: bound, surfaces: ['ai:hud']}\n---\n"
             "{type: map, name: fixed, rules: [{id: a, kind: must, text: A., locked: true}]}\n---\n"
             "{type: persona, name: clerk, toolbanks: [kit], maps: [fence], cap_tokens: 9}\n---\n"
             "{type: persona, name: former, maps: [fence]}\n---\n{type: project, name: box}");
    expect_status(erase(served, "/db/personas/former"), 204);
    const char *revisions = sandbox_query(box, "SELECT count(*) FROM revisions");
    static const char *const refused[][2] = {
        {"/db/personas/clerk", "{'maps':['fence'],'cap_tokens':9,'functioncalls':['web.fetch']}"},
        {"/db/personas/clerk", "{'cap_tokens':9}"},
        {"/db/personas/clerk", "{'maps':['fence']}"},
        {"/db/personas/clerk", "{'maps':['fence'],'cap_tokens':9,'extras':{'a':{'b':1}}}"},
        {"/db/toolbanks/kit", "{'tools':['web.fetch']}"},
        {"/db/maps/fence", "{}"},
        {"/db/maps/bound", "{}"},
        {"/db/maps/fixed", "{'rules':[{'id':'a','kind':'must','text':'B.','locked':true}]}"},
        {"/db/projects/box", "{'persona':'clerk'}"},
    };
    for (size_t i = 0; i < COUNT(refused); i++)
        cr_assert_eq(put(served, refused[i][0], refused[i][1])->status, 403, "case %zu", i);
    expect_status(erase(served, "/db/maps/bound"), 403);
    expect_status(post(served, "/db/personas", "{'name':'new','toolbanks':['kit']}"), 403);
    expect_status(post(served, "/db/personas", "{'name':'former'}"), 403);
    expect_status(post(served, "/db/functioncalls",
                       "{'name':'later','executor':{'kind':'adapter','ref':'time.now'}}"),
                  403);
    expect_status(post(served, "/db/functioncalls",
                       "{'name':'mine','executor':{'kind':'adapter','ref':'web.fetch'}}"),
                  400);
    expect_same(sandbox_query(box, "SELECT count(*) FROM revisions"), revisions);

    expect_status(put(served, "/db/toolbanks/kit", "{'tools':['time.now']}"), 200);
    expect_status(put(served, "/db/maps/fence", "{'capabilities':{'mode':'allow'}}"), 200);
    expect_status(put(served, "/db/personas/clerk",
                      "{'prompt':'New.','maps':['fence','fixed'],'cap_tokens':5}"),
                  200);
}

Test(served_documents, an_approval_lasts_only_while_its_meaning_does)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_all(
        box, sandbox_format(box,
                            "{type: service, name: old, command: ['true'], retired: true}\n---\n"
                            "{type: provider, name: main, kind: compatible, base_url: '%s'}\n---\n"
                            "{type: watch, name: alarm, planner: guide, threshold: 5}",
                            mock_url(box->mock)));
    cr_assert_not(is_inert(
        put(served, "/db/watches/alarm", "{'planner':'guide','threshold':5,'description':'D'}"),
        200));
    cr_assert(
        is_inert(put(served, "/db/watches/alarm", "{'planner':'guide','threshold':-1}"), 200));
    cr_assert(is_inert(put(served, "/db/services/old", "{'command':['true']}"), 200));
    expect_status(put(served, "/db/providers/main",
                      "{'kind':'compatible','base_url':'http://models.invalid'}"),
                  403);
    expect_status(erase(served, "/db/providers/main"), 403);

    const cJSON *own = expect_status(
        put(served, "/db/apps/shop", "{'permissions':['db:apps','personas:guide']}"), 200);
    expect_same(json_text(own, "approve"), "levi approve app shop");
    expect_status(served_get(served, "/v1/models"), 401);
}

Test(served_documents, a_key_is_never_shown_or_found_and_survives_a_round_trip)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "SHOP_KEY", "quince-0123456789abcdef");
    AUTO_SERVED struct served *served = serve_all(
        box,
        sandbox_format(
            box,
            "{type: provider, name: main, kind: compatible, base_url: '%s', key_env: "
            "SHOP_KEY}\n---\n"
            "{type: skill, name: slip, description: D, body: Use quince-0123456789abcdef.}\n---\n"
            "{type: provider, name: other, kind: openai,"
            " key_command: [echo, sk-proj-Zq0123456789AbCdEfGhIjKlMnOpQrStUvWx]}",
            mock_url(box->mock)));
    expect_same(json_text(served_get(served, "/db/skills/slip")->json, "body"), "Use [key].");
    struct answer *other = served_get(served, "/db/providers/other");
    expect_lacks(other->text, "0123456789");
    expect_contains(other->text, "echo");
    expect_json(served_get(served, "/index?q=0123456789")->json, "[]");
    cr_assert_eq(json_long(put(served, "/db/providers/other", other->text)->json, "revision", 0),
                 1);

    struct answer *providers = served_get(served, "/api/providers");
    expect_json(json_find_by(providers->json, "name", "main"),
                "{\"name\":\"main\",\"kind\":\"compatible\",\"available\":true}");
}

Test(served_documents, projects_and_skills_are_listed)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served =
        serve_all(box, "{type: skill, name: craft, description: D}");
    const cJSON *skills = expect_status(served_get(served, "/api/skills"), 200);
    cr_assert(json_find_by(skills, "name", "craft") && json_count(skills) > 1);

    cr_assert_not(is_inert(post(served, "/api/projects", "{'name':'scratch'}"), 201));
    sandbox_write(box, "work/a.txt", "");
    cr_assert(is_inert(post(served, "/api/projects", "{'name':'local','path':'~/work'}"), 201));
    expect_status(post(served, "/api/projects", "{'name':'scratch'}"), 409);
    const cJSON *projects = served_get(served, "/api/projects")->json;
    expect_same(json_text(json_find_by(projects, "name", "scratch"), "kind"), "sandbox");

    served_app(served, "reader", "db:projects:read");
    expect_status(served_get(served, "/api/projects"), 200);
    expect_status(post(served, "/api/projects", "{'name':'more'}"), 405);
    expect_status(served_get(served, "/api/skills"), 404);
}

Test(served_documents, the_index_ranks_what_the_app_was_granted)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_all(
        box, "{type: skill, name: a, description: D, body: Mind the CAFÉ time.}\n---\n"
             "{type: skill, name: b, description: Café time}\n---\n{type: map, name: time}\n---\n"
             "{type: persona, name: clerk, prompt: Café time.}");
    served_app(served, "narrow", "db:skills:read, adapters:time.now, personas:clerk");
    static const char *const cases[][2] = {
        {"q=time", "time.now b a"},
        {"q=time+caf%C3%A9", "b a"},
        {"q=time&limit=1", "time.now"},
        {"type=tools", "time.now"},
        {"type=personas", "clerk"},
        {"type=maps", ""},
        {"q=.*", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_BUF struct buf names = {0};
        JSON_EACH (row, expect_status(
                            served_get(served, sandbox_format(box, "/index?%s", cases[i][0])), 200))
            buf_join(&names, " ", json_text(row, "name"));
        expect_same(buf_text(&names), cases[i][1]);
    }
    expect_status(served_get(served, "/index?limit=0"), 400);
}

Test(served_documents, any_value_in_any_field_is_saved_or_refused)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_all(box, NULL);
    struct dice dice = {7};
    size_t types = 0;
    while (doctypes[types].name)
        types++;
    for (int i = 0; i < 400; i++) {
        const struct doctype *type = &doctypes[dice_roll(&dice, types)];
        AUTO_JSON cJSON *body = json_object();
        JSON_EACH (field, json_get(doctype_schema(type), "properties"))
            if (!dice_roll(&dice, 4) && !text_same(field->string, "type"))
                json_set(body, field->string, dice_json(&dice, 3));
        AUTO_FREE char *name = i % 4 ? xformat("n%d", i) : dice_text(&dice, 3);
        json_set_text(body, "name", name);
        AUTO_FREE char *text = json_print(body);
        struct answer *answer =
            served_post(served, sandbox_format(box, "/db/%s", type->name), text);
        cr_assert(answer->whole && answer->status < 500, "%s %s", type->name, text);
        if (answer->status == 201)
            expect_same(
                json_text(served_get(served, json_text(answer->headers, "location"))->json, "name"),
                name);
    }
}
