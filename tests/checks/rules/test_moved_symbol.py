import pytest

from support.checking import after_change

REFUND = "def refund_order(order):\n    return -order.total\n"
BEFORE = {"shop/billing.py": REFUND + "RATE = 1\n", "shop/returns.py": "DAYS = 3\n"}
MOVED = {"shop/billing.py": "RATE = 1\n", "shop/returns.py": "DAYS = 3\n" + REFUND}
REEXPORTED = MOVED | {"shop/billing.py": "from .returns import refund_order\nRATE = 1\n"}
FOUND = [("moved-symbol", "refund_order", None)]


@pytest.mark.parametrize(
    "memory",
    [
        "`refund_order` is defined in `shop/billing.py`.",
        "See `shop/billing.py::refund_order`.",
        "Call `billing::refund_order`.",
        "- `shop/billing.py`: rates and `refund_order`",
    ],
)
def test_a_definition_that_left_its_place(repo, memory):
    assert after_change(repo, memory, BEFORE, MOVED) == FOUND


def test_a_re_export_keeps_a_use_true(repo):
    assert after_change(repo, "Call `billing.refund_order()`.", BEFORE, REEXPORTED, None) == []


def test_a_re_export_does_not_keep_a_location_true(repo):
    assert after_change(repo, "`refund_order` in `shop/billing.py`.", BEFORE, REEXPORTED) == FOUND


def test_a_member_moved_to_a_base_class_holds(repo):
    method = "    def total_due(self):\n        return 1\n"
    before = {"a.py": "class Invoice:\n" + method}
    after = {
        "a.py": "from b import Bill\nclass Invoice(Bill): ...\n",
        "b.py": "class Bill:\n" + method,
    }
    assert after_change(repo, "Use `Invoice.total_due()`.", before, after, None) == []


def test_a_namesake_in_another_class_does_not_excuse_it(repo):
    method = "    def total_due(self):\n        return 1\n"
    before = {"a.py": "class Invoice:\n" + method, "b.py": "class Loan:\n" + method}
    found = after_change(
        repo, "Use `Invoice.total_due()`.", before, {"a.py": "class Invoice: ...\n"}
    )
    assert found == [("moved-symbol", "total_due", None)]


def test_a_test_picked_as_an_example_is_not_looked_for(repo):
    memory = "For example, run `tests/test_a.py::test_brew_once`."
    tests = {"tests/test_a.py": "A = 1\n", "tests/test_b.py": "def test_brew_once(): ...\n"}
    assert after_change(repo, memory, tests, {"a.txt": ""}, None) == []


def test_a_namesake_in_a_language_without_a_grammar_may_be_meant(repo):
    dart = {"app/list.dart": "class ShelfList { static final shared = ShelfList(); }\n"}
    before = {"ios/List.swift": "class ShelfList {\n  static let shared = 1\n}\n", **dart}
    after = {"ios/List.swift": "class ShelfList {\n}\n"}
    assert after_change(repo, "Use `ShelfList.shared`.", before, after, None) == []


def test_a_member_that_outlived_its_owner_is_a_suspect(repo):
    before = {"Invoice.ts": "export interface Invoice { totalDue: number }\n"}
    after = {
        "Invoice.ts": None,
        "db.ts": "export const invoices = table({ totalDue: integer() });\n",
    }
    found = after_change(repo, "See `Invoice.totalDue`.", before, after, "suspect")
    assert ("moved-symbol", "totalDue", None) in found


@pytest.mark.parametrize(
    ("memory", "extra"),
    [
        (
            "Use `Invoice.total_due()`.",
            {"a.cpp": 'void f() { bind<Invoice>("total_due", due); }\n'},
        ),
        ("```python\nInvoice.total_due(order)\n```", {}),
    ],
)
def test_a_member_that_is_bound_by_name_or_only_in_a_sample_is_a_suspect(repo, memory, extra):
    method = "    def total_due(self):\n        return 1\n"
    before = {"a.py": "class Invoice:\n" + method, "b.py": "class Loan:\n" + method}
    found = after_change(repo, memory, before, {"a.py": "class Invoice: ...\n", **extra}, "suspect")
    assert found == [("moved-symbol", "total_due", None)]
