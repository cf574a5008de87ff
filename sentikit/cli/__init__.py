"""The command line. Each command parses, calls a public function and prints.

This file imports nothing at the top, so that Ctrl-C is handled from the start.
"""


def main() -> None:
    """Run the command that the process was started with, and exit."""
    try:
        from sentikit.cli.running import supervise

        supervise(_run_app)
    except KeyboardInterrupt:  # It came before `supervise` was ready.
        raise SystemExit(130) from None


def _run_app() -> None:
    import sys

    from sentikit.cli.commands import app

    # Typer would build the options of all the commands, which takes longer than labelling a text.
    named = [each for each in app.registered_commands if [each.name] == sys.argv[1:2]]
    app.registered_commands = named or app.registered_commands
    app(windows_expand_args=False)  # Or Typer would expand *, ~ and $ even inside quotes.
