"""What Modelyard is measured against: one transformers `generate` thread for each request."""

import argparse
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import torch
from transformers import AutoModelForCausalLM


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    model: Any


class Handler(BaseHTTPRequestHandler):
    server: Server

    def begin(self, media_type: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.end_headers()

    def do_GET(self) -> None:
        self.begin("application/json")
        self.wfile.write(b'{"data": [{"id": "baseline"}]}')

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.begin("text/event-stream")
        self.tokens = -1
        prompt = torch.tensor([request["prompt"]])
        options = {"max_new_tokens": request["max_tokens"], "do_sample": False, "eos_token_id": None}
        self.server.model.generate(prompt, attention_mask=torch.ones_like(prompt), streamer=self, **options)

    def put(self, _: torch.Tensor) -> None:
        """`generate` passes the prompt first, and then each token."""
        self.tokens += 1
        if self.tokens:
            self.wfile.write(b'data: {"usage": {"completion_tokens": %d}}\n\n' % self.tokens)

    def end(self) -> None:
        self.wfile.write(b"data: [DONE]\n\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--port", type=int, required=True)
    arguments = parser.parse_args()
    model = AutoModelForCausalLM.from_pretrained(arguments.folder, dtype=torch.bfloat16)
    with Server(("127.0.0.1", arguments.port), Handler) as server:
        server.model = model
        server.serve_forever()
