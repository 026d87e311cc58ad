"""The handlers of turns about items, reminders and the team."""
