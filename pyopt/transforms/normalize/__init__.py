"""The passes that take the noise out of an exported model, so that what belongs together stands together."""
