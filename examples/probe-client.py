"""A careful chat client in Python's standard library. It prints a whole answer and exits 0, or exits 1.

    tidegauge probe -- python3 client.py
"""

import http.client
import json
import os
import random
import re
import sys
import time
import urllib.error
import urllib.request
import uuid
from datetime import timezone
from email.utils import parsedate_to_datetime

ATTEMPTS = 5
BASE_SECONDS = 0.25
SILENCE_SECONDS = 20
FIRST_TEXT_SECONDS = 20
HOPELESS = re.compile(rb"insufficient[_ ](quota|balance)|context_length_exceeded", re.IGNORECASE)
LONGEST_WAIT_SECONDS = 60


class Final(Exception):
    """A failure that no retry can mend."""


class Transient(Exception):
    def __init__(self, message, wait=0.0):
        super().__init__(message)
        self.wait = wait


def told_to_wait(headers, body):
    """Seconds, from retry-after-ms, Retry-After or a RetryInfo in the body; 0 if none can be read."""
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        value = headers.get(name, "")
        if value.replace(".", "", 1).isdecimal():
            return float(value) * scale
    try:
        date = parsedate_to_datetime(headers.get("retry-after", ""))
    except (TypeError, ValueError):
        delay = re.search(rb'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', body)
        return float(delay[1]) if delay else 0.0
    # Every HTTP date is UTC, also the form that names no zone.
    return max(0.0, date.replace(tzinfo=timezone.utc).timestamp() - time.time())


def read_stream(response):
    """Only a finish reason makes an answer whole."""
    if response.headers.get_content_type() != "text/event-stream":
        raise Final(f"no answer: {response.read(500).decode(errors='replace')}")
    text = ""
    text_due = time.monotonic() + FIRST_TEXT_SECONDS
    for line in response:
        if not text and time.monotonic() > text_due:
            raise Transient("no text came in time")
        field, _, data = line.decode().strip().partition(":")
        if field != "data" or data.strip() == "[DONE]":
            continue
        event = json.loads(data)
        if "error" in event:
            kind = Final if event["error"].get("type") == "invalid_request_error" else Transient
            raise kind(event["error"]["message"])
        for choice in event["choices"]:
            if choice["delta"].get("refusal"):
                raise Final("the model refused")
            content = choice["delta"].get("content") or ""
            text += content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
            if choice["finish_reason"] == "stop":
                return text
            if choice["finish_reason"]:
                raise Final(f"the answer was cut: {choice['finish_reason']}")
    raise Transient("the stream ended with no finish reason")


def attempt(request):
    try:
        # The timeout applies to each read, so it is an idle timer.
        with urllib.request.urlopen(request, timeout=SILENCE_SECONDS) as response:
            return read_stream(response)
    except urllib.error.HTTPError as error:
        body = error.read()
        if HOPELESS.search(body):
            raise Final(f"no retry can help: {body[:500].decode(errors='replace')}") from error
        wait = told_to_wait(error.headers, body)
        may_pass = wait > 0 or error.code in (408, 429) or error.code >= 500
        if {"true": True, "false": False}.get(error.headers.get("x-should-retry"), may_pass):
            raise Transient(f"status {error.code}", wait) from error
        raise Final(f"status {error.code}") from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise Transient(str(error)) from error


def ask(prompt):
    body = {"model": "tidegauge", "stream": True, "messages": [{"role": "user", "content": prompt}]}
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions",
        data=json.dumps(body).encode(),
        headers={
            "Authorization": "Bearer " + os.environ["OPENAI_API_KEY"],
            "Content-Type": "application/json",
            "Idempotency-Key": str(uuid.uuid4()),
        },
    )
    for number in range(1, ATTEMPTS + 1):
        try:
            return attempt(request)
        except Transient as error:
            if number == ATTEMPTS or error.wait > LONGEST_WAIT_SECONDS:
                raise Final(str(error)) from error
            time.sleep(error.wait + random.uniform(0, BASE_SECONDS * 2 ** (number - 1)))


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    try:
        print(ask("What is a tide gauge?"))
    except Final as error:
        sys.exit(str(error))
