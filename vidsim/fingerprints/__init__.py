"""What is kept of one video: the model, its extraction and its stored form."""
