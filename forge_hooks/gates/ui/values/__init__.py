"""The meaning of CSS values, one module for each kind. `tokens` is what they are all made of."""
