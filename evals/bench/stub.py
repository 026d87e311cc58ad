"""A chat and embeddings service on loopback that answers at once, and counts what it is sent."""

import json
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from evals.bench.talk import Said
from zhongshu.perception.encoder import MiniLM


class Stub(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.encoder = MiniLM()
        self.coming: list[Said] = []
        """The messages that the model is about to be asked about."""
        self.counts: Counter[str] = Counter()

    def embeddings(self, request: dict[str, Any]) -> dict[str, Any]:
        texts = [request["input"]] if isinstance(request["input"], str) else request["input"]
        began = time.thread_time()
        vectors = self.encoder.embed(texts).tolist()
        self.counts["embedding"] += 1000 * (time.thread_time() - began)
        return {"data": [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]}

    def completions(self, request: dict[str, Any]) -> dict[str, Any]:
        """It gets each message right, in the form that the asker wants."""
        prompt = "".join(str(message["content"]) for message in request["messages"])
        tools = json.dumps(request["tools"], ensure_ascii=False) if "tools" in request else ""
        self.counts.update(calls=1, characters=len(prompt) + len(tools))
        said = next(said for said in reversed(self.coming) if said.text in prompt or said.at)
        kept = {"nothing": [], "self": [said.text]}.get(said.act, [f"{said.sender} said: {said.text}"])
        news = {"item": "i1"} if said.act in ("progress", "done") else {}
        content = {"memory": [{"text": text} for text in kept], "parts": [{"act": said.act, **news}]}
        message: dict[str, Any] = {"role": "assistant", "content": json.dumps(content)}
        if tools and kept:
            call = {"name": "Memory", "arguments": json.dumps({"content": kept[0]})}
            message["tool_calls"] = [{"id": "call", "type": "function", "function": call}]
        return {"id": "stub", "choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Stub

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.embeddings if self.path.endswith("/embeddings") else self.server.completions
        body = json.dumps({"model": "stub", **answer(request)}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        """Thousands of requests are expected."""
