"""One small web server that is a registry for pip, npm, Cargo, Go and Maven."""

import hashlib
import io
import json
import os
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MAVEN_PLUGINS = Path("/usr/share/maven-repo")  # Debian's


def zip_of(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def tar_of(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


class Registry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.asked, self.is_down = {}, [], False
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def settings(self, home):
        """The variables that set a host's tools to this registry, and to no other."""
        (home / ".m2").mkdir(parents=True)
        (home / ".m2/settings.xml").write_text(
            f"<settings><mirrors><mirror><id>ours</id><url>{self.url}/maven</url>"
            "<mirrorOf>*</mirrorOf></mirror></mirrors></settings>"
        )
        (home / "config.toml").write_text(
            f'[source.crates-io]\nreplace-with = "ours"\n'
            f'[source.ours]\nregistry = "sparse+{self.url}/crates/"\n'
        )
        self.files["/crates/config.json"] = json.dumps({"dl": f"{self.url}/crate"})
        return {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_FIND_LINKS": str(home),
            "PIP_INDEX_URL": f"{self.url}/simple",
            "npm_config_registry": f"{self.url}/npm/",
            "XDG_CACHE_HOME": str(home),
            "CARGO_HOME": str(home),
            "CARGO_NET_OFFLINE": "false",
            "GOPROXY": f"{self.url}/go,direct",
            "GOSUMDB": "off",
            "MAVEN_OPTS": f"-Duser.home={home}",
        }

    def add_wheel(self, name, version, text, requires=()):
        about, file = f"{name}-{version}.dist-info", f"{name}-{version}-py3-none-any.whl"
        facts = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        facts += "".join(f"Requires-Dist: {each}\n" for each in requires)
        wheel = {
            f"{name}.py": text,
            f"{about}/METADATA": facts,
            f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{about}/RECORD": "",
        }
        self.add_python_file(name, file, zip_of(wheel))

    def add_python_file(self, name, file, data):
        self.files[f"/files/{file}"] = data
        page = f"/simple/{name}/"
        self.files[page] = self.files.get(page, "") + f'<a href="/files/{file}">{file}</a>'

    def add_npm(self, name, version, text, **more):
        about = {"name": name, "version": version, **more}
        path = f"/npm/{name}/-/{name}-{version}.tgz"
        self.files[path] = tar_of(
            {"package/package.json": json.dumps(about), "package/index.js": text}
        )
        known = json.loads(self.files.get(f"/npm/{name}", '{"versions": {}}'))["versions"]
        known[version] = about | {"dist": {"tarball": self.url + path}}
        listing = {"name": name, "versions": known, "dist-tags": {"latest": version}}
        self.files[f"/npm/{name}"] = json.dumps(listing)

    def add_crate(self, name, version, text):
        manifest = f'[package]\nname = "{name}"\nversion = "{version}"\n[features]\nfast = []\n'
        data = tar_of(
            {f"{name}-{version}/Cargo.toml": manifest, f"{name}-{version}/src/lib.rs": text}
        )
        self.files[f"/crate/{name}/{version}/download"] = data
        about = {"name": name, "vers": version, "deps": [], "features": {"fast": []}}
        line = json.dumps(about | {"cksum": hashlib.sha256(data).hexdigest(), "yanked": False})
        page = f"/crates/{name[:2]}/{name[2:4]}/{name}"
        self.files[page] = self.files.get(page, "") + f"{line}\n"

    def add_module(self, name, version, text):
        start, manifest = f"/go/{name}/@v/{version}", f"module {name}\n"
        self.files[f"{start}.info"] = json.dumps({"Version": version})
        self.files[f"{start}.mod"] = manifest
        files = {f"{name}@{version}/go.mod": manifest, f"{name}@{version}/lib.go": text}
        self.files[f"{start}.zip"] = zip_of(files)

    def add_jar(self, name, version, files):
        start = f"/maven/org/example/{name}/{version}/{name}-{version}"
        self.files[f"{start}.jar"] = zip_of(files)
        self.files[f"{start}.pom"] = (
            "<project><modelVersion>4.0.0</modelVersion><groupId>org.example</groupId>"
            f"<artifactId>{name}</artifactId><version>{version}</version></project>"
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        data = self.server.files.get(self.path)
        if self.path.startswith("/maven/") and (path := MAVEN_PLUGINS / self.path[7:]).is_file():
            data = path.read_bytes()
        self.send_response(502 if self.server.is_down else 404 if data is None else 200)
        data = data.encode() if isinstance(data, str) else data or b""
        self.send_header("Content-Type", "text/html" if "/simple/" in self.path else "text/plain")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "max-age=600" if "/files/" in self.path else "no-store")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
