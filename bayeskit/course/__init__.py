"""Exercise checking, the learner's folder and the command line."""
