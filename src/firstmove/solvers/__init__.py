"""Counting, solving and proving any game, and checking the proofs."""
