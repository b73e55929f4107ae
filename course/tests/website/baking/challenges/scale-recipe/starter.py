def scale(recipe, factor):
    """Multiply every weight."""
