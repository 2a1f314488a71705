# tidegauge run examples/python.yaml --clock real
question: Does a Python client get a herd through a busy provider as ours does?
runs: 5
provider: { concurrency: 5, tokenDelay: 10ms }
workload: { herd: 12, clients: 2 }
arms:
  ours: { retry: {}, stream: false }
  python: { client: { command: [python3, app.py] } }
expect:
  - { metric: completed, min: 12 }
  - { metric: false_completions, max: 0 }
