"""What `import firstmove` offers. docs/python.md describes it."""
