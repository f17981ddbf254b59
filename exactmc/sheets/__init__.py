"""Users' files: sheets of problems and the models in them, and the pages made from them."""
