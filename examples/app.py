"""A chat client as an arm, in Python's standard library. See python.yaml.

It reads a JSON line { id, messages } for each job, and writes { id, text } or { id, error } when that job ends.
"""

import http.client
import json
import os
import random
import sys
import threading
import time
import urllib.error
import urllib.request

ATTEMPTS = 6
BASE_SECONDS = 0.2
TIMEOUT_SECONDS = 20

printing = threading.Lock()


def ask(messages):
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions",
        data=json.dumps({"model": "tidegauge", "messages": messages}).encode(),
        headers={"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
        choice = json.load(response)["choices"][0]
    if choice["message"].get("refusal"):
        raise ValueError(choice["message"]["refusal"])
    if choice["finish_reason"] != "stop" or not choice["message"]["content"]:
        raise ValueError(f"no whole answer; the finish reason is {choice['finish_reason']}")
    return choice["message"]["content"]


def with_retries(messages):
    for attempt in range(ATTEMPTS):
        told = 0
        try:
            return {"text": ask(messages)}
        except urllib.error.HTTPError as refusal:
            # With a status, the arm's own policies can tell one failure from another.
            error = {"message": str(refusal), "status": refusal.code}
            if refusal.code not in (408, 429) and refusal.code < 500:
                break
            seconds = refusal.headers.get("retry-after", "")
            told = int(seconds) if seconds.isdecimal() else 0
        except (OSError, http.client.HTTPException) as failure:
            error = str(failure)
        if attempt + 1 < ATTEMPTS:
            time.sleep(told + random.uniform(0, BASE_SECONDS * 2**attempt))
    return {"error": error}


def work(job):
    try:
        result = with_retries(job["messages"])
    except Exception as failure:  # A thread that died would leave its job unanswered.
        result = {"error": repr(failure)}
    with printing:
        print(json.dumps({"id": job["id"], **result}), flush=True)


for line in sys.stdin:
    threading.Thread(target=work, args=(json.loads(line),), daemon=True).start()
