"""The main path in the system's Firefox, which Playwright cannot drive but WebDriver BiDi can."""

import json
import os
import re
import shutil
import subprocess
import time
from itertools import count

import pytest
from websockets.sync.client import connect

PATIENCE = 60  # seconds
ENTER = "\ue007"
# Without names to look up, Firefox cannot call its maker's services.
PREFERENCES = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(PATIENCE)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def find(self, selector, text=""):
        """The first such element with that text, once every answer has arrived."""
        expression = f"""!document.querySelector("[aria-busy=true]")
            && [...document.querySelectorAll({json.dumps(selector)})]
                .find((each) => each.innerText.includes({json.dumps(text)}))"""
        deadline, target = time.monotonic() + PATIENCE, {"context": self.context}
        while time.monotonic() < deadline:
            found = self.send(
                "script.evaluate", expression=expression, target=target, awaitPromise=False
            )["result"]
            if found["type"] == "node":
                return {"sharedId": found["sharedId"]}
            time.sleep(0.05)
        pytest.fail(f"no {selector} with {text!r}; errors: {self.errors}")

    def act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def drag(self, start, end):
        first, second = (
            {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": each}}
            for each in (start, end)
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.act("pointer", [first, down, second, up])

    def click(self, selector, text=""):
        self.drag(element := self.find(selector, text), element)

    def type(self, text):
        self.act("key", [{"type": t, "value": key} for key in text for t in ("keyDown", "keyUp")])


@pytest.fixture
def firefox(tmp_path):
    if not (path := shutil.which("firefox-esr")):
        pytest.skip("there is no firefox-esr on PATH")
    (tmp_path / "user.js").write_text(PREFERENCES)
    command = [path, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    home = os.environ | {"HOME": str(tmp_path)}
    with subprocess.Popen(command, env=home, stderr=subprocess.PIPE, text=True) as process:
        try:
            announced = (re.search(r"BiDi listening on (ws:\S+)", line) for line in process.stderr)
            with connect(f"{next(filter(None, announced))[1]}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.kill()


def test_from_a_search_to_a_phrase_and_its_documents(firefox, service, stories):
    page = {"context": firefox.context}
    firefox.send("browsingContext.setViewport", **page, viewport={"width": 1280, "height": 1000})
    firefox.send(
        "browsingContext.navigate", **page, url=f"{service}/?collection={stories}", wait="complete"
    )
    firefox.find("h1", "24 documents")
    firefox.click("#search input")
    firefox.type(f"harvey{ENTER}")
    firefox.find("h1", "16 documents")
    firefox.click(".option", "a.example")
    firefox.find("h1", "8 documents")
    firefox.click("button.bar", "Red Cross")
    firefox.find("dialog mark", "Red Cross")
    firefox.click("dialog button", "Add to the filter")
    firefox.find("h1", "4 documents")
    firefox.click("#tabs a", "Documents")
    firefox.find("#view h3", "Story 16")
    firefox.click("#chips button", "Clear all")
    firefox.find("h1", "24 documents")
    firefox.drag(*(firefox.find(f".plot [aria-label^={month}]") for month in ("Sep", "Oct")))
    firefox.find("h1", "12 documents")
    firefox.click("#timeline .plot button")
    firefox.find("#chips", "1 Sep 2017")
    assert firefox.errors == []
