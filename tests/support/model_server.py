"""A scripted model server on loopback that speaks Ollama's, Anthropic's and OpenAI's protocols.

    with ModelServer(lambda call: fenced("def transform(grid): ...")) as server:
        settings = load_settings(**server.options("anthropic"))

The script gets each chat `Call` and returns text, a `Say` or a `Fault`. It runs in the request's
own thread, so it may block. What a scripted server solves says nothing about any model.
"""

import json
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROVIDERS = ("ollama", "anthropic", "openai")
_CHAT_PATHS = {"/api/chat": "ollama", "/v1/messages": "anthropic", "/v1/chat/completions": "openai"}


@dataclass
class Call:
    provider: str
    body: dict
    headers: dict
    number: int  # in order of arrival, from 0
    arrived: float = field(default_factory=time.monotonic)

    @property
    def model(self):
        return self.body["model"]

    @property
    def prompt(self):
        content = self.body["messages"][0]["content"]
        return content if isinstance(content, str) else "".join(part["text"] for part in content)

    @property
    def max_tokens(self):
        limits = self.body | self.body.get("options", {})
        names = ("num_predict", "max_tokens", "max_completion_tokens")
        return next(limits[name] for name in names if name in limits)


@dataclass
class Say:
    text: str | None
    finish: str = "complete"  # or "cut_off", "refused"
    tokens: tuple[int, int] | None = None  # in and out; by default a quarter of the characters
    usage: dict = field(default_factory=dict)  # further fields, as the provider spells them


@dataclass
class Fault:
    """`kind` is an HTTP status, "hang", "cut" (mid-reply), "junk" or "inside" (a 200's error)."""

    kind: int | str
    message: str = "scripted failure"
    headers: dict = field(default_factory=dict)
    code: int | str = "overloaded_error"  # of an "inside" error


def fenced(source, explanation="The rule."):
    return f"{explanation}\n\n```python\n{source}\n```\n"


def in_turn(*answers):
    """A script that gives these answers in order of arrival, and then the last for ever."""
    return lambda call: answers[min(call.number, len(answers) - 1)]


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, script, *, context=131072, capabilities=("completion", "embedding")):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.context, self.capabilities = script, context, list(capabilities)
        self.missing = set()  # names of models that Ollama lacks
        self.pages = {}  # JSON for GET paths
        self.calls, self.embedded = [], []
        self.billed = []  # (input tokens, output tokens) of every reply that was begun
        self.lock, self.closing = threading.Lock(), threading.Event()

    def url(self, provider="ollama"):
        return f"http://127.0.0.1:{self.server_port}" + "/v1" * (provider == "openai")

    def options(self, provider="ollama", **calls):
        """Arguments for `load_settings`, with quick retries. Anthropic needs a price."""
        return {
            "model": f"{provider}:scripted",
            "base_url": self.url(provider),
            "price": (1, 1) if provider == "anthropic" else None,
            "calls": {"backoff": 0.001, **calls},
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError, json.JSONDecodeError):  # the client hung up or was killed
            super().handle()

    def do_GET(self):
        page = self.server.pages.get(self.path)
        self._send(json.dumps(page or {"error": "no such page"}), 200 if page else 404)

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if body["model"] in server.missing:
            self._send(json.dumps({"error": f"model '{body['model']}' not found"}), 404)
        elif self.path == "/api/show":
            facts = {"general.architecture": "mock", "mock.context_length": server.context}
            self._send(json.dumps({"model_info": facts, "capabilities": server.capabilities}))
        elif self.path == "/api/embed":
            server.embedded.append(body)
            self._send(json.dumps({"embeddings": list(map(_embed, body["input"]))}))
        else:
            with server.lock:
                call = Call(_CHAT_PATHS[self.path], body, dict(self.headers), len(server.calls))
                server.calls.append(call)
            answer = server.script(call)
            if isinstance(answer, Fault):
                self._fail(call, answer)
            else:
                self._send(self._render(call, answer if isinstance(answer, Say) else Say(answer)))

    def _render(self, call, say):
        tokens = say.tokens or (
            len(call.prompt) // 4,
            min(call.max_tokens, len(say.text or "") // 4),
        )
        self.server.billed.append(tokens)
        return _RENDERERS[call.provider](say, *tokens)

    def _fail(self, call, fault):
        detail = {"type": fault.code, "code": fault.code, "message": fault.message}
        error = json.dumps({"error": fault.message if call.provider == "ollama" else detail})
        if fault.kind == "hang":
            self.server.closing.wait()
        elif fault.kind == "junk":
            self._send("<html>a captive portal</html>")
        elif fault.kind == "cut":
            whole = self._render(call, Say("a reply that never ends " * 20))
            self._send(whole[: len(whole) // 2])
        elif fault.kind == "inside":
            self._send(
                f"event: error\ndata: {error}\n\n" if call.provider == "anthropic" else error
            )
        else:
            self._send(error, fault.kind, fault.headers)

    def _send(self, text, status=200, headers=None):
        kind = "text/event-stream" if text.startswith("event:") else "application/json"
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())


def _embed(text, size=48):
    """Counts of hashed words, so that similar texts lie close together."""
    vector = [1.0] + [0.0] * (size - 1)
    for word in text.split():
        vector[zlib.crc32(word.encode()) % size] += 1
    length = sum(x * x for x in vector) ** 0.5
    return [x / length for x in vector]


def _ollama(say, read, written):
    text = say.text or ""
    parts = [
        {"message": {"role": "assistant", "content": "", "thinking": "Let me see."}},
        {"message": {"role": "assistant", "content": text[: len(text) // 2]}},
        {"message": {"role": "assistant", "content": text[len(text) // 2 :]}},
        {
            "done": True,
            "done_reason": "length" if say.finish == "cut_off" else "stop",
            "prompt_eval_count": read,
            "eval_count": written,
        },
    ]
    return "".join(json.dumps(part) + "\n" for part in parts)


def _anthropic(say, read, written):
    reason = {"complete": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}[say.finish]
    usage = {"input_tokens": read, "output_tokens": 1, **say.usage}
    message = {"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
    events = [("message_start", {"message": message})]
    for index, (kind, text) in enumerate([("thinking", "Let me see."), ("text", say.text or "")]):
        delta = {"type": f"{kind}_delta", kind: text}
        events += [
            ("content_block_start", {"index": index, "content_block": {"type": kind, kind: ""}}),
            ("content_block_delta", {"index": index, "delta": delta}),
            ("content_block_stop", {"index": index}),
        ]
    events += [
        ("message_delta", {"delta": {"stop_reason": reason}, "usage": {"output_tokens": written}}),
        ("message_stop", {}),
    ]
    return "".join(
        f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n" for kind, data in events
    )


def _openai(say, read, written):
    reason = {"complete": "stop", "cut_off": "length", "refused": "content_filter"}[say.finish]
    message = {"role": "assistant", "content": say.text, "reasoning": "Let me see."}
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    choice = {"index": 0, "message": message, "finish_reason": reason}
    return json.dumps(
        {"object": "chat.completion", "choices": [choice], "usage": usage | say.usage}
    )


_RENDERERS = {"ollama": _ollama, "anthropic": _anthropic, "openai": _openai}
