"""Model-written, model-labelled pairs of statements, and how well `compare` sorts them."""
