import pytest

from support.checking import after_change


@pytest.mark.parametrize(
    ("memory", "old", "new", "subject", "replacement"),
    [
        ("`PAGE_SIZE` is 40.", "PAGE_SIZE = 40", "PAGE_SIZE = 25", "40", "25"),
        (
            "The upload body limit is 1 MB.",
            "UPLOAD_BODY = 1024 * 1024",
            "UPLOAD_BODY = 10 * 1024 * 1024",
            "1",
            "10",
        ),
        (
            "The poll timeout is 30s.",
            "POLL_TIMEOUT_MS = 30_000",
            "POLL_TIMEOUT_MS = 45_000",
            "30",
            "45",
        ),
        ("`ROW_CAP` is 10,000.", "ROW_CAP = 10000", "ROW_CAP = 25000", "10,000", "25,000"),
        (
            "`BASE_UNIT` defaults to `gram`.",
            'BASE_UNIT = "gram"',
            'BASE_UNIT = "ounce"',
            "gram",
            "ounce",
        ),
    ],
)
def test_a_changed_value(repo, memory, old, new, subject, replacement):
    found = after_change(repo, memory, {"limits.py": old + "\n"}, {"limits.py": new + "\n"})
    assert found == [("changed-value", subject, replacement)]


@pytest.mark.parametrize(
    "memory",
    [
        "```sh\nPAGE_SIZE=40\n```",
        "Try `PAGE_SIZE=40` when testing.",
        "`PAGE_SIZE` went from 40 to 25.",
        "The line length limit is 40.",
    ],
)
def test_what_is_no_claim_about_that_value(repo, memory):
    before, after = {"limits.py": "PAGE_SIZE = 40\n"}, {"limits.py": "PAGE_SIZE = 25\n"}
    assert after_change(repo, memory, before, after, None) == []


def test_common_words_do_not_tie_a_number_to_a_constant(repo):
    before, after = ({"a.py": f"MAX_FILE_SIZE_BYTES = {n} * 1024 * 1024\n"} for n in (10, 100))
    assert after_change(repo, "Use outside storage for files of size > 10MB.", before, after) == []


def test_the_same_value_spelled_otherwise_holds(repo):
    before, after = {"a.py": "POLL_TIMEOUT = 120\n"}, {"a.py": "POLL_TIMEOUT = 2 * 60\n"}
    assert after_change(repo, "The poll timeout is 2 minutes.", before, after, None) == []


def test_one_shared_word_is_chance(repo):
    before, after = ({"a.py": f"glaze_timeout = {seconds}\n"} for seconds in (120, 45))
    assert after_change(repo, "The kiln's timeout is 120 seconds.", before, after, None) == []


def test_a_number_that_stood_in_a_docstring_set_nothing(repo):
    before = {"client.py": '"""Example:\n\nportal_port = connect(portal, port=5202)\n"""\n'}
    assert after_change(repo, "The portal port is 5202.", before, {"client.py": ""}, None) == []


def test_a_port_that_another_file_still_has_is_only_a_suspect(repo):
    before = {"app.py": "server_port = 3210\n", "Dockerfile": "EXPOSE 3210\n"}
    memory, after = "The default server port is 3210.", {"app.py": "server_port = 4110\n"}
    found = after_change(repo, memory, before, after, "suspect")
    assert found == [("changed-value", "3210", "4110")]


def test_an_example_of_a_value_is_not_the_default(repo):
    before, after = ({"a.py": f"UPLOAD_POLL_TIMEOUT = {n}\n"} for n in (60, 300))
    assert after_change(repo, "Upload poll timeout (e.g. 60s).", before, after, None) == []


def test_a_decimal_point_makes_no_number_rare(repo):
    before, after = ({"a.py": f"draw(title, top={n})\n"} for n in (30, 20))
    assert after_change(repo, "The top score (default 30.0).", before, after) == []


def test_an_offset_is_not_a_constant_s_value(repo):
    before, after = ({"a.py": f"pillHeight = {n}\n"} for n in (40, 36))
    assert after_change(repo, "Frame: pillWidth+40, pillHeight+8.", before, after) == []


def test_a_few_shared_words_with_a_distant_line_give_a_suspect(repo):
    before, after = ({"ui/a.py": f"found = wait(modal_popup, timeout={n})\n"} for n in (20, 50))
    found = after_change(repo, "The modal popup timeout is 20s.", before, after, "suspect")
    assert found == [("changed-value", "20", "50")]
