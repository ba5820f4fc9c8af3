/* The programs that we export for load what we write, and see the prompt that we compile. */
#include "tests/interop/scenarios.h"

#define AWKWARD_PROMPT                                                                             \
    "prompt: |\n"                                                                                  \
    "  ---\n"                                                                                      \
    "  Charge $5, not $$6, $HOME or ${input}, at the café in 日本.\n"                           \
    "  ---\n"                                                                                      \
    "  # Keep {{braces}}, \"\"\" and \\n as they are.\n"                                           \
    "  FROM here on:\ttabs, \"quotes\"\n"                                                          \
    "maps: [m]\n"                                                                                  \
    "---\n"                                                                                        \
    "{type: map, name: m, rules: [{id: a, kind: never, text: Guess., why: 'Say \"\"\"'}]}\n"

static const char *installed(struct sandbox *box, const char *name)
{
    return sandbox_format(box, "%s/%s/bin/%s", interop_setting("INTEROP_SERVERS"), name, name);
}

/* Gives the compiled prompt. */
static const char *export_with(struct sandbox *box, const char *fields, const char *format,
                               const char *path)
{
    const char *yaml = sandbox_format(box, "type: persona\nname: p\n%s%s", fields, AWKWARD_PROMPT);
    expect_ok(levi_piped(box, yaml, "import", "-"));
    levi_ok(box, "export", "persona", "p", "--as", format, "-o", path);
    AUTO_FREE char *prompt = text_trimmed(levi_ok(box, "compile", "persona", "p"));
    expect_contains(prompt, "NEVER: Guess.");
    return sandbox_format(box, "%s", prompt);
}

static const struct mock_request *ask(struct sandbox *box, const char *name, const char *option)
{
    int chat = mock_say(box->mock, "Heard.");
    expect_contains(expect_ok(program_start(box, "Hi", installed(box, name), WORDS(option, "p"))),
                    "Heard.");
    return mock_chat(box->mock, chat);
}

static const struct mock_request *ask_aichat(struct sandbox *box)
{
    sandbox_set(box, "AICHAT_CONFIG_DIR", sandbox_format(box, "%s/aichat", box->home));
    sandbox_write(box, "aichat/config.yaml",
                  sandbox_format(box,
                                 "model: here:mock\nclients:\n- {type: openai-compatible, name: "
                                 "here, api_base: '%s', models: [{name: mock}, {name: other}]}\n",
                                 mock_url(box->mock)));
    return ask(box, "aichat", "--role");
}

static const struct mock_request *ask_llm(struct sandbox *box)
{
    sandbox_set(box, "LLM_USER_PATH", sandbox_format(box, "%s/llm", box->home));
    sandbox_write(box, "llm/default_model.txt", "mock");
    sandbox_write(box, "llm/extra-openai-models.yaml",
                  sandbox_format(box, "- {model_id: mock, model_name: mock, api_base: '%s'}\n",
                                 mock_url(box->mock)));
    return ask(box, "llm", "--template");
}

Test(exports, aichat_sends_the_prompt_of_a_role_without_keys)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *prompt = export_with(box, "", "aichat-role", "aichat/roles/p.md");
    expect_same(mock_system(ask_aichat(box)), prompt);
}

Test(exports, aichat_takes_the_keys_even_with_hyphens_in_them)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *prompt =
        export_with(box,
                    "model: other\ntemperature: 0.25\ncapabilities: {mode: allow, tools: []}\n"
                    "extras: {aichat-role: {model: 'here:mock', mood: a-----b}}\n",
                    "aichat-role", "aichat/roles/p.md");
    const struct mock_request *request = ask_aichat(box);
    expect_same(mock_system(request), prompt);
    expect_same(json_text(request->json, "model"), "other");
    expect_json(json_get(request->json, "temperature"), "0.25");
}

Test(exports, llm_sends_the_prompt_and_the_sampling)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *prompt = export_with(box,
                                     "model: mock\ntemperature: 0.25\nmax_tokens: 99\n"
                                     "capabilities: {mode: allow, tools: []}\n",
                                     "llm-template", "llm/templates/p.yaml");
    const struct mock_request *request = ask_llm(box);
    expect_same(mock_system(request), prompt);
    expect_same(mock_user_text(request), "Hi");
    expect_json(json_get(request->json, "temperature"), "0.25");
    expect_json(json_get(request->json, "max_tokens"), "99");
}

Test(exports, llm_still_fills_in_the_variables_of_an_imported_template)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "p.yaml",
                  "system: Charge $$$fee.\nprompt: 'Quote for: $input'\ndefaults: {fee: 5}\n");
    levi_ok(box, "import", "p.yaml");
    levi_ok(box, "export", "persona", "p", "--as", "llm-template", "-o", "llm/templates/p.yaml");
    const struct mock_request *request = ask_llm(box);
    expect_same(mock_system(request), "Charge $5.");
    expect_same(mock_user_text(request), "Quote for: Hi");
}

static const char *ollama(struct sandbox *box, const char *command, const char *option)
{
    return expect_ok(
        program_start(box, NULL, installed(box, "ollama"), WORDS(command, "p", option)));
}

Test(exports, ollama_holds_the_prompt_and_its_own_modelfile_comes_back)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *prompt = export_with(box, "model: say\ntemperature: 0.25\nmax_tokens: 99\n",
                                     "modelfile", "Modelfile");
    interop_ollama(box, "say");
    ollama(box, "create", NULL);

    AUTO_FREE char *system = text_trimmed(ollama(box, "show", "--system"));
    expect_same(system, prompt);
    expect_contains(ollama(box, "show", "--parameters"), " 0.25");
    expect_contains(ollama(box, "show", "--parameters"), " 99");

    sandbox_write(box, "back.Modelfile", ollama(box, "show", "--modelfile"));
    levi_ok(box, "import", "back.Modelfile");
    expect_same(levi_ok(box, "compile", "persona", "back"),
                levi_ok(box, "compile", "persona", "p"));
}

Test(exports, ollama_drops_what_does_not_print_as_our_note_says)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box,
                         "{type: persona, name: p, model: say, "
                         "prompt: \"a\\u00a0b\\u200dc\"}",
                         "import", "-"));
    interop_ollama(box, "say");
    levi_ok(box, "export", "persona", "p", "--as", "modelfile", "-o", "Modelfile");
    ollama(box, "create", NULL);
    expect_same(ollama(box, "show", "--system"), "abc");
}
