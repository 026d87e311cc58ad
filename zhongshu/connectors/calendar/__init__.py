"""Calendars, from .ics files and feeds."""
