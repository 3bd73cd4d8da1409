"""A local server that stands for an alert destination or a heartbeat monitor."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


class Webhook:
    def __init__(self):
        self.alerts, self.pings, self.is_down = [], 0, False
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                alert = json.loads(self.rfile.read(int(self.headers["content-length"])))
                hook.alerts += [] if hook.is_down else [alert]
                self._answer()

            def do_GET(self):
                hook.pings += 1
                self._answer()

            def _answer(self):
                self.send_response(503 if hook.is_down else 200)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = HTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def titles(self):
        return [alert["title"] for alert in self.alerts]

    def listen_to(self, world, **settings):
        world.rules["alerts"] = {"url_env": "ALERTS", "heartbeat_url_env": "HEARTBEAT", **settings}
        world.variables |= {"ALERTS": f"json://{self.address}/hook", "HEARTBEAT": f"http://{self.address}/up"}
        world.reload()
