"""From a user's table and formula to arrays: checked and encoded once, on the way in."""
