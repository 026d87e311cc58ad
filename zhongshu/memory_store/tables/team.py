"""The state of the chat connectors and of the team's switches."""
