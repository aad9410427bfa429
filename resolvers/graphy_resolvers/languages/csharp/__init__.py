"""How C# is located and bound."""
