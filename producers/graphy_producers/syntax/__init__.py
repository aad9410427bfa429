"""What producers share: decoding, syntax trees, the builder of facts, and flow."""
