import re
import subprocess
import sys

from hateblur_server.dashboard_token import dashboard_token


def test_every_route_of_ours_is_described(app, client):
    paths = client.get("/v1/openapi.json").json["paths"]
    described = {(method.upper(), path) for path, methods in paths.items() for method in methods}
    served = {
        (method, re.sub("<(.*?)>", r"{\1}", rule.rule))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/v1/")
    }
    assert served - described == {("GET", "/v1/openapi.json")}


def test_schemathesis_finds_no_fault(server, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(
        # 422 is for what a schema cannot say, such as two profiles with one name.
        '[checks.positive_data_acceptance]\nexpected-statuses = ["2xx", "403", "404", "409", "422"]\n'
        '[parameters]\n"path.profile_id" = "default"\n'
    )
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", "run"]
    options = {
        "--header": f"X-Hateblur-Dashboard: {dashboard_token(server.home)}",
        "--checks": "all",
        "--phases": "coverage,fuzzing,stateful",
        "--max-examples": "10",
        "--seed": "1",
        "--suppress-health-check": "all",
        # A random PIN would lock the rest of the run out.
        "--exclude-operation-id": "set_pin",
    }
    run = subprocess.run(
        [*command, f"{server.url}/v1/openapi.json", *(word for pair in options.items() for word in pair)],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert int(re.search(r"(\d+) generated", run.stdout)[1]) > 300
    assert server.log.read_text() == ""
