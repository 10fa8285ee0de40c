import json

import typer

from arcfast.cli.options import BaseUrl, Config, Embedder, JsonFlag, Model, Price, parse_price
from arcfast.text import printable


def doctor(
    model: Model = None,
    base_url: BaseUrl = None,
    embedder: Embedder = None,
    config: Config = None,
    price: Price = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the sandbox, the vector path and the models, and recommend a local model.

    It costs nothing, and contacts only the servers of the models that you name.

    \b
    Example:
      arcfast doctor
      arcfast doctor --model ollama:qwen3:8b --embedder ollama:nomic-embed-text
    """
    from arcfast.doctor import examine
    from arcfast.solver import load_settings

    settings = load_settings(
        config, model=model, base_url=base_url, embedder=embedder, price=parse_price(price)
    )
    findings = []
    for finding in examine(settings):
        findings.append(finding)
        if not as_json:
            subject, ok, detail = finding
            print(f"{'ok' if ok else 'FAILED':8}{subject:10}{printable(detail)}", flush=True)
    healthy = all(finding.ok for finding in findings)
    if as_json:
        print(json.dumps({"ok": healthy, "checks": [finding._asdict() for finding in findings]}))
    raise typer.Exit(0 if healthy else 1)
