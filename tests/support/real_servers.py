"""Real Ollama and llama.cpp servers, on loopback ports of their own."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

# ChatML for Ollama, which finds a model's capabilities in the fields that its template uses.
_CHAT_TEMPLATE = """<|im_start|>system
{{ if and .IsThinkSet .Think }}Reasoning Mode: /think{{ else }}Reasoning Mode: /no_think{{ end }}
{{- if .Tools }}

You can call these functions:
<tools>{{ range .Tools }}
{{ .Function }}{{ end }}
</tools>
Put each call between <tool_call> and </tool_call>, as JSON with "name" and "arguments".
{{- end }}<|im_end|>
{{ range $number, $_ := .Messages }}{{ if eq .Role "assistant" }}<|im_start|>assistant
<think>
{{ .Thinking }}
</think>
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}{{ else }}<|im_start|>user
{{ .Content }}{{ end }}<|im_end|>
{{ if eq $number 0 }}INSTRUCTION{{ end }}{{ end }}<|im_start|>assistant
{{ if not .Think }}<think>

</think>
{{ end }}"""

_STARTING_SECONDS = 120


def chat_template(instruction=""):
    """The model is shown any instruction as a message of its own, after the first."""
    message = f"<|im_start|>user\n{instruction}<|im_end|>\n" if instruction else ""
    return _CHAT_TEMPLATE.replace("INSTRUCTION", message)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def ollama_server():
    """Its address. It has no models, and its default of one request at a time."""
    address = f"http://127.0.0.1:{free_port()}"
    with _serving(["ollama", "serve"], address, OLLAMA_HOST=address, OLLAMA_NO_CLOUD="1"):
        yield address


@contextmanager
def llama_server(gguf, window, threads):
    """Its address, for `openai:`."""
    port = free_port()
    command = ["llama-server", "-m", gguf, "-c", window, "-t", threads, "--jinja"]
    address = f"http://127.0.0.1:{port}"
    with _serving([*command, "--host", "127.0.0.1", "--port", port], f"{address}/health"):
        yield f"{address}/v1"


@contextmanager
def _serving(command, page, **variables):
    with tempfile.TemporaryDirectory() as home, (Path(home) / "log").open("w") as log:
        environment = {"PATH": os.environ["PATH"], "HOME": home, **variables}
        server = subprocess.Popen(list(map(str, command)), env=environment, stdout=log, stderr=log)
        try:
            end = time.monotonic() + _STARTING_SECONDS
            while not _answers(page):
                if server.poll() is not None or time.monotonic() > end:
                    said = Path(log.name).read_text()[-2000:]
                    raise RuntimeError(f"{command[0]} did not start:\n{said}")
                time.sleep(0.1)
            yield
        finally:
            server.terminate()
            server.wait()


def _answers(page):
    with suppress(httpx.TransportError):
        return httpx.get(page, trust_env=False).is_success
    return False
