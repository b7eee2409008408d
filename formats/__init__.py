"""Files into models, with source positions."""
