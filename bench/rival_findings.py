"""Prints what docrot or agentslint finds, in the shape of `memvet check --format json`.

python bench/rival_findings.py PROGRAM MEMORY_FILE...
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

program, *files = sys.argv[1:]
is_docrot = Path(program).name == "docrot"
with tempfile.NamedTemporaryFile("w", suffix=".toml") as settings:
    # Unless told, agentslint reads AGENTS.md alone.
    print(f"files = {json.dumps(files)}", file=settings, flush=True)
    arguments = files if is_docrot else ["--config", settings.name]
    command = [program, "check", "--format", "json", *arguments]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
levels = {"error": "contradiction"}
rows, file = (report["findings"], "doc") if is_docrot else (report["diagnostics"], "file")
findings = [
    {"file": row[file], "line": row["line"], "level": levels.get(row["severity"], "suspect")}
    for row in rows
]
print(json.dumps({"findings": findings}))
