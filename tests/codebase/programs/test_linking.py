from textwrap import dedent

from memvet.codebase.programs.declarations import declarations
from memvet.codebase.programs.linking import link


def linked(files):
    return link({path: declarations(path, dedent(text).encode()) for path, text in files.items()})


def usage(files):
    """The flags after each way into the one program; "?" if there may be more."""
    interface = linked(files)
    (top,) = interface.tops
    found = [("", interface.commands[top])]
    for route, command in found:
        below = command.subcommands.items()
        found += [(f"{route} {name}".strip(), interface.commands[index]) for name, index in below]
    return {route: " ".join([*sorted(c.flags), *"?"[: c.unknowns]]) for route, c in found}


def test_argparse():
    main = """
    import argparse
    def main():
        shared = argparse.ArgumentParser(add_help=False)
        shared.add_argument("-q", "--quiet")
        parser = argparse.ArgumentParser(prog="kiln")
        commands = parser.add_subparsers()
        p = commands.add_parser("fire", aliases=["f"], parents=[shared])
        p.add_argument("cone")
        p.add_mutually_exclusive_group().add_argument("--log", action=BooleanOptionalAction)
        p = commands.add_parser("cool")
        p.add_argument(SLOW)
        vent.register(commands)
    """
    vent = """
    def register(subparsers):
        subparsers.add_parser("vent").add_argument("--wide")
    """
    fire = "--log --no-log --quiet -q"
    assert usage({"main.py": main, "vent.py": vent}) == {
        "": "",
        "fire": fire,
        "f": fire,
        "cool": "?",
        "vent": "--wide",
    }


def test_click():
    main = """
    import click
    @click.group()
    @click.version_option()
    def cli(): ...
    @cli.command()
    @click.option("--slow/--fast", "-s", "speed")
    def fire_up_command(speed):
        match.group(1)
    cli.add_command(shelf.group, name="shelves")
    """
    shelf = """
    import click
    @click.group()
    def group(): ...
    @group.command("list")
    def list_shelves(): ...
    """
    assert usage({"main.py": main, "shelf.py": shelf}) == {
        "": "--version",
        "fire-up-command": "--fast --slow -s",
        "fire-up": "--fast --slow -s",
        "shelves": "",
        "shelves list": "",
    }


def test_typer():
    main = """
    import typer
    app = typer.Typer()
    shelves = typer.Typer()
    app.add_typer(shelves, name="shelves")
    @app.callback()
    def main(quiet: Annotated[bool, typer.Option("--hush", "-q")] = False): ...
    @shelves.command()
    def load(pot: str, dry_run: bool = False, top: str = typer.Argument("a")): ...
    """
    assert usage({"main.py": main}) == {
        "": "--hush -q",
        "shelves": "",
        "shelves load": "--dry-run --no-dry-run",
    }


def test_cobra():
    root = """
    package cmd
    var rootCmd = &cobra.Command{Use: "kiln"}
    func init() {
        rootCmd.PersistentFlags().BoolVarP(&quiet, "quiet", "q", false, "")
        rootCmd.AddCommand(fireCmd, shelf.NewCommand())
    }
    var fireCmd = &cobra.Command{
        Use: "fire [cone]",
        Aliases: []string{"f"},
        Run: func(cmd *cobra.Command, args []string) { cmd.Flags().GetBool("unset") },
    }
    """
    shelf = """
    package shelf
    func NewCommand() *cobra.Command {
        cmd := &cobra.Command{Use: "shelf"}
        flags := cmd.Flags()
        flags.Int("depth", 1, "")
        addOutput(cmd)
        return cmd
    }
    func addOutput(cmd *cobra.Command) { cmd.Flags().StringP("output", "o", "", "") }
    """
    other = """
    package door
    func NewCommand() *cobra.Command { return nil }
    """
    assert usage({"cmd/root.go": root, "shelf/new.go": shelf, "door/new.go": other}) == {
        "": "--quiet -q",
        "fire": "",
        "f": "",
        "shelf": "--depth --output -o",
    }


