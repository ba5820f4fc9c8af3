/* Real clients of OpenAI's API chat with a served persona. */
#include "tests/interop/scenarios.h"
#include "tests/support/served.h"

#define CLIENT                                                                                     \
    "import openai, sys\n"                                                                         \
    "client = openai.OpenAI(base_url=sys.argv[1] + '/v1', api_key=sys.argv[2])\n"                  \
    "def ask(model='p', **more):\n"                                                                \
    "    return dict(model=model, messages=[{'role': 'user', 'content': 'Hi'}], **more)\n"         \
    "chat = client.chat.completions\n"

static struct served *serve(struct sandbox *box)
{
    expect_ok(levi_piped(box, "{type: persona, name: p, prompt: Be kind., toolbanks: [clock]}",
                         "import", "--trust", "-"));
    struct served *served = served_start(box, NULL);
    served_app(served, "client", "personas:p, adapters:time.now");
    return served;
}

static const char *python(struct served *served, const char *script)
{
    const char *path =
        sandbox_format(served->box, "%s/openai/bin/python", interop_setting("INTEROP_SERVERS"));
    return expect_ok(
        program_start(served->box, NULL, path, WORDS("-c", script, served->url, served->key)));
}

Test(served_chat, the_openai_client_lists_asks_and_streams)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box);
    mock_say(box->mock, "Whole café.");
    mock_call(box->mock, "time_now", "{}");
    mock_say(box->mock, "It is late.");

    expect_same(
        python(served, CLIENT
               "print([m.id for m in client.models.list()], client.models.retrieve('p').id)\n"
               "whole = chat.create(**ask())\n"
               "type(whole).model_validate(whole.to_dict())\n"
               "print(whole.choices[0].message.content)\n"
               "with chat.stream(**ask(stream_options={'include_usage': True})) as s:\n"
               "    end = s.get_final_completion()\n"
               "print(end.choices[0].message.content, end.choices[0].finish_reason,\n"
               "      end.usage.total_tokens)\n"),
        "['p'] p\nWhole café.\nIt is late. stop 30\n");
}

Test(served_chat, the_openai_client_runs_tools_of_its_own)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box);
    mock_call(box->mock, "stock", "{\"item\": \"tea\"}", "stock", "{\"item\": \"jam\"}");
    int chat = mock_say(box->mock, "Plenty.");

    expect_same(
        python(
            served, CLIENT
            "import pydantic\n"
            "class stock(pydantic.BaseModel): item: str\n"
            "request = ask(tools=[openai.pydantic_function_tool(stock)])\n"
            "with chat.stream(**request) as s: said = s.get_final_completion().choices[0].message\n"
            "request['messages'] += [said] + [dict(role='tool', tool_call_id=call.id,\n"
            "    content='7 ' + call.function.parsed_arguments.item) for call in said.tool_calls]\n"
            "print(chat.create(**request).choices[0].message.content)\n"),
        "Plenty.\n");
    expect_same(mock_tool_result(mock_chat(box->mock, chat)), "7 jam");
}

Test(served_chat, the_openai_client_raises_our_errors_and_repeats_no_turn)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box);
    mock_say_dropped(box->mock, "Half");
    mock_say_dropped(box->mock, "Half");

    expect_same(python(served,
                       CLIENT "for request in ask('guide'), ask(n=2), ask(), ask(stream=True):\n"
                              "    try: list(chat.create(**request))\n"
                              "    except openai.APIError as error: print(type(error).__name__)\n"),
                "NotFoundError\nBadRequestError\nInternalServerError\nAPIError\n");
    cr_assert_eq(mock_chats(box->mock), 2);
}

Test(served_chat, aichat_chats_with_and_without_a_stream)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box);
    const char *aichat =
        sandbox_format(box, "%s/aichat/bin/aichat", interop_setting("INTEROP_SERVERS"));
    sandbox_set(box, "AICHAT_CONFIG_DIR", sandbox_format(box, "%s/aichat", box->home));
    sandbox_write(box, "aichat/config.yaml",
                  sandbox_format(box,
                                 "model: levi:p\nclients:\n- {type: openai-compatible, name: levi,"
                                 " api_base: '%s/v1', api_key: '%s', models: [{name: p}]}\n",
                                 served->url, served->key));
    mock_call(box->mock, "time_now", "{}");
    mock_say(box->mock, "It is late.");
    int chat = mock_say(box->mock, "Heard.");

    expect_contains(expect_ok(program_start(box, "When?", aichat, WORDS("--model", "levi:p"))),
                    "It is late.");
    expect_contains(
        expect_ok(program_start(box, "Hi", aichat, WORDS("--no-stream", "--prompt", "Be terse."))),
        "Heard.");

    expect_contains(mock_system(mock_chat(box->mock, chat)), "Be kind.");
    expect_contains(mock_user_text(mock_chat(box->mock, chat)), "Be terse.");
}
