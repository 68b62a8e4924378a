"""Problems, and the numbers that go in them."""
