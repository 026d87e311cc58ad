"""All that differs between the two databases. The rest of the store is the same SQL on both."""
