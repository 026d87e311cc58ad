"""The handlers of turns about rules, decisions and plans."""
