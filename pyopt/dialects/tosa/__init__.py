"""The tosa dialect: whole-tensor operators, as model importers produce them."""
