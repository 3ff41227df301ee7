"""A stand-in for an OpenAI-compatible server, on loopback. The benchmarks use it too."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class LlmServer(ThreadingHTTPServer):
    """``answer`` gets the sample and the request. It returns the reply's text, or else a status,
    a body and headers."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests, self.headers = answer, [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self._thread = threading.Thread(target=self.serve_forever, args=[0.02])
        self._thread.start()

    @property
    def samples(self):
        return [json.loads(one["messages"][-1]["content"]) for one in self.requests]

    def handle_error(self, request, client_address):
        """A client that has given up is no fault."""

    def __exit__(self, *exception):
        self.shutdown()
        self._thread.join()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append({name.lower(): one for name, one in self.headers.items()})
        reply = self.server.answer(json.loads(request["messages"][-1]["content"]), request)
        if isinstance(reply, str):
            choice = {"index": 0, "message": {"role": "assistant", "content": reply}}
            usage = {"prompt_tokens": 50, "completion_tokens": 5}
            reply = 200, {"choices": [choice], "usage": usage}, {}
        status, body, headers = reply
        content = json.dumps(body).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(content)}
        for name, value in (usual | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
