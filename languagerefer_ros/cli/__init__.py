"""The `languagerefer` command."""
