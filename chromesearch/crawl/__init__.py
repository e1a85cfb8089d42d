"""Reading many pages of one site, as a good guest."""
