"""`sweep`: claims at every point of a grid."""
