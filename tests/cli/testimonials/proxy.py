"""A SQL proxy on loopback for the tests. It runs each statement through psql, and prints its own port."""
import json
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Proxy(BaseHTTPRequestHandler):
    def do_POST(self):
        query = json.loads(self.rfile.read(int(self.headers["content-length"])))["query"]
        if self.headers["authorization"] != "Bearer test-token":
            return self.answer(401, {"message": "unauthorized"})
        as_json = f"SELECT coalesce(json_agg(found), '[]') FROM ({query}) found"
        done = subprocess.run(["psql", "-XAtc", as_json], capture_output=True, encoding="utf-8")
        if done.returncode:
            return self.answer(400, {"message": done.stderr})
        self.answer(200, {"command": "SELECT", "rows": json.loads(done.stdout)})

    def answer(self, status, reply):
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
print(server.server_port, flush=True)
server.serve_forever()
