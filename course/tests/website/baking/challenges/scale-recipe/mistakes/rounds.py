# case: half
# advice: Do not round with `int`.
def scale(recipe, factor):
    return {name: int(canary_in_a_mistake * factor) for name, canary_in_a_mistake in recipe.items()}
