"""The wordings of generated sentences, as YAML."""
