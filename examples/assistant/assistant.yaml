# tidegauge run examples/assistant/assistant.yaml, with openai, @anthropic-ai/sdk, ai, @ai-sdk/openai and zod installed
question: What does one application cost on three packages, and what does the prompt cache save?
runs: 5
provider:
  like: openai
  tokenDelay: 10ms
  toolCalls: 1
  price: { input: 3, output: 15, embedding: 0.1 }
workload: { poisson: { perSecond: 0.2, for: 2m }, inputTokens: 100, outputTokens: 100 }
arms:
  uncached: { client: ./openai.mjs }
  openai: { client: ./openai.mjs, provider: { cache: {} } }
  anthropic: { client: ./anthropic.mjs, provider: { like: anthropic, cache: {} } }
  ai: { client: ./ai.mjs, provider: { cache: {} } }
expect:
  - { metric: error_rate, max: 0 }
