"""Which object a sentence means, and from where the speaker sees it."""
