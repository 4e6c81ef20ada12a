"""Which files are code, and so count as evidence. Documents and data prove nothing."""

import re
from functools import lru_cache

PROGRAM_SUFFIXES = frozenset(
    """py pyi ts tsx mts cts js jsx mjs cjs go rs rb rake java kt kts cs c h cc cpp cxx hpp hh php
    swift sh bash zsh ps1 scala ex exs erl hs lua dart zig m mm clj fs r pl jl ml groovy gradle vue
    svelte astro erb haml slim jbuilder razor cshtml sql proto prisma graphql tf nix cmake mk
    just""".split()
)
SETTINGS_SUFFIXES = frozenset(
    "toml yaml yml json jsonc ini cfg conf properties xml csproj props targets gemspec".split()
)
# Templates, build files and rarer languages. They keep a name alive, but their past is not read.
_OTHER_SUFFIXES = frozenset(
    """html css scss sass less xaml axaml tmpl tpl gotmpl templ j2 jinja jinja2 hbs mustache njk ejs
    liquid twig heex eex jsp ftl qml ac am in m4 bazel bzl gn gni sbt xcconfig plist hcl tfvars
    bicep cue jsonnet rego service dockerfile bat cmd psm1 fish nu pyx cu cuh inc inl ipp hxx vb fsx
    cljs cljc elm gd nim sol pm vim el glsl hlsl wgsl metal thrift gql""".split()
)
_OTHER_NAMES = (".env", "Dockerfile", "CMakeLists.txt", "meson.build")
_PROGRAM_NAMES = ("Makefile", "GNUmakefile", "justfile", "Justfile", "Rakefile", "Gemfile")
_FOREIGN_FOLDERS = ("node_modules", "vendor", "third_party", ".yarn")

_GENERATED = re.compile(
    rf"(?:^|/)(?:{'|'.join(map(re.escape, _FOREIGN_FOLDERS))})/"
    r"|[.-]min\.\w+$|[.-]lock\.(?:json|ya?ml)$"
)
_COPIED_IN = re.compile(
    r"(?:^|/)(?:extern(?:al)?|deps|3rd_?party|third[_-]?party|vendor(?:ed)?|node_modules)/"
)
_BUILT = re.compile(r"(?:^|/)(?:dist|gen|_*generated_*)/")
_TEST = re.compile(
    r"(?:^|/)(?:__)?(?:[Tt]ests?|specs?|e2e|testdata|fixtures?|mocks?|cassettes|snapshots)(?:__)?/"
    r"|(?:^|/)(?:test_|conftest\.)|[._-](?:tests?|spec)\.\w+$|[a-z]Tests?\.\w+$|\.Tests?/"
)
_SETTINGS_DEPTH = 3
_PATHS_AT_HAND = 1 << 15


def suffix_of(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name else ""


@lru_cache(_PATHS_AT_HAND)
def is_program(path: str) -> bool:
    known = suffix_of(path) in PROGRAM_SUFFIXES or path.endswith(_PROGRAM_NAMES)
    return known and not _GENERATED.search(path)


def is_code(path: str) -> bool:
    """Programs, templates, scripts and settings: wherever a name can still be in use."""
    suffix = suffix_of(path)
    if suffix in SETTINGS_SUFFIXES:
        # Deep in a hidden folder, or among tests, such files are records and not settings.
        if (path[0] == "." and path.count("/") >= _SETTINGS_DEPTH) or is_test(path):
            return False
    elif suffix not in PROGRAM_SUFFIXES and suffix not in _OTHER_SUFFIXES:
        name = path.rpartition("/")[2]
        script = not suffix and not name.isupper() and path[0] != "."
        if not script and not name.startswith(_OTHER_NAMES) and name != "BUILD":
            return False
    return not _GENERATED.search(path)


@lru_cache(_PATHS_AT_HAND)
def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_copied_in(path: str) -> bool:
    """Whether it lies among other projects' files."""
    return bool(_COPIED_IN.search(path))


def is_built(path: str) -> bool:
    """Whether it lies among a build's output, which need not be committed to be there."""
    return bool(_BUILT.search(path))


def is_traced(path: str) -> bool:
    """Whether history is read for the words that this file lost: programs and main settings."""
    main_settings = path.count("/") < _SETTINGS_DEPTH and suffix_of(path) not in _OTHER_SUFFIXES
    return is_program(path) or (main_settings and is_code(path))
