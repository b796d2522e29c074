"""What `languagerefer doctor` checks."""
