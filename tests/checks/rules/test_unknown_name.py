from support.checking import summary

CODE = {"app.py": 'import os\nJOBS = os.getenv("AGENT_MAX_JOBS")\nclass TtlSystem: ...\n'}


def test_near_names_are_suspects(repo):
    repo.commit({"CLAUDE.md": "Set `MAX_JOBS` for `TTLSystem`. See `other_library`.", **CODE})
    assert summary(repo, "suspect") == [
        ("unknown-name", "MAX_JOBS", "AGENT_MAX_JOBS"),
        ("unknown-name", "TTLSystem", "TtlSystem"),
    ]
    assert summary(repo) == []


def test_a_warm_run_sees_a_near_name_arrive(repo):
    repo.commit({"CLAUDE.md": "Set `MAX_JOBS`.", "app.py": "A = 1\n"})
    assert summary(repo, None) == []
    repo.write(CODE)
    assert summary(repo, "suspect") == [("unknown-name", "MAX_JOBS", "AGENT_MAX_JOBS")]
