import gc


def main() -> None:
    # Importing makes no garbage, and looking for it would add a tenth to a warm call.
    gc.disable()
    import chromesearch.cli.command  # noqa: F401
    from chromesearch.cli import main as command_line

    gc.freeze()
    gc.enable()
    command_line.main()


if __name__ == "__main__":
    main()
