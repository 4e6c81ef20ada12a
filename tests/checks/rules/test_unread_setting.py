import pytest

from support.checking import after_change


def reads(name):
    return {"app.py": f'import os\nkey = os.environ.get("{name}", "")\n'}


def test_a_renamed_variable(repo):
    found = after_change(
        repo, "```sh\nexport SHOP_KEY=1\n```", reads("SHOP_KEY"), reads("TILL_KEY")
    )
    assert found == [("unread-setting", "SHOP_KEY", "TILL_KEY")]


def test_a_key_dropped_from_the_settings(repo):
    before = {"pyproject.toml": "[tool.lint]\nstrict_imports = true\n"}
    found = after_change(repo, "We set `strict_imports = true`.", before, {"pyproject.toml": ""})
    assert found == [("unread-setting", "strict_imports", None)]


def test_a_name_now_built_from_a_prefix_is_not_proven_gone(repo):
    after = {"app.py": 'import os\ndef get(name):\n    return os.environ["SHOP_" + name]\n'}
    assert after_change(repo, "Set `SHOP_KEY`.", reads("SHOP_KEY"), after) == []


def test_a_variable_that_the_project_only_set_belongs_to_another_tool(repo):
    before = {"run.sh": "export BUILDER_CACHE=off\nbuilder\n"}
    assert after_change(repo, "Try `BUILDER_CACHE=off`.", before, {"run.sh": "builder\n"}) == []


def test_a_variable_now_read_through_a_settings_field_is_not_proven_gone(repo):
    after = {"app.py": "class Settings(BaseSettings):\n    shop_key: str\n"}
    assert after_change(repo, "Set `SHOP_KEY`.", reads("SHOP_KEY"), after) == []


def test_a_variable_still_read_elsewhere_holds(repo):
    after = {"app.py": "", "deploy.sh": 'echo "$SHOP_KEY"\n'}
    assert after_change(repo, "Set `SHOP_KEY`.", reads("SHOP_KEY"), after, None) == []


def test_an_unrelated_key_in_the_same_place_is_no_replacement(repo):
    before, after = ({"tool.toml": f"{key} = true\n"} for key in ("strict_imports", "colours"))
    found = after_change(repo, "We set `strict_imports`.", before, after)
    assert found == [("unread-setting", "strict_imports", None)]


def test_a_variable_that_a_library_reads_by_its_prefix_holds(repo):
    after = {"app.py": "", "conf.py": 'class Shop:\n    env_prefix = "SHOP_"\n    key = ""\n'}
    assert after_change(repo, "Set `SHOP_KEY`.", reads("SHOP_KEY"), after, None) == []


def test_a_local_variable_or_a_word_of_a_message_was_never_a_name(repo):
    before = {"a.ts": 'function f() { const tillId = 1; g(tillId, "see open_till first"); }\n'}
    assert after_change(repo, "Pass `tillId` to `open_till`.", before, {"a.ts": ""}, None) == []


def test_a_library_s_common_method_is_not_missed(repo):
    before = {"A.cs": "class A { void F() { store.SaveAsync(); } }\n"}
    assert after_change(repo, "Call it `SaveAsync`.", before, {"A.cs": "class A { }\n"}, None) == []


@pytest.mark.parametrize("path", ["CMakeLists.txt", "BUILD", "kiln.service", "views/page.twig"])
def test_build_files_and_templates_keep_a_variable_alive(repo, path):
    before = {"app.py": 'import os\nos.getenv("KILN_FUEL_KIND")\n'}
    after = {"app.py": "", path: "use(KILN_FUEL_KIND)\n"}
    assert after_change(repo, "Set `KILN_FUEL_KIND`.", before, after, None) == []


def test_a_name_quoted_inside_a_longer_string_was_never_a_key(repo):
    before = {"help.py": 'HELP = """Call `agent_shell_tool` first."""\n'}
    assert after_change(repo, "Use `agent_shell_tool`.", before, {"help.py": ""}, None) == []


@pytest.mark.parametrize("memory", ['`<Box value="tide_limit" />`', "It spills (tide_limit=0.9)."])
def test_a_variable_or_an_argument_is_no_key(repo, memory):
    before = {"app.py": 'limit = getattr(dock, "tide_limit")\n'}
    assert after_change(repo, memory, before, {"app.py": ""}, None) == []


def test_a_variable_that_only_a_workflow_used_is_another_tool_s(repo):
    before = {".github/workflows/a.yml": "steps:\n  - run: ls $KILN_HOME\n"}
    after = {".github/workflows/a.yml": "steps: []\n"}
    assert after_change(repo, "Set `KILN_HOME`.", before, after) == []


def test_a_variable_that_a_library_may_read_now_is_a_suspect(repo):
    before = {"dev.ts": "const port = process.env.SHOP_PORT;\n" + "start(port, routes);\n" * 9}
    after = {"dev.ts": 'import { serve } from "shop-server";\nserve();\n'}
    found = after_change(repo, "Set `SHOP_PORT`.", before, after, "suspect")
    assert found == [("unread-setting", "SHOP_PORT", None)]


def test_a_vendor_s_client_may_still_read_its_key(repo):
    found = after_change(
        repo, "Set `ACME_API_KEY`.", reads("ACME_API_KEY"), {"app.py": ""}, "suspect"
    )
    assert found == [("unread-setting", "ACME_API_KEY", None)]
