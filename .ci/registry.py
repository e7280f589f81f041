"""A cargo registry on loopback, to rehearse publishing: registry.py DIR

It prints its index URL, and serves until it is killed. DIR gets the sparse index and the archives.
"""

import hashlib
import json
import os
import sys
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any


def index_entry(metadata: dict[str, Any], archive: bytes) -> dict[str, Any]:
    """The index has other keys than the request to publish."""
    dependencies = []
    for dependency in metadata["deps"]:
        entry = dependency | {"req": dependency["version_req"]}
        if renamed := dependency.get("explicit_name_in_toml"):
            entry |= {"name": renamed, "package": dependency["name"]}
        dependencies.append(entry)
    return {
        "name": metadata["name"],
        "vers": metadata["vers"],
        "deps": dependencies,
        "features": metadata["features"],
        "cksum": hashlib.sha256(archive).hexdigest(),
        "yanked": False,
    }


def write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


class Registry(SimpleHTTPRequestHandler):
    def read_part(self) -> bytes:
        return self.rfile.read(int.from_bytes(self.rfile.read(4), "little"))

    def do_PUT(self) -> None:
        metadata = json.loads(self.read_part())
        archive = self.read_part()
        name = metadata["name"]
        write(Path("crates", f"{name}.crate"), archive)
        write(Path("crates", f"{name}.md"), (metadata["readme"] or "").encode())
        write(Path(name[:2], name[2:4], name), json.dumps(index_entry(metadata, archive)).encode())
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> None:
    os.chdir(sys.argv[1])
    server = HTTPServer(("127.0.0.1", 0), Registry)
    url = f"http://127.0.0.1:{server.server_port}"
    write(Path("config.json"), json.dumps({"dl": url + "/crates/{crate}.crate", "api": url}).encode())
    print(f"sparse+{url}/", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
