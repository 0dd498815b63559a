"""Turns functions in ordinary Python into machine code. docs/translation.md says what it takes."""
