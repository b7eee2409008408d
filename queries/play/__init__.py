"""`play`, and the executor as other programs use it."""
