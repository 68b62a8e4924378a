"""The command, with the shipped model."""

import http.client
import json
from urllib.parse import urlsplit

from eval.web_load import AT_ONCE, load, serving
from mwpgen.cli import main
from mwpgen.web import listen, server


def test_twenty_requests_at_once_are_right_in_bounded_memory_and_ctrl_c_ends_a_long_one(capfd):
    with serving() as (address, run):
        alone, together = (load(address, run.pid, requests, n=1) for requests in (1, AT_ONCE))
        connection = http.client.HTTPConnection(urlsplit(address).netloc)
        body = json.dumps({"equation": "x = a + b", "n": 1000})
        connection.request("POST", "/api/make/stream", body, {"Content-Type": "application/json"})
        stream = connection.getresponse()
        assert json.loads(stream.readline()) == {"event": "started"}
    assert address.startswith("http://127.0.0.1:")
    assert together["right"] == AT_ONCE
    assert together["peak_mb"] < alone["peak_mb"] + 150
    assert "was stopped" in json.loads(list(stream)[-1])["error"]
    connection.close()
    assert run.returncode == 0
    assert "Traceback" not in capfd.readouterr().err


def test_a_port_in_use_is_passed_over_unless_it_was_asked_for(monkeypatch, capsys):
    with listen(0) as taken:
        host, port = taken.getsockname()
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with listen() as other:
            assert other.getsockname()[0] == host == "127.0.0.1"
            assert other.getsockname()[1] != port
        assert main(["serve", "--port", str(port)]) == 2
    assert f"Cannot use port {port}" in capsys.readouterr().err
    assert main(["serve", "--port", "70000"]) == 2
