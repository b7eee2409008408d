"""A folder for each method of search or proof."""
