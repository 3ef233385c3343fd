"""From a user's table and formula to arrays: checked and encoded once, at the door."""
