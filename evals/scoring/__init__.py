"""Scoring a reader or a model on labelled conversations, through the whole product."""
