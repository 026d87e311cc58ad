"""Who is who, what is believed of them, and how they like to be messaged."""
