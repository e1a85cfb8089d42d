"""The command line: arguments in, one outcome out."""
