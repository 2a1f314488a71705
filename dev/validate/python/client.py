"""A real Python library as a command arm: python client.py '{"client", "options", "stream", "tenacity"}'.

Every address comes from the environment that the bench gives a command, so it calls only the mock.
"""

import asyncio
import gc
import json
import os
import select
import sys

# Otherwise importing LiteLLM fetches a price list.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
# LiteLLM prints to stdout, which is for the answers alone.
answers, sys.stdout = sys.stdout, sys.stderr

spec = json.loads(sys.argv[1])
options, stream = spec["options"], spec["stream"]


async def chat_text(response):
    if not stream:
        return response.choices[0].message.content
    return "".join([chunk.choices[0].delta.content or "" async for chunk in response if chunk.choices])


async def openai_client():
    import openai

    create = openai.AsyncOpenAI(base_url=os.environ["OPENAI_BASE_URL"], **options).chat.completions.create

    async def ask(messages):
        return await chat_text(await create(model="tidegauge", messages=messages, stream=stream))

    return ask


async def anthropic_client():
    import anthropic

    create = anthropic.AsyncAnthropic(base_url=os.environ["ANTHROPIC_BASE_URL"], **options).messages.create

    async def ask(messages):
        response = await create(model="tidegauge", messages=messages, max_tokens=1024, stream=stream)
        if not stream:
            return response.content[0].text
        return "".join([event.delta.text async for event in response if event.type == "content_block_delta"])

    return ask


async def litellm_client():
    import litellm

    litellm.telemetry = False
    # Its first call imports much more. This one is answered in the process.
    await litellm.acompletion("openai/tidegauge", [{"role": "user", "content": "hello"}], mock_response="hello")
    # As LiteLLM's proxy applies this block.
    for name, value in options.get("litellm_settings", {}).items():
        setattr(litellm, name, value)
    deployments = options["model_list"]
    for deployment, provider in zip(deployments, json.loads(os.environ["TIDEGAUGE_PROVIDERS"]).values(), strict=True):
        deployment.setdefault("litellm_params", {}).update(
            model="openai/tidegauge", api_base=provider["baseURL"], api_key=provider["apiKey"]
        )
    group = deployments[0]["model_name"]
    router = litellm.Router(model_list=deployments, **options.get("router_settings", {}))

    async def ask(messages):
        return await chat_text(await router.acompletion(group, messages, stream=stream))

    return ask


def inside_tenacity(ask, attempts, wait):
    import tenacity

    stop = tenacity.stop_after_attempt(attempts)
    return tenacity.retry(stop=stop, wait=tenacity.wait_random_exponential(**wait), reraise=True)(ask)


async def work(ask, job):
    try:
        result = {"text": await ask(job["messages"])}
    except Exception as failure:
        result = {"error": repr(failure)[:200]}
    print(json.dumps({"id": job["id"], **result}), file=answers, flush=True)


async def main():
    clients = {"openai-python": openai_client, "anthropic-python": anthropic_client, "litellm": litellm_client}
    ask = await clients[spec["client"]]()
    if "tenacity" in spec:
        ask = inside_tenacity(ask, **spec["tenacity"])
    # Collecting the libraries' many objects would pause the calls.
    gc.freeze()
    if select.select([sys.stdin], [], [], 0)[0]:
        sys.exit("The run began before the library had loaded. Try a quieter machine, or a lower --at-once.")
    async with asyncio.TaskGroup() as jobs:
        while line := await asyncio.to_thread(sys.stdin.readline):
            jobs.create_task(work(ask, json.loads(line)))


asyncio.run(main())
