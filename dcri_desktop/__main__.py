"""The entry point. It joins the command line and the window, which don't know each other."""

from pathlib import Path

from dcri_desktop.cli.main import dcri


def _open_window(project: Path | None, example: bool) -> int:
    from dcri_desktop.ui.app import run  # Qt loads only when a window is wanted

    return run(project, example)


def main() -> None:
    dcri(obj=_open_window, prog_name="dcri")


if __name__ == "__main__":
    main()
