import gc
import sys


def main() -> None:
    """Imports are most of a cached call."""
    gc.disable()  # they make no garbage
    # msgspec loads these backports wherever they are installed, though our records need none.
    sys.modules.setdefault("typing_extensions", None)  # type: ignore[arg-type]
    import msgspec  # noqa: F401

    if not sys.modules["typing_extensions"]:
        del sys.modules["typing_extensions"]
    import chromesearch.cli.command  # noqa: F401
    from chromesearch.cli import main as command_line

    gc.freeze()
    gc.enable()
    command_line.main()


if __name__ == "__main__":
    main()
