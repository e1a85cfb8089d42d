"""Living inside a host: the skill, MCP, and the doctor."""
