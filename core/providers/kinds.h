/* The kinds of provider. A new one is a row here, and a file if it has a dialect of its own. */
#pragma once

/* A row is a struct provider_kind. It declares its dialect, and puts its name in the seeds. */
#define PROVIDER_KINDS(ROW)                                                                        \
    ROW("openai", responses_dialect, "https://api.openai.com/v1", "OPENAI_API_KEY")                \
    ROW("anthropic", anthropic_dialect, "https://api.anthropic.com", "ANTHROPIC_API_KEY",          \
        "ANTHROPIC_AUTH_TOKEN", address_unversioned)                                               \
    ROW("gemini", gemini_dialect, "https://generativelanguage.googleapis.com/v1",                  \
        "GOOGLE_API_KEY", "GEMINI_API_KEY", address_versioned)                                     \
    ROW("ollama", ollama_dialect, "http://127.0.0.1:11434", .settle = address_unversioned)         \
    ROW("openrouter", completions_dialect, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY")   \
    ROW("compatible", completions_dialect, NULL)                                                   \
    ROW("echo", echo_dialect, "")
