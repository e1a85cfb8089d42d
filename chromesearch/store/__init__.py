"""What lives on disk: the profile, its small records, the cache and saved files."""
