"""A stand-in for a model's service, for trying an agent at no cost. Its argument is a port.

It takes JSON with a `prompt`, and answers with `text` and `tokens`. It is slow, its second request
finds it down, and its third gets an answer that is no move.
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

SECONDS = 0.05  # for each answer


class Model(BaseHTTPRequestHandler):
    requests = count(1)

    def do_POST(self) -> None:
        words = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["prompt"].split()
        number = next(self.requests)
        time.sleep(SECONDS)
        if number == 2:
            self.send_error(503)
            return
        text = "the middle" if number == 3 else words[-1]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"text": text, "tokens": len(words)}).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256


if __name__ == "__main__":
    with Server(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8123), Model) as server:
        print(f"http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()
