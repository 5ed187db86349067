"""The least expected turns of Magia solitaire, from every position."""
