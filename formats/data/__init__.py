"""JSON, YAML and TOML files, and the lists and roll tables that lie in them."""
