"""English as the checker and the generator need it: words, noun forms, names, numbers and units."""
