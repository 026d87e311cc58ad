"""From what the turn reader found to a sure intent and the records that it means."""
