#include "core/providers/secrets.h"

#include "tests/core/providers/talk.h"

TestSuite(secrets, .init = forget_environment);

Test(secrets, keys_are_hidden_and_placeholders_are_not)
{
    setenv("OPENAI_API_KEY", "none", true);
    setenv("GROQ_API_KEY", "12345678\n", true);
    setenv("MINE", "12345678-and-more", true);
    secrets_name("MINE");
    secrets_value("from-a-command");
    AUTO_BUF struct buf text = {0};
    buf_put(&text, "none 12345678-and-more 1234567812345678 from-a-command.");

    secrets_scrub(&text);

    expect_same(text.data, "none [key] [key][key] [key].");
}

Test(secrets, a_child_s_environment_lacks_exactly_the_keys)
{
    setenv("ANTHROPIC_API_KEY", "a", true);
    setenv("MINE", "b", true);
    setenv("MINE_TOO", "c", true);
    endpoint_free(provider_with("'kind':'openai','key_env':'MINE'"));

    AUTO_FREE char **clean = secrets_clean_environment();

    expect_same(clean[0], "MINE_TOO=c");
    cr_assert_null(clean[1]);
}
