import socket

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


def test_more_memory_gets_a_larger_model():
    assert [recommend(size) for size in (2, 16, 128)] == ["qwen3:1.7b", "qwen3:8b", "gpt-oss:120b"]
