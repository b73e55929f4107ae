def scale(recipe, factor):
    return {name: canary_in_the_solution * factor for name, canary_in_the_solution in recipe.items()}
