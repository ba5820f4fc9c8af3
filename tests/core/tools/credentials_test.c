#include "core/tools/credentials.h"

#include "core/tools/variables.h"
#include "tests/support/check.h"

Test(credentials, are_found_to_the_byte_and_settings_are_left_alone)
{
    static const char *const rows[][3] = {
        {"GITHUB_TOKEN", "abcdef123", "abcdef123"},
        {"apiKey", "abcdef123", "abcdef123"},
        {"Authorization", "Bearer abcdef123", "abcdef123"},
        {"DATABASE_URL", "postgres://me:pw@host/db", "pw"},
        {NULL, "https://host/mcp?a=1&api_key=abcdef123&b=2", "abcdef123"},
        {NULL, "--api-key=abcdef123", "abcdef123"},
        {NULL, "Authorization: Bearer abcdef123", "abcdef123"},
        {"ANY", "x ghp_0123456789abcdefghij y", "ghp_0123456789abcdefghij"},
        {"TOKEN", "${TOKEN:-abcdef123}", "${TOKEN:-abcdef123}"},
        {"--config", "{\"a\": 1, \"apiKey\":\"abcdef123\"}", "abcdef123"},
        {"HEADERS", "{\"Authorization\": \"Bearer abcdefghi\", \"b\": 1}", "abcdefghi"},
        {"X-Custom", "Bearer abcdef123", "abcdef123"},
        {"-c", "run --token abcdef123 && next", "abcdef123"},
        {NULL, "https://host/s/ZjM4NTk2YzQtOWE3Mi00YjE4LWI2/mcp", "ZjM4NTk2YzQtOWE3Mi00YjE4LWI2"},
        {"DSN", "https://0123456789abcdef0123@host/1", "0123456789abcdef0123"},
        {NULL, "postgres://me:p@ss@host/db", "p@ss"},
        {"MYSQL_PWD", "root", "root"},
        {"API_KEY_PROD", "abcdef123", "abcdef123"},
        {"API_KEY_2", "/aB3dE5gH7jK9mN1p+R3sT5vW7", "/aB3dE5gH7jK9mN1p+R3sT5vW7"},
        {"API_KEY", "/Users/Ada/Secrets2024/ServiceKey", ""},
        {NULL, "https://host/sheets/d/ZjM4NTk2YzQtOWE3Mi00YjE4LWI2", ""},
        {NULL, "https://host/mcp/GetQuarterlyReportFor2024Sales", ""},
        {NULL, "ssh://git@host/repository", ""},
        {NULL, "{\"key\": \"PROJECT-12\", \"token\": \"${TOKEN}\"}", ""},
        {NULL, "Bearer authentication is used", ""},
        {"ASK_PASSWORD", "False", ""},
        {"--api-key=${API_KEY}", "server.js", ""},
        {"--sort=key", "server.js", ""},
        {"PWD", "project", ""},
        {"Authorization", "Bearer ${TOKEN}", ""},
        {"TOKEN", "${TOKEN:-}", ""},
        {NULL, "postgres://me:${PW}@host/db", ""},
        {NULL, "http://host:8080/a@b", ""},
        {"MAX_TOKENS", "1000000", ""},
        {"MONKEY", "capuchin", ""},
        {"TOKEN_FILE", "token.json", ""},
        {"GOOGLE_APPLICATION_CREDENTIALS", "/etc/key.json", ""},
        {"USE_AUTH", "false", ""},
        {"--no-auth", "server.js", ""},
        {"--auth", "--verbose", ""},
        {NULL, "sk-learn-model-context-server", ""},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct credential found = {0};
        credential_find(rows[i][0], rows[i][1], &found);
        AUTO_FREE char *secret = xstrndup(rows[i][1] + found.at, found.length);
        expect_same(secret, rows[i][2]);
    }
}

Test(variables, expand_once_and_leave_other_dollars)
{
    setenv("FULL", "${EMPTY}", true);
    setenv("EMPTY", "", true);
    unsetenv("GONE");
    AUTO_BUF struct buf out = {0};
    struct error err;
    cr_assert(variables_expand("${FULL}|${EMPTY}|${EMPTY:-a}|${GONE:-b c}|$FULL|${}|${a b}|${FULL",
                               &out, &err));
    expect_same(out.data, "${EMPTY}||a|b c|$FULL|${}|${a b}|${FULL");
    cr_assert_not(variables_expand("${GONE}", &out, &err));
    expect_contains(err.text, "GONE is not set");
}
