"""The commands that set things up, or say why they do not work."""

from pathlib import Path
from typing import Annotated

import typer

from chromesearch.cli.command import Invocation, command
from chromesearch.host.hosts import Host
from chromesearch.outcomes import Outcome
from chromesearch.store.profile import Profile


@command()
def install_browser(
    run: Invocation,
    force: Annotated[bool, typer.Option("--force", help="Download the newest one, even if one is there.")] = False,
    if_missing: Annotated[bool, typer.Option("--if-missing", help="Do nothing if any browser is found.")] = False,
) -> Outcome:
    """Download Chrome for Testing and its driver: chromesearch install-browser"""
    from chromesearch.browser.discovery import any_browser

    profile = Profile(run.settings.home, run.settings.home)
    if if_missing and (found := any_browser(run.settings.launch.chrome, profile)):
        return found
    from chromesearch.browser.install import install_browser

    profile.prepare()
    return install_browser(profile.home, run.settings.launch, force)


@command()
def install_skill(
    _: Invocation,
    host: Annotated[Host, typer.Option(help="The agent. `agents` is the folder that several share.")] = Host.DSH,
    dir: Annotated[Path | None, typer.Option(help="A skills folder other than the host's own.")] = None,
    project: Annotated[bool, typer.Option("--project", help="Use this project's skills folder.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove what was installed.")] = False,
) -> Outcome:
    """Put SKILL.md and its scripts where an agent finds them: chromesearch install-skill"""
    from chromesearch.host import skill

    folder = skill.skill_folder(host, project, dir)
    return skill.remove(folder) if remove else skill.install(folder, host)


@command()
def doctor(
    run: Invocation,
    engines: Annotated[bool, typer.Option("--engines", help="Also run one known query on each engine.")] = False,
) -> Outcome:
    """Walk the real launch path and name the fix for each failure: chromesearch doctor"""
    from chromesearch.host.doctor import examine

    return examine(run.client, engines)


@command(without=("json", "text"))
def mcp(run: Invocation) -> int:
    """Serve the same tools over MCP on standard input and output: chromesearch mcp"""
    from chromesearch.host.mcp_server import serve

    serve(run.client)
    return 0
