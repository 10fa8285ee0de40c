"""A scripted model server on loopback that speaks Ollama's, Anthropic's and OpenAI's protocols.

    with ModelServer(lambda call: fenced("def transform(grid): ...")) as server:
        settings = load_settings(**server.options("anthropic"))

    ModelServer(by_turn(Say("I look.", code="show(g)"), "Done."), capabilities=EVERYTHING)

The script gets each chat `Call` and returns text, a `Say`, a `Fault` or a `Raw`. It runs in the
request's own thread, so it may block. A request that a real server would reject gets status 400,
and fails the test when the server closes. What a scripted server solves says nothing about any
model.
"""

import json
import select
import threading
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate, chain, groupby, repeat, takewhile

from tests.support.model_replies import error_body, error_event, render
from tests.support.model_requests import Invalid, Part, read_request, require, signature

PROVIDERS = ("ollama", "anthropic", "openai")
PROTOCOLS = (*PROVIDERS, "responses")
EVERYTHING = ("completion", "tools", "vision", "thinking")

_RESPONSES_MODEL = "gpt-6-scripted"
_CHAT_PATHS = {
    "/api/chat": "ollama",
    "/v1/messages": "anthropic",
    "/v1/chat/completions": "openai",
    "/v1/responses": "responses",
}
_CHARACTERS_PER_TOKEN = 4


@dataclass
class Call:
    protocol: str
    body: dict
    headers: dict
    number: int  # in order of arrival, from 0
    tools: list[str]
    parts: list[Part]
    cached: int = 0  # of its `size`, what the server's cache held
    arrived: float = field(default_factory=time.monotonic)
    hung_up: threading.Event = field(default_factory=threading.Event)  # while it was answered

    @property
    def model(self):
        return self.body["model"]

    @property
    def prompt(self):
        """The opening message."""
        return "".join(part.text for part in takewhile(_is_told, self.parts))

    @property
    def turn(self):
        """Replies so far."""
        return sum(not told for told, _ in groupby(self.parts, _is_told))

    @property
    def last(self):
        """All that follows the last reply."""
        return (
            "\n".join(part.text for part in self._latest if part.text) if self.turn else self.prompt
        )

    @property
    def results(self):
        return [part.text for part in self._latest if part.call]

    @property
    def transcript(self):
        return self.prompt + "".join(
            f"\n{part.text}" for part in self.parts[len([*takewhile(_is_told, self.parts)]) :]
        )

    @property
    def thoughts(self):
        """The reasoning that has come back."""
        return [part.thinking for part in self.parts if part.thinking]

    @property
    def pictures(self):
        return [part.picture for part in self.parts if part.picture]

    @property
    def size(self):
        """In characters."""
        return sum(map(_size, self.parts))

    @property
    def signature(self):
        return signature(self.tools, self.parts)

    @property
    def max_tokens(self):
        limits = self.body | self.body.get("options", {})
        names = ("num_predict", "max_tokens", "max_completion_tokens", "max_output_tokens")
        return next(limits[name] for name in names if name in limits)

    @property
    def _latest(self):
        return [*takewhile(_is_told, reversed(self.parts))][::-1]


def _is_told(part):
    return part.role != "assistant"


def _size(part):
    return len(part.text) + len(part.thinking or "")


@dataclass
class Say:
    text: str | None
    finish: str = "complete"  # or "cut_off", "refused"
    tokens: tuple[int, int] | None = None  # in and out; by default a quarter of the characters
    usage: dict = field(default_factory=dict)  # further fields, as the provider spells them
    code: str | None = None  # for a call of the tool `python`
    calls: list = field(default_factory=list)  # each a tool's name and its arguments
    thinking: str | None = None
    pause: float = 0  # seconds before each piece of the stream

    def __post_init__(self):
        if self.code is not None:
            self.calls, self.code = [*self.calls, ("python", {"code": self.code})], None
        if self.thinking is None:
            self.thinking = "Let me see." if (self.text or "").strip() or self.calls else ""


@dataclass
class Fault:
    """`kind` is an HTTP status, or one of these.

    hang: no answer          stall: silence in mid-reply     cut: the reply breaks off
    junk: a web page         endless: a reply with no end    pings: only signs of life
    inside: an error in a 200, before any output             midway: the same after some
    """

    kind: int | str
    message: str = "scripted failure"
    headers: dict = field(default_factory=dict)
    code: int | str | None = None  # by default an overload, for an error in a 200


