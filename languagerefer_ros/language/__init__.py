"""What a sentence asks for."""
