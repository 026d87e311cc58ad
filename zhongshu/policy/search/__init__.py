"""How texts are indexed, matched to a query and ranked."""
