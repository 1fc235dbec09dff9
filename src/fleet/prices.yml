# List prices in US dollars for a million tokens: input, output, cache read and cache write.
#
# They are those of a short prompt, since the records give only the sum of a run's prompts. A cache write is at the
# five-minute rate, or costs as input where the maker has no rate for it. `earlier` is the price before a day.
# `offered` are the models that `report` may show as cheaper ones, dearest first, spelt as a scheduler needs them.
#
# All but Anthropic's and Z.ai's were read in the table of LiteLLM 1.115.1, which names these sources. Most are also in
# GitHub's table of Copilot's prices.

- maker: Anthropic
  source: https://platform.claude.com/docs/en/about-claude/pricing
  checked: 2026-12-25
  offered: [claude-sonnet-5-5, claude-haiku-4-5-20251001]
  models:
    - { rates: [8, 40, 0.2, 10], names: [claude-fable-5-2] }
    - { rates: [10, 50, 0.25, 12.5], names: [claude-fable-5-1] }
    - { rates: [10, 50, 1, 12.5], names: [claude-fable-5] }
    - { rates: [4, 20, 0.2, 5], names: [claude-opus-5-6, claude-opus-5-5] }
    - rates: [5, 25, 0.5, 6.25]
      names: [claude-opus-5, claude-opus-4-8, claude-opus-4-7, claude-opus-4-6, claude-opus-4-5]
    - { rates: [15, 75, 1.5, 18.75], names: [claude-opus-4-1, claude-opus-4] }
    - { rates: [2, 10, 0.1, 2.5], names: [claude-sonnet-5-6] }
    - { rates: [2, 10, 0.1, 2.5], names: [claude-sonnet-5-5], earlier: [2026-10-07, [2, 10, 0.2, 2.5]] }
    - { rates: [2, 10, 0.2, 2.5], names: [claude-sonnet-5] }
    - { rates: [3, 15, 0.3, 3.75], names: [claude-sonnet-4-6, claude-sonnet-4-5, claude-sonnet-4, claude-sonnet-3-7] }
    - { rates: [0.1, 0.5, 0.01, 0.125], names: [claude-haiku-5-5] }
    - { rates: [1, 5, 0.1, 1.25], names: [claude-haiku-4-5] }
    - { rates: [0.8, 4, 0.08, 1], names: [claude-haiku-3-5] }

- maker: OpenAI
  source: https://developers.openai.com/api/docs/pricing
  checked: 2027-01-02
  offered: [openai/gpt-6.1-sol, openai/gpt-6-luna]
  models:
    - { rates: [8, 40, 0.4, 10], names: [gpt-6.3-astra, gpt-6.2-astra] }
    - { rates: [10, 50, 1, 12.5], names: [gpt-6-astra] }
    - { rates: [2, 10, 0.1, 2.5], names: [gpt-6.2-sol, gpt-6.1-sol] }
    - { rates: [2, 10, 0.2, 2.5], names: [gpt-6-sol] }
    - { rates: [1, 5, 0.05, 1.25], names: [gpt-6.1-terra] }
    - { rates: [0.1, 0.5, 0.01, 0.125], names: [gpt-6-luna] }
    - { rates: [5, 30, 0.5, 6.25], names: [gpt-5.6-sol, gpt-5.6] }
    - { rates: [2, 12, 0.2, 2.5], names: [gpt-5.6-terra], earlier: [2026-07-30, [2.5, 15, 0.25, 3.125]] }
    - { rates: [0.2, 1.2, 0.02, 0.25], names: [gpt-5.6-luna], earlier: [2026-07-30, [1, 6, 0.1, 1.25]] }
    - { rates: [5, 30, 0.5, 5], names: [gpt-5.5] }
    - { rates: [2.5, 15, 0.25, 2.5], names: [gpt-5.4] }
    - { rates: [0.75, 4.5, 0.075, 0.75], names: [gpt-5.4-mini] }
    - { rates: [0.2, 1.25, 0.02, 0.2], names: [gpt-5.4-nano] }
    - { rates: [1.75, 14, 0.175, 1.75], names: [gpt-5.3-codex, gpt-5.2-codex, gpt-5.2] }
    - { rates: [1.25, 10, 0.125, 1.25], names: [gpt-5.1-codex-max, gpt-5.1-codex, gpt-5.1, gpt-5-codex, gpt-5] }
    - { rates: [0.25, 2, 0.025, 0.25], names: [gpt-5.1-codex-mini, gpt-5-mini] }
    - { rates: [0.05, 0.4, 0.005, 0.05], names: [gpt-5-nano] }
    - { rates: [2, 8, 0.5, 2], names: [gpt-4.1] }
    - { rates: [0.4, 1.6, 0.1, 0.4], names: [gpt-4.1-mini] }

- maker: Google
  source: https://ai.google.dev/gemini-api/docs/pricing
  checked: 2027-01-02
  models:
    - { rates: [2, 12, 0.2, 2], names: [gemini-3.1-pro, gemini-3.1-pro-preview] }
    - { rates: [1.5, 9, 0.15, 1.5], names: [gemini-3.5-flash] }
    - { rates: [0.5, 3, 0.05, 0.5], names: [gemini-3-flash-preview] }
    - { rates: [0.3, 2.5, 0.03, 0.3], names: [gemini-3.5-flash-lite, gemini-2.5-flash] }
    - { rates: [0.25, 1.5, 0.025, 0.25], names: [gemini-3.1-flash-lite] }
    - { rates: [1.25, 10, 0.125, 1.25], names: [gemini-2.5-pro] }

- maker: xAI
  source: https://api.x.ai/v1/language-models
  checked: 2027-01-02
  models:
    - { rates: [2, 6, 0.5, 2], names: [grok-4.7, grok-4.6] }
    - { rates: [2, 6, 0.3, 2], names: [grok-4.5] }
    - { rates: [1.25, 2.5, 0.2, 1.25], names: [grok-4.3] }
    - { rates: [1, 2, 0.2, 1], names: [grok-build-0.1] }

- maker: Moonshot
  source: https://platform.kimi.ai/docs/pricing/chat
  checked: 2027-01-02
  offered: [moonshotai/kimi-k2.6]
  models:
    - { rates: [3, 15, 0.3, 3], names: [kimi-k3] }
    - { rates: [0.95, 4, 0.19, 0.95], names: [kimi-k2.7-code] }
    - { rates: [0.95, 4, 0.16, 0.95], names: [kimi-k2.6] }
    - { rates: [0.6, 3, 0.1, 0.6], names: [kimi-k2.5] }

- maker: Mistral
  source: https://docs.mistral.ai/models
  checked: 2027-01-02
  models:
    - { rates: [1.5, 7.5, 0.15, 1.5], names: [mistral-medium-3.5] }

# DeepSeek's own prices are several times these, so only the names that go through OpenRouter are listed.
- maker: OpenRouter
  source: https://openrouter.ai/api/v1/models
  checked: 2027-01-02
  offered: [deepseek/deepseek-v4-flash]
  models:
    - { rates: [0.9, 1.5, 0.2, 0.9], names: [deepseek/deepseek-v4-pro] }
    - { rates: [0.09, 0.18, 0.018, 0.09], names: [deepseek/deepseek-v4-flash] }

- maker: Z.ai
  source: https://docs.sim.ai/models/zai/glm-5
  checked: 2027-01-02
  models:
    - { rates: [1, 3.2, 0.2, 1], names: [glm-5] }
