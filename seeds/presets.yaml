# What "Connect a provider" offers.
- {label: Ollama, detail: on this machine or at OLLAMA_HOST, name: ollama, kind: ollama}
- {label: llama.cpp, detail: llama-server, name: llama, kind: compatible, base_url: "http://127.0.0.1:9931/v1"}
- {label: OpenAI, detail: needs a key, name: openai, kind: openai, key_env: OPENAI_API_KEY}
- {label: Anthropic, detail: needs a key, name: anthropic, kind: anthropic, key_env: ANTHROPIC_API_KEY}
- {label: Gemini, detail: needs a key, name: gemini, kind: gemini, key_env: GEMINI_API_KEY}
- {label: OpenRouter, detail: needs a key, name: openrouter, kind: openrouter, key_env: OPENROUTER_API_KEY}
- {label: Another server, detail: "vLLM, LM Studio, LiteLLM, any OpenAI-compatible", name: server, kind: compatible}
- {label: echo, detail: "no model: repeats your message", name: echo, kind: echo}
