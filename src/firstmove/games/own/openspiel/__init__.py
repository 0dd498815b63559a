"""OpenSpiel's games behind our methods, so that they can be studied as a user's own are."""

from firstmove.games.own.openspiel.rules import LIBRARY, OpenSpielRules, admit_openspiel, title_of

__all__ = ["LIBRARY", "OpenSpielRules", "admit_openspiel", "title_of"]
