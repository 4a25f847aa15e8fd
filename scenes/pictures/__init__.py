"""Pictures that only one lesson uses, under that lesson's name."""
