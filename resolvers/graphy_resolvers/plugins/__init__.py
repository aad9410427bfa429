"""What a language or a framework gives graphy. This interface is provisional."""
