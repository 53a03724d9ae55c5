"""`--help`: options in groups, summaries in full, and an example."""

from __future__ import annotations

from typing import Any

from typer.core import TyperCommand, TyperGroup

from fastsearch.cli.command import show

# In the order shown. An option that is in none is the command's own, and comes first.
_GROUPS = {
    "New puzzles": "--size --mask --level --pick --bonus --message --filler --seed",
    "Pages": "--paper --margin --gutter --answers-per-page --large-print --grey --font",
    "Wording": "--title --instructions --words-heading --answers-heading --missing-label --message-label --bonus-label",
    "Words": "--words --word --dictionary --split --ban --clean --language",
    "Reading": "--grid --layout --field --reshape --exclude --encoding",
    "Rules": "--directions --path --wrap --first --boggle --min-length --top --max-steps",
    "Letters": "--exact --ignore-accents --same --wildcard",
    "Output": "--format --output --base --count --missing --leftover --keep --only --per",
    "Running": "--engine --jobs --stats --parts --part-size --scheduler --help",
}
_GROUP_OF = {flag: title for title, flags in _GROUPS.items() for flag in flags.split()}


class Command(TyperCommand):
    def get_help_option(self, ctx: Any) -> Any:
        return _safe(super().get_help_option(ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [param for param in self.params if param.param_type_name == "argument"]
        shown = ((f"{param.metavar}{'...' * (param.nargs != 1)}", param.required) for param in arguments)
        return [*(name if required else f"[{name}]" for name, required in shown), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {title: [] for title in ("Arguments", "Options", *_GROUPS)}
        for param in self.get_params(ctx):
            if param.param_type_name == "argument":
                groups["Arguments"].append((param.metavar or "", getattr(param, "help", None) or ""))
            elif record := param.get_help_record(ctx):
                groups[next(filter(None, map(_GROUP_OF.get, param.opts)), "Options")].append(record)
        for title, records in groups.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """Unwrapped, so that it can be pasted."""
        with formatter.section("Example"):
            formatter.write(f"  fastsearch {self.name} {self.epilog}".rstrip() + "\n")


class Group(TyperGroup):
    def get_help_option(self, ctx: Any) -> Any:
        return _safe(super().get_help_option(ctx))

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(
                [(name, (command.help or "").split("\n\n")[0]) for name, command in self.commands.items()]
            )


def _safe(option: Any) -> Any:
    """The library's own help option would meet a full disk with a traceback."""
    if option:
        option.callback = lambda context, _, wanted: wanted and show(context.get_help())
    return option
