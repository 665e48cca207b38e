"""Marks that several styles share: dots, comets, crosses and the artwork itself."""
