/* Lines of transcripts, in the shapes that Claude Code and Codex write. Texts are JSON-escaped. */
#pragma once

#define CLAUDE_FILE(id) ".claude/projects/-src-lexer/" id ".jsonl"
#define CLAUDE(type, content)                                                                      \
    "{\"type\":\"" type "\",\"cwd\":\"/src/lexer\",\"message\":{\"content\":" content "}}\n"
#define CLAUDE_ASKS(text) CLAUDE("user", "\"" text "\"")
#define CLAUDE_SAYS(text) CLAUDE("assistant", "[{\"type\":\"text\",\"text\":\"" text "\"}]")

#define CODEX_ID "01a2e138-809e-7403-b42a-11845cb0de34"
#define CODEX_NAME "rollout-2027-01-04T15-01-46-" CODEX_ID ".jsonl"
#define CODEX_FILE ".codex/sessions/2027/01/04/" CODEX_NAME
#define CODEX(item) "{\"type\":\"response_item\",\"payload\":{" item "}}\n"
#define CODEX_TEXT(role, text)                                                                     \
    CODEX("\"type\":\"message\",\"role\":\"" role "\",\"content\":[{\"text\":\"" text "\"}]")

/* clang-format off */
#define CLAUDE_CHAT \
    "{\"type\":\"queue-operation\",\"operation\":\"enqueue\"}\n" \
    CLAUDE_ASKS("<system-reminder>Mind the gap.</system-reminder>\\nWhy does the lexer fail?") \
    CLAUDE("assistant", "[{\"type\":\"tool_use\",\"name\":\"Read\"," \
                        "\"input\":{\"file_path\":\"token.c\"}}]") \
    CLAUDE("user", "[{\"type\":\"tool_result\",\"tool_use_id\":\"t\",\"content\":\"int zebra;\"}]") \
    CLAUDE_SAYS("The **caf\\u00e9** has \\\"quotes\\\" in src\\/lex.c.")

#define CODEX_CHAT \
    "{\"type\":\"session_meta\",\"payload\":{\"cwd\":\"/src/parser\"}}\n" \
    CODEX_TEXT("developer", "Mind the gap.") \
    CODEX_TEXT("user", "<environment_context>bash</environment_context>") \
    CODEX_TEXT("user", "Run the tests.") \
    "{\"type\":\"event_msg\",\"payload\":{\"message\":\"Run the tests.\"}}\n" \
    CODEX("\"type\":\"function_call\",\"name\":\"exec\"," \
          "\"arguments\":\"{\\\"cmd\\\":\\\"make check\\\"}\"") \
    CODEX("\"type\":\"function_call_output\",\"output\":\"3 passed\"") \
    CODEX_TEXT("assistant", "All pass in the Straße.")
/* clang-format on */
