import json
import socket

import pytest
from arcfast.doctor import examine, recommend
from arcfast.solver import load_settings

from tests.support.command import arcfast
from tests.support.model_server import ModelServer, in_turn


def test_without_a_model_it_checks_the_machine_and_connects_to_nothing(monkeypatch):
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    findings = {finding.subject: finding.ok for finding in examine(load_settings())}
    assert (findings, attempts) == ({"vectors": True, "sandbox": True, "memory": True}, [])


def test_each_model_is_checked_without_a_call_and_a_fault_gives_its_remedy(tmp_path):
    (config := tmp_path / "models.toml").write_text('[judge]\nmodel = "ollama:absent"\n')
    with ModelServer(in_turn("")) as server:
        server.missing.add("absent")
        named = ("--model", "ollama:chat", "--embedder", "ollama:vectors", "--price", "2,10")
        done = arcfast("doctor", *named, "--base-url", server.url(), "--config", config, status=1)
    lines = {line.split()[1]: line for line in done.stdout.splitlines()}
    assert lines["model"].startswith("ok") and "$2 in and $10 out" in lines["model"]
    assert lines["judge"].startswith("FAILED") and "ollama pull absent" in lines["judge"]
    assert "48 dimensions" in lines["embedder"] and not server.calls


def test_json_is_one_object():
    printed = json.loads(arcfast("doctor", "--json").stdout)
    assert printed["ok"] and printed["checks"][1].keys() == {"subject", "ok", "detail"}


def test_more_memory_gets_a_larger_model():
    assert [recommend(size) for size in (2, 16, 128)] == ["qwen3:1.7b", "qwen3:8b", "gpt-oss:120b"]


@pytest.mark.parametrize(
    ("model", "pages", "path", "said"),
    [
        ("anthropic:absent", {}, "", "knows no model absent"),
        ("anthropic:old", {"/v1/models/old": {"lifecycle": "retired"}}, "", "is retired"),
        ("openai:absent", {}, "/v1", "lists no model absent (it has scripted"),
        (
            "openai:old",
            {"/v1/models": {"data": [{"id": "old", "shutdown_date": "2025-07-28"}]}},
            "/v1",
            "was retired on 2025-07-28",
        ),
        ("openai:scripted", {}, "", "--base-url, which for this provider usually ends in /v1"),
    ],
)
def test_a_model_that_the_server_will_not_serve_fails(model, pages, path, said):
    with ModelServer(in_turn("")) as server:
        server.missing.add("absent")
        server.pages |= pages
        settings = load_settings(model=model, base_url=server.url() + path, price=(1, 1))
        [finding] = [finding for finding in examine(settings) if finding.subject == "model"]
    assert not finding.ok and said in finding.detail and not server.calls
