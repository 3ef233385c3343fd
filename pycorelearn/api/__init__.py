"""R's functions, under R's names. Input is checked here, and results get the user's labels back."""
