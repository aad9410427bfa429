"""What containers and event buses share: they find a provider or a listener by a type."""
