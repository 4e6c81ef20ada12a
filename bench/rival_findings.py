"""Prints what docrot or agentslint finds, in the shape of `memvet check --format json`.

python bench/rival_findings.py PROGRAM MEMORY_FILE...
"""

import json
import subprocess
import sys
from pathlib import Path

program, *files = sys.argv[1:]
is_docrot = Path(program).name == "docrot"
# agentslint finds the instruction files itself.
command = [program, "check", "--format", "json", *(files if is_docrot else [])]
report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
levels = {"error": "contradiction"}
rows, file = (report["findings"], "doc") if is_docrot else (report["diagnostics"], "file")
findings = [
    {"file": row[file], "line": row["line"], "level": levels.get(row["severity"], "suspect")}
    for row in rows
]
print(json.dumps({"findings": findings}))
