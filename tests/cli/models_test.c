#include "tests/support/sandbox.h"

#define LIST "{\"data\": [{\"id\": \"big\", \"context_length\": 8000}, {\"id\": \"gpt-oss\"}]}"

static void import(struct sandbox *box, const char *trust, const char *fields)
{
    const char *yaml = sandbox_format(box, "{type: provider, name: lab, base_url: \"%s\", %s}",
                                      mock_url(box->mock), fields);
    levi_ok(box, "import", trust, "--replace", sandbox_write(box, "lab.yaml", yaml));
}

static void serve_table(struct sandbox *box, const char *more)
{
    const char *table = sandbox_format(
        box,
        "{\"openai\": {\"models\": {\"gpt-oss\": {\"cost\": {\"input\": 9, \"output\": 9}}}},"
        " \"lab\": {\"api\": \"%s/\", \"models\": {\"big\": {\"tool_call\": false,"
        "  \"limit\": {\"context\": 5, \"output\": 700}, \"cost\": {\"input\": 3, \"output\": "
        "15}}}}%s}",
        mock_origin(box->mock), more);
    mock_route(box->mock, "/api.json", (struct mock_reply){.body = table});
}

static struct sandbox *lab_open(const char *fields)
{
    struct sandbox *box = sandbox_open();
    sandbox_set(box, "LEVI_MODELS_URL", sandbox_format(box, "%s/api.json", mock_origin(box->mock)));
    mock_route(box->mock, "/v1/models", (struct mock_reply){.body = LIST});
    serve_table(box, "");
    import(box, "--trust", fields);
    return box;
}

Test(cli_models, the_table_is_fetched_only_when_asked)
{
    AUTO_BOX struct sandbox *box = lab_open("");
    struct program *run = levi(box, "models", "lab");
    expect_same(expect_ok(run), "big      price unknown; context 8000 (server)\n"
                                "gpt-oss  price unknown\n");
    expect_contains(run->err, "not fetched");
    cr_assert_eq(mock_requests(box->mock, "/api.json"), 0);

    expect_same(levi_ok(box, "models", "--fetch"), "");
    cr_assert_eq(mock_requests(box->mock, "/v1/models"), 1);
    cr_assert_null(json_get(mock_request(box->mock, "/api.json", 1)->headers, "authorization"));
    sandbox_query(box,
                  "UPDATE state SET value = json_set(value, '$.ms', value ->> 'ms' - 2.5 * 864e5)"
                  " WHERE key = 'models table' || char(10) || 'time'");
    expect_contains(levi(box, "models", "lab")->err, "fetched 2 days ago");
}

Test(cli_models, the_document_then_the_server_then_the_table_at_that_address)
{
    AUTO_BOX struct sandbox *box = lab_open("sampling: unsupported");
    expect_same(levi_ok(box, "models", "lab", "--fetch"),
                "big      no sampling (document); context 8000 (server); $3 in, $15 out, "
                "output 700, no tools (models.dev)\n"
                "gpt-oss  price unknown\n");
    import(box, "--trust",
           "model: big, context: 99, tools: supported, price_input: 0,"
           " models: [{id: own, price_input: 0, price_output: 0}]");
    AUTO_JSON cJSON *rows = json_parse(levi_ok(box, "models", "lab", "--json"), NULL);
    expect_json(json_first(rows),
                "{\"id\": \"big\", \"context\": 99, \"max_output\": 700, \"tools\": true,"
                " \"sampling\": null,"
                " \"price\": {\"input\": 3, \"output\": 15, \"cache_read\": 3, \"cache_write\": 3},"
                " \"sources\": {\"context\": \"document\", \"max_output\": \"models.dev\","
                "  \"tools\": \"document\", \"price\": \"models.dev\"}}");
    expect_contains(levi_ok(box, "models", "lab"), "own      free (document)");
    expect_same(levi_ok(box, "models", "echo"), "echo  free (built in)\n");
}

Test(cli_models, two_prices_at_one_address_are_no_price)
{
    AUTO_BOX struct sandbox *box = lab_open("");
    serve_table(box, sandbox_format(box,
                                    ", \"plan\": {\"api\": \"%s\", \"models\": {\"big\":"
                                    " {\"cost\": {\"input\": 0, \"output\": 0}}}}",
                                    mock_url(box->mock)));
    expect_contains(levi_ok(box, "models", "lab", "--fetch"), "big      price unknown");
}

Test(cli_models, a_failed_fetch_keeps_the_table)
{
    AUTO_BOX struct sandbox *box = lab_open("");
    levi_ok(box, "models", "--fetch");
    static const char *const bodies[] = {"<html>", "{}", "[1, {\"models\": {\"a\": 1}}]"};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        mock_route(box->mock, "/api.json", (struct mock_reply){.body = bodies[i]});
        expect_failure(levi(box, "models", "--fetch"), 1, "not a table of models");
    }
    mock_route(box->mock, "/api.json", (struct mock_reply){503});
    expect_failure(levi(box, "models", "--fetch"), 1, "status 503");
    expect_contains(levi_ok(box, "models", "lab"), "$3 in, $15 out");
}

Test(cli_models, an_import_cannot_change_a_price_unnoticed)
{
    static const char *const changes[] = {
        "model: big, price_input: 0, price_output: 2",
        "model: big",
        "model: gpt-oss, price_input: 1, price_output: 2",
        "model: big, price_input: 1, price_output: 2, price_cache_read: 0",
        "model: big, price_input: 1, price_output: 2, models: [{id: b, price_input: 0}]",
    };
    AUTO_BOX struct sandbox *box = lab_open("");
    for (size_t i = 0; i < COUNT(changes); i++) {
        import(box, "--trust", "model: big, price_input: 1, price_output: 2");
        import(box, "--json", changes[i]);
        expect_failure(levi(box, "models", "lab"), 1, "inert");
    }
    cr_assert_eq(mock_requests(box->mock, NULL), 0);
}
