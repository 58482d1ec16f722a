"""Settings. `sections` lists them all, `schema` says how one is declared, and `file` keeps them."""
