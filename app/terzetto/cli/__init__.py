"""Arguments and subcommands. Each command imports only what it needs."""