@dataclass
class Raw:
    """An answer as it is, whole or in pieces. An object is sent as JSON."""

    content: dict | str | Iterable[str]
    status: int = 200


def fenced(source, explanation="The rule."):
    return f"{explanation}\n\n```python\n{source}\n```\n"


def in_turn(*answers):
    """A script that gives these answers in order of arrival, and then the last for ever."""
    return lambda call: answers[min(call.number, len(answers) - 1)]


def by_turn(*answers):
    """A script that gives these answers in each conversation, and then the last for ever."""
    return lambda call: answers[min(call.turn, len(answers) - 1)]


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, script, *, context=131072, capabilities=("completion", "embedding")):
        """Every protocol tells the window and the capabilities, which have Ollama's names."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.context, self.capabilities = script, context, list(capabilities)
        self.missing = set()  # names of models that it lacks
        self.pages = {}  # answers for GET paths, in place of the usual: JSON or a `Raw`
        self.calls, self.embedded, self.invalid = [], [], []
        self.billed = []  # (input tokens, output tokens) of every reply that was begun
        self.lock, self.closing = threading.Lock(), threading.Event()
        self._cache = set()

    def url(self, protocol="ollama"):
        return f"http://127.0.0.1:{self.server_port}" + "/v1" * (protocol in PROTOCOLS[2:])

    def options(self, protocol="ollama", **calls):
        """Arguments for `load_settings`, with quick retries. Anthropic needs a price."""
        responses = protocol == "responses"
        return {
            "model": f"openai:{_RESPONSES_MODEL}" if responses else f"{protocol}:scripted",
            "base_url": self.url(protocol),
            "price": (1, 1) if protocol == "anthropic" else None,
            "calls": {"backoff": 0.001, **({"api": "responses"} if responses else {}), **calls},
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
        assert not self.invalid, f"a real server would have rejected requests: {self.invalid}"

    def page(self, path):
        tools, vision = (name in self.capabilities for name in ("tools", "vision"))
        name = path.removeprefix("/v1/models/")
        if path in self.pages:
            return self.pages[path]
        if path == "/v1/models":
            record = {
                "max_model_len": self.context,
                "supported_parameters": ["max_tokens", *["tools"] * tools],
                "architecture": {"input_modalities": ["text", *["image"] * vision]},
            }
            return {"data": [{"id": name} | record for name in ("scripted", _RESPONSES_MODEL)]}
        if name in self.missing:
            return Raw(error_body("anthropic", f"model: {name}", "not_found_error"), 404)
        if name != path:
            yes = {"supported": True}
            capabilities = {
                "image_input": {"supported": vision},
                "effort": yes | dict.fromkeys(("low", "medium", "high", "xhigh", "max"), yes),
                "thinking": yes | {"types": {"adaptive": yes, "disabled": yes}},
            }
            return {"id": name, "max_input_tokens": self.context, "capabilities": capabilities}
        return Raw({"error": "no such page"}, 404)

    def admit(self, protocol, body, headers):
        request = read_request(protocol, body)
        takes_tools = "tools" in self.capabilities or protocol == "anthropic"
        require(takes_tools or not request.tools, "tools, for a model that has none")
        sees = "vision" in self.capabilities
        require(sees or not any(part.picture for part in request.parts), "a picture, unasked for")
        with self.lock:
            call = Call(protocol, body, headers, len(self.calls), request.tools, request.parts)
            call.cached = self._use_cache(call)
            self.calls.append(call)
        return call

    def _use_cache(self, call):
        """Anthropic writes at marks and reads up to them; OpenAI's newer models only use marks."""
        explicit = "prompt_cache_options" in call.body
        automatic = call.protocol != "anthropic" and not explicit
        contents = [(part.role, part.text, part.thinking, part.picture) for part in call.parts]
        _, *prefixes = accumulate(contents, lambda *both: hash(both), initial=str(call.tools))
        ends = list(zip(call.parts, prefixes, accumulate(map(_size, call.parts)), strict=True))
        reach = max((size for part, _, size in ends if part.marked or automatic), default=0)
        hits = [
            size
            for part, prefix, size in ends
            if prefix in self._cache and size <= reach and (part.marked or not explicit)
        ]
        self._cache |= {prefix for part, prefix, _ in ends if part.marked or automatic}
        return max(hits, default=0)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError, json.JSONDecodeError):  # the client hung up or was killed
            super().handle()

    def do_GET(self):
        page = self.server.page(self.path)
        self._send(*((page.content, page.status) if isinstance(page, Raw) else (page,)))

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if body["model"] in server.missing:
            self._send({"error": f"model '{body['model']}' not found"}, 404)
        elif self.path in server.pages or self.path not in (
            *_CHAT_PATHS,
            "/api/show",
            "/api/embed",
        ):
            self.do_GET()
        elif self.path == "/api/show":
            facts = {"general.architecture": "mock", "mock.context_length": server.context}
            self._send({"model_info": facts, "capabilities": server.capabilities})
        elif self.path == "/api/embed":
            server.embedded.append(body)
            self._send({"embeddings": list(map(_embed, body["input"]))})
        else:
            self._chat(_CHAT_PATHS[self.path], body)

    def _chat(self, protocol, body):
        try:
            call = self.server.admit(protocol, body, dict(self.headers))
        except Invalid as invalid:
            self.server.invalid.append(str(invalid))
            self._send(error_body(protocol, str(invalid), "invalid_request_error"), 400)
            return
        answer = self._overflow(call) or self.server.script(call)
        try:
            if isinstance(answer, Fault):
                self._fail(call, answer)
            elif isinstance(answer, Raw):
                self._send(answer.content, answer.status)
            else:
                say = answer if isinstance(answer, Say) else Say(answer)
                self._send(self._render(call, say), pause=say.pause)
        except ConnectionError:
            call.hung_up.set()

    def _overflow(self, call):
        read = call.size // _CHARACTERS_PER_TOKEN
        window = min(self.server.context, call.body.get("options", {}).get("num_ctx", 1 << 30))
        if call.protocol == "openai" and read + call.max_tokens > window:  # as vLLM has it
            return Fault(
                400,
                f"This model's maximum context length is {window} tokens. However, you requested "
                f"{read + call.max_tokens} tokens ({read} in the messages, {call.max_tokens} in "
                "the completion).",
            )
        words = {
            "ollama": "the input length exceeds the context length",
            "anthropic": f"prompt is too long: {read} tokens > {window} maximum",
        }.get(call.protocol, "Your input exceeds the context window of this model.")
        return Fault(400, words) if read > window else None

    def _render(self, call, say):
        written = len(say.text or "") + sum(len(str(arguments)) for _, arguments in say.calls)
        tokens = say.tokens or (
            call.size // _CHARACTERS_PER_TOKEN,
            min(call.max_tokens, written // _CHARACTERS_PER_TOKEN),
        )
        self.server.billed.append(tokens)
        return render(call, say, *tokens)

    def _fail(self, call, fault):
        if isinstance(fault.kind, int):
            body = error_body(call.protocol, fault.message, fault.code or "api_error")
            self._send(body, fault.kind, fault.headers)
        elif fault.kind == "junk":
            self._send("<html>a captive portal</html>")
        elif fault.kind != "hang":
            self._break(call, fault)
        if fault.kind in ("hang", "stall"):
            while not self.server.closing.is_set():
                if select.select([self.connection], [], [], 0.01)[0]:
                    raise ConnectionError

    def _break(self, call, fault):
        words = "and on "
        used = (call.size // _CHARACTERS_PER_TOKEN, 0 if fault.kind == "inside" else 2)
        pieces = self._render(call, Say(words * 2, tokens=used, thinking=""))
        begun = pieces[: 1 + next(n for n, piece in enumerate(pieces) if words in piece)]
        error = error_event(call.protocol, fault.message, fault.code or "overloaded_error")
        ping = "\n" if call.protocol == "ollama" else ": ping\n\n"
        stream = {
            "inside": [pieces[0], error],
            "midway": [*begun, error],
            "endless": chain(begun, repeat(begun[-1])),
            "pings": chain(pieces[:1], repeat(ping)),
        }.get(fault.kind, begun)
        self._send(stream, pause=0.01 * (fault.kind == "pings"))

    def _send(self, content, status=200, headers=None, pause=0):
        content = json.dumps(content) if isinstance(content, dict) else content
        pieces = iter([content] if isinstance(content, str) else content)
        first = next(pieces, "")
        kind = "text/event-stream" if first.startswith(("event:", "data:")) else "application/json"
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in chain([first], pieces):
            if pause:
                self.server.closing.wait(pause)
            self.wfile.write(piece.encode())


def _embed(text, size=48):
    """Counts of hashed words, so that similar texts lie close together."""
    vector = [1.0] + [0.0] * (size - 1)
    for word in text.split():
        vector[zlib.crc32(word.encode()) % size] += 1
    length = sum(x * x for x in vector) ** 0.5
    return [x / length for x in vector]
