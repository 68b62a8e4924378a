"""A real server on a free loopback port, with the composer in the model's place, and a client for it."""

import base64
import http.client
import json
import threading
from dataclasses import dataclass

import pytest

from mwpgen.web import Server, create_app, listen
from training.writer import ComposerWriter


class HeldWriter(ComposerWriter):
    """Counts its batches and how many overlap. Once `hold_after` have been written, it waits for `release`."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.batches = self.writing = self.most_at_once = 0
        self.hold_after = None
        self.edit = str
        self.held, self.release = threading.Event(), threading.Event()

    def write(self, prompts, **options):
        self.writing += 1
        self.most_at_once = max(self.most_at_once, self.writing)
        if self.hold_after is not None and self.batches >= self.hold_after:
            self.held.set()
            self.release.wait(60)
        self.batches += 1
        stories = super().write(prompts, **options)
        self.writing -= 1
        return [self.edit(story) for story in stories]


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    data: bytes

    @property
    def json(self):
        return json.loads(self.data)


@dataclass
class Client:
    port: int
    writer: HeldWriter

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}/"

    def start(self, path, body=None, headers=()):
        """The open connection of a request that has been sent."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        headers = {"Content-Type": "application/json", **dict(headers)}
        connection.request("GET" if body is None else "POST", path, data, headers)
        return connection

    @staticmethod
    def finish(connection):
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        connection.close()
        return reply

    def send(self, path, body=None, headers=()):
        return self.finish(self.start(path, body, headers))

    def call(self, name, /, **body):
        reply = self.send(f"/api/{name}", body)
        assert reply.status == 200, reply.data
        return reply.json

    @staticmethod
    def upload(name, content):
        return {"name": name, "base64": base64.b64encode(content).decode()}


@pytest.fixture(scope="session")
def running():
    writer = HeldWriter()
    server = Server(create_app(writer=writer))
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield Client(listener.getsockname()[1], writer)
        server.should_exit = True
        thread.join()


@pytest.fixture
def client(running):
    running.writer.reset()
    yield running
    running.writer.hold_after, running.writer.edit = None, str
    running.writer.release.set()


@pytest.fixture(scope="session")
def sheet(running):
    return running.call("make", standard="3.OA.3", topic="dinosaurs", n=4, seed=1)
