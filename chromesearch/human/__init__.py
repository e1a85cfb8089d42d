"""What needs the person: passing a check, and signing in."""
