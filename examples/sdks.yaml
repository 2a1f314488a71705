# tidegauge run examples/sdks.yaml, with openai, ai and @ai-sdk/openai installed
question: How do four ways of calling OpenAI fare when one request in five is refused?
runs: 10
provider: { tokenDelay: 10ms, faults: [{ status: 503, rate: 0.2 }] }
workload: { herd: 20 }
arms:
  responses: { client: ./responses.mjs }
  ai: { client: ./ai.mjs }
  azure: { client: ./azure.mjs }
  tool-loop: { client: ./tool-loop.mjs }
expect:
  - { metric: false_completions, max: 0 }
