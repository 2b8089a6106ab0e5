"""From posteriors to choices: A/B tests, decisions and prices."""
