"""The models of the tasks other than text2text."""
