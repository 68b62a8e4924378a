"""What the server refuses. Foreign names are only header values: every request goes to the test's own server."""

import re
import time
from pathlib import Path

import pytest

import mwpgen.web
from mwpgen.web.guards import MAX_BODY, MAX_REQUESTS

STORY = {"text": "Ana has 8 pears. She eats 3. How many are left?"}


@pytest.mark.parametrize(
    "host",
    ["example.test", "example.test:80", "localhost.example.test", "127.0.0.1.example.test", "localhost@a.test", ""],
)
def test_a_foreign_host_gets_neither_the_page_nor_the_api(client, host):
    for path, body in (("/", None), ("/static/main.js", None), ("/api/options", None), ("/api/check", STORY)):
        reply = client.send(path, body, {"Host": host, "Origin": f"http://{host}"})
        assert reply.status == 403
        assert "host name" in reply.json["error"]


@pytest.mark.parametrize(
    "origin",
    [
        "https://example.test",
        "null",
        "",
        "http://127.0.0.1",
        "http://127.0.0.1:{}0",
        "http://127.0.0.1:{}.example.test",
    ],
)
def test_a_foreign_origin_is_refused_before_any_work(client, origin):
    reply = client.send("/api/make", {"equation": "x = a + b"}, {"Origin": origin.format(client.port)})
    assert (reply.status, client.writer.batches) == (403, 0)
    assert "Access-Control-Allow-Origin" not in reply.headers


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_the_servers_own_page_is_answered(client, name):
    host = f"{name}:{client.port}"
    assert client.send("/api/check", STORY, {"Host": host, "Origin": f"http://{host}"}).json["answer"] == "5"


def test_a_body_that_a_plain_form_could_send_is_refused(client):
    reply = client.send("/api/check", STORY, {"Content-Type": "text/plain"})
    assert reply.status == 400
    assert "application/json" in reply.json["error"]


def test_a_body_over_the_limit_is_refused_before_it_is_sent(client):
    reply = client.send("/api/check", b"", {"Content-Length": str(MAX_BODY + 1)})
    assert (reply.status, reply.json) == (413, {"error": "The request is too large: the limit is 4 MB."})


def test_a_body_at_the_limit_is_read(client):
    assert client.send("/api/check", b'{"text": "Ana has 8 pears."}'.ljust(MAX_BODY)).status == 200


def test_a_body_of_unknown_length_is_refused(client):
    assert client.send("/api/check", b"2\r\n{}\r\n0\r\n\r\n", {"Transfer-Encoding": "chunked"}).status == 411


def test_requests_past_the_limit_are_turned_away_until_there_is_room(client):
    client.writer.hold_after = 0
    waiting = [client.start("/api/make/stream", {"equation": "x = a + b", "n": 1}) for _ in range(MAX_REQUESTS)]
    responses = [connection.getresponse() for connection in waiting]
    assert client.send("/api/check", STORY).status == 503
    assert client.send("/").status == 200
    for response, connection in zip(responses, waiting, strict=True):
        response.close()
        connection.close()
    deadline = time.monotonic() + 30
    while client.send("/api/check", STORY).status == 503:
        assert time.monotonic() < deadline


def test_only_the_pages_own_files_are_served(client):
    assert [client.send(path).status for path in ("/static/../app.py", "/docs", "/redoc")] == [404] * 3


def test_the_page_may_load_nothing_from_elsewhere_and_names_no_other_address(client):
    assert client.send("/").headers["Content-Security-Policy"].startswith("default-src 'self';")
    files = (Path(mwpgen.web.__file__).parent / "static").iterdir()
    addresses = {found for path in files for found in re.findall(r"\w+://[^\"'\s]+", path.read_text(encoding="utf-8"))}
    assert addresses == {"http://www.w3.org/2000/svg"}
