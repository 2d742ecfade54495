import re
import runpy
import threading

import bomber
from harness import ROOT


def test_the_agent_plays_through_an_outage_and_an_illegal_move(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    mock, billed = runpy.run_path(str(ROOT / "examples/mock_model.py")), []
    mock["Model"].do_POST.__globals__["SECONDS"] = 0
    fact = bomber.fact
    monkeypatch.setattr(bomber, "fact", lambda name, n: (billed.append(n), fact(name, n)))
    guide = (ROOT / "docs/researcher.md").read_text()
    _, code = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    with mock["Server"](("127.0.0.1", 0), mock["Model"]) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            exec(code.replace("8123", str(server.server_port)).replace("=20", "=4"), {})
        finally:
            server.shutdown()
    results = [bomber.read_replay(path).result for path in tmp_path.rglob("*.jsonl")]
    seats = [each for result in results for each in result.players if each.name == "agent"]
    assert [each.status for each in seats] == ["ok"] * 4
    assert sum(each.retries for each in seats) == 1
    assert sum(each.facts["tokens"] for each in seats) == sum(billed)
    assert "the service of agent is down: HTTP Error 503" in caplog.text
