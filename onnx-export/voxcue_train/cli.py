"""The `voxcue-train` command: the list of sub-commands, and how their failures reach the user."""

import argparse
import importlib
import sys
from collections.abc import Sequence

import voxcue

from .errors import InputError

# Name: (module, summary). A module has `add_arguments(parser)` and `run(args)`; its docstring heads its help.
COMMANDS: dict[str, tuple[str, str]] = {
    "adapt": ("anger.adapt", "fit the default anger model to your own labelled calls"),
    "check": ("anger.check", "list the faults of a table of clips, and count what it holds"),
    "anger": ("anger.train", "train one of the anger paper's systems from scratch"),
    "emphasis": ("emphasis.train", "train one of the emphasis paper's systems"),
    "adapt-emphasis": ("emphasis.adapt", "fine-tune or recalibrate the default emphasis model on your own words"),
    "default-emphasis": ("emphasis.recipe", "make the default emphasis model from the public corpora"),
    "default-anger": ("default_anger.recipe", "make the default anger model from the public corpora"),
    "second-opinion": ("default_anger.second_opinion", "build the second-opinion model from Whisper's public weights"),
    "second-opinion-head": ("default_anger.head", "fit the second opinion's head again, on the public corpora"),
    "anger-held-aside": ("default_anger.held_aside", "list the train clips that the shipped anger models never saw"),
    "anger-card": ("default_anger.card", "measure an anger model on the test rows, as its card does"),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one sub-command. The exit status is 0, 1 for bad input, 2 for wrong usage, or 130 after Ctrl-C."""
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="voxcue-train",
        description="Trains, adapts and exports models for voxcue.",
        epilog="`voxcue-train COMMAND --help` describes a command, its tables and its options.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter)
        # Only the chosen module is imported, because PyTorch takes seconds to load.
        if name in argv[:1]:
            module = importlib.import_module(f".{module_name}", __package__)
            command.description = module.__doc__
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        args.run(args)
    except (InputError, OSError, voxcue.Error) as error:
        print(f"voxcue-train: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("voxcue-train: stopped; the same command goes on from the last checkpoint", file=sys.stderr)
        return 130
    return 0