def test_clap_derive():
    main = """
    #[derive(clap::Parser)]
    struct Cli {
        #[command(subcommand)]
        command: Option<Command>,
    }
    #[derive(Subcommand)]
    enum Command {
        /// Not a `--flag`.
        #[command(visible_alias = "f")]
        FireUp {
            #[arg(short, long, help = "long or short")]
            dry_run: bool,
            #[arg(long = "cone", alias = "heat")]
            number: u8,
            #[arg(help = "long")]
            pot: String,
        },
        #[command(name = "shelves")]
        Shelf(Box<shelf::Options>),
        #[command(external_subcommand)]
        Other(Vec<String>),
    }
    """
    shelf = """
    #[derive(Args)]
    pub struct Options { #[arg(long)] r#type: String }
    """
    fire = "--cone --dry-run --heat -d"
    assert usage({"main.rs": main, "shelf.rs": shelf}) == {
        "": "?",
        "fire-up": fire,
        "f": fire,
        "shelves": "--type",
    }


def test_clap_items_among_tests_and_other_code():
    main = """
    #[cfg(test)]
    mod tests {
        #[derive(Parser)]
        struct Harness { #[arg(long)] hidden: bool }
    }
    fn main() { std::process::Command::new("git").arg("log"); }
    #[command(name = "kiln")]
    #[derive(Parser)]
    struct Cli {
        #[arg(long)]
        quiet: bool,
    }
    """
    for line_end in ("\n", "\r\n"):
        (command,) = linked({"main.rs": dedent(main).replace("\n", line_end)}).commands
        assert command.place.names == ("kiln",)
        assert {name: place.line for name, place in command.flags.items()} == {"--quiet": 12}


def test_a_clap_parser_that_is_handed_its_arguments_may_be_one_of_several():
    main = 'fn run() { clap::Command::new("kiln").subcommand(fire()).%s; }'
    found = (linked({"a.rs": main % end}) for end in ("get_matches()", "get_matches_from(rest)"))
    own, handed = (interface.commands[0].unknowns for interface in found)
    assert handed > own


def test_clap_builder():
    main = """
    use clap::{arg, Arg, Command};
    fn fire() -> Command {
        Command::new("fire").about("Heat").arg(Arg::new("cone").long("cone").short('c'))
    }
    fn main() {
        let app = Command::new("kiln").arg(arg!(-q --quiet "Say less")).subcommand(fire());
        app.subcommands([Command::new("cool"), Command::new("vent")]).get_matches();
    }
    """
    assert usage({"main.rs": main}) == {
        "": "--quiet -q",
        "fire": "--cone -c",
        "cool": "",
        "vent": "",
    }


def test_commander():
    main = """
    import { program } from "commander";
    program.name("kiln").version("1");
    withQuiet(program.command("fire <cone>").alias("f")).option("-s, --slow <hours>", "Go --easy");
    program.addCommand(shelfCommand());
    function withQuiet(command: Command) { return command.option("--quiet"); }
    """
    shelf = """
    import { Command, Option } from "commander";
    export const shelfCommand = () =>
      new Command("shelf").addOption(new Option("--deep").hideHelp());
    """
    assert usage({"main.ts": main, "shelf.ts": shelf}) == {
        "": "--version -V",
        "fire": "--quiet --slow -s",
        "f": "--quiet --slow -s",
        "shelf": "--deep",
    }


def test_what_has_no_known_owner_stays_loose():
    plugin = """
    def extend(registry):
        registry.current().add_argument("--wide")
    """
    assert list(linked({"plugin.py": plugin}).loose["python"].flags) == ["--wide"]


def test_a_long_chain_and_a_cycle_end():
    chain = 'const a = new Command("a")' + '.option("--b")' * 3000 + "; a.addCommand(a)"
    (command,) = linked({"a.js": chain}).commands
    assert (list(command.flags), command.subcommands) == (["--b"], {"a": 0})


def test_cobra_packages_of_one_name_belong_to_the_command_above_them():
    def command(name, use, *lines):
        body = "\n".join([f'cmd := &cobra.Command{{Use: "{use}"}}', *lines, "return cmd"])
        return f"package {use}\nfunc {name}() *cobra.Command {{\n{body}\n}}\n"

    groups = ("glaze", "shelf")
    files = {"root.go": command("Root", "kiln", "cmd.AddCommand(glaze.New(), shelf.New())")}
    for group in groups:
        files[f"{group}/{group}.go"] = command("New", group, "cmd.AddCommand(add.NewAdd())")
        flag = f'cmd.Flags().Bool("{group}", false, "")'
        files[f"{group}/add/add.go"] = command("NewAdd", "add", flag)
    assert [usage(files)[f"{group} add"] for group in groups] == ["--glaze", "--shelf"]
